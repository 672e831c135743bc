package text

import (
	"math"
	"strconv"
	"strings"

	"github.com/antchfx/xmlquery"
	"github.com/antchfx/xpath"

	"lakescript/arrowtable/types"
	"lakescript/engine/builtin/cast"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

var xpathParams = []string{"xml", "xpath"}

// XML are the functions that evaluate a constant XPath 1.0 expression on a document.
var XML = []*fn.Function{
	{
		Name: "xpath", Params: xpathParams,
		Doc:      "Returns the values of the text and attribute nodes that a constant XPath expression selects. An element gives NULL.",
		Examples: []fn.Example{{SQL: `xpath('<a><b n="1">x</b><b n="2"/></a>', 'a/b/@n'), xpath('<a>x</a>', 'a')`, Want: "[1, 2] | [null]"}},
		Resolve:  evaluatingXPath("", types.Array(types.String), writeNodes),
	},
	{
		Name: "xpath_string", Params: xpathParams,
		Doc:      "Returns the text of the first node that a constant XPath expression selects.",
		Examples: []fn.Example{{SQL: "xpath_string('<a><b>x</b><b>y</b></a>', 'a/b[2]')", Want: "y"}},
		Resolve:  xpathScalar("string", fn.String, func(s string) string { return s }),
	},
	{
		Name: "xpath_boolean", Params: xpathParams,
		Doc:      "Tests whether a constant XPath expression is true or selects a node.",
		Examples: []fn.Example{{SQL: "xpath_boolean('<a><b/></a>', 'a/b'), xpath_boolean('<a>1</a>', 'a > 1')", Want: "true | false"}},
		Resolve:  xpathScalar("boolean", fn.Boolean, func(b bool) bool { return b }),
	},
	xpathNumber("xpath_short", fn.SmallInt, "3", func(x float64) int16 { return int16(saturateInt(x)) }),
	xpathNumber("xpath_int", fn.Int, "3", saturateInt),
	xpathNumber("xpath_long", fn.BigInt, "3", cast.Saturate),
	xpathNumber("xpath_float", fn.Float, "3.5", func(x float64) float32 { return float32(x) }),
	xpathNumber("xpath_double", fn.Double, "3.5", func(x float64) float64 { return x }, "xpath_number"),
}

func saturateInt(x float64) int32 {
	return int32(min(max(cast.Saturate(x), math.MinInt32), math.MaxInt32))
}

func xpathNumber[R fn.Native](name string, result fn.Of[R], want string, convert func(float64) R, aliases ...string) *fn.Function {
	return &fn.Function{
		Name: name, Aliases: aliases, Params: xpathParams,
		Doc:      "Returns the number that a constant XPath expression gives, as " + result.Type.SQL() + ". Other text counts as NaN, which is 0 as an integer.",
		Examples: []fn.Example{{SQL: name + "('<a><b>1</b><b>2.5</b></a>', 'sum(a/b)')", Want: want}},
		Resolve: xpathScalar("string", result, func(s string) R {
			x, err := strconv.ParseFloat(strings.TrimSpace(s), 64)
			if err != nil {
				x = math.NaN()
			}
			return convert(x)
		}),
	}
}

// xpathScalar passes the expression to one of XPath's conversion functions, whose values are of the type V.
func xpathScalar[V string | bool, R fn.Native](conversion string, result fn.Of[R], convert func(V) R) resolver {
	return evaluatingXPath(conversion, result.Type, func(call *fn.Call, row int, path *xpath.Expr, root xpath.NodeNavigator) {
		value, _ := path.Evaluate(root).(V)
		out := fn.ColumnOf[R](call.Out)
		out.Set(row, convert(value))
	})
}

func writeNodes(call *fn.Call, row int, path *xpath.Expr, root xpath.NodeNavigator) {
	values := call.Out.Children[0]
	defer call.Out.CloseList(row, values.Len())
	for nodes := path.Select(root); nodes.MoveNext(); {
		if node := nodes.Current(); node.NodeType() == xpath.ElementNode || node.NodeType() == xpath.RootNode {
			values.AppendNulls(1)
		} else {
			values.AppendText(node.Value())
		}
	}
}

func evaluatingXPath(conversion string, result types.Type, write func(*fn.Call, int, *xpath.Expr, xpath.NodeNavigator)) resolver {
	return func(site *fn.Site) (fn.Overload, error) {
		source, _, err := site.ConstantText(1)
		if err != nil {
			return fn.Overload{}, err
		}
		name, expression := site.Name, source
		if conversion != "" {
			expression = conversion + "(" + source + ")"
		}
		return site.Choose(fn.Overload{Args: of(types.String, types.String), Result: result, NewKernel: func(env *fn.Env) fn.Kernel {
			path, invalid := xpath.Compile(expression) // a compiled expression has state
			return func(call *fn.Call) error {
				return call.EachRow(func(row int) error {
					text := call.Args[0].Text(row)
					if text == "" || source == "" {
						return fn.ErrNull
					}
					if invalid != nil {
						return sqlerr.InvalidParameterValue.New("xpath", name, invalid)
					}
					document, err := xmlquery.Parse(env.Reader(text))
					if err != nil {
						return sqlerr.InvalidParameterValue.New("xml", name, err)
					}
					write(call, row, path, xmlquery.CreateXPathNavigator(document))
					return nil
				})
			}
		}})
	}
}
