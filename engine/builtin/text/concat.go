package text

import (
	"slices"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

var concatFunctions = []*fn.Function{
	{
		Name: "concat", Params: []string{"exprs..."},
		Doc: "Joins strings, binaries or arrays end to end, as `||` does. Any NULL makes the result NULL.",
		Examples: []fn.Example{
			{SQL: "concat('order-', 17)", Want: "order-17"},
			{SQL: "'a' || NULL", Want: "NULL"},
			{SQL: "concat(array(1), array(2, 3))", Want: "[1, 2, 3]"},
		},
		Resolve: resolveConcat,
	},
	{
		Name: "concat_ws", Params: []string{"sep", "exprs..."},
		Doc: "Joins strings, and the elements of arrays of strings, with sep between them. NULLs are left out.",
		Examples: []fn.Example{
			{SQL: "concat_ws(', ', 'Oslo', NULL, 'Norway')", Want: "Oslo, Norway"},
			{SQL: "concat_ws('-', split('a b', ' '), 'c')", Want: "a-b-c"},
		},
		Resolve: resolveConcatWS,
	},
	{
		Name: "elt", Params: []string{"n", "input", "inputs..."},
		Doc:      "Returns the nth of the inputs, as a string unless all are binaries.",
		Examples: []fn.Example{{SQL: "elt(2, 'low', 'high')", Want: "high"}, {SQL: "elt(3, 'low', 'high')", Fails: sqlerr.InvalidArrayIndex}},
		Resolve:  resolveElt,
	},
}

func resolveConcat(site *fn.Site) (fn.Overload, error) {
	if !slices.ContainsFunc(site.Args, func(arg fn.Arg) bool { return arg.Type.Kind == types.KindArray }) {
		return keepingCollation(concatText(textType(site.Args)))(site)
	}
	if slices.ContainsFunc(site.Args, func(arg fn.Arg) bool { return arg.Type.Kind != types.KindArray }) {
		return fn.Overload{}, sqlerr.DifferentTypes.New(site.Name, "arrays and other values")
	}
	common, err := site.Common(site.Types()...)
	return fn.Overload{Args: of(common), Variadic: true, Result: common, NewKernel: fn.Stateless(concatArrays), Infallible: true}, err
}

func concatText(t types.Type) fn.Overload {
	o := appending(of(t), t, func(dst []byte, args []*vector.Vector, row int) ([]byte, error) {
		return appendAll(dst, args, row), nil
	})
	o.Variadic = true
	o.NewStep = func(_ *fn.Env, args []*vector.Vector, out *vector.Vector) fn.Step {
		var buffer []byte
		return fn.TextStep(args, out, func() string {
			buffer = appendAll(buffer[:0], args, 0)
			return vector.AsText(buffer)
		})
	}
	return o.NeverFails()
}

func appendAll(dst []byte, args []*vector.Vector, row int) []byte {
	for _, arg := range args {
		dst = append(dst, arg.Text(row)...)
	}
	return dst
}

func concatArrays(call *fn.Call) error {
	elements := call.Out.Children[0]
	return call.EachRow(func(row int) error {
		start := elements.Len()
		for _, arg := range call.Args {
			elements.Append(arg.Children[0], arg.Range(row).Elements())
		}
		call.Out.CloseList(row, start)
		return nil
	})
}

func resolveConcatWS(site *fn.Site) (fn.Overload, error) {
	args := make([]types.Type, len(site.Args))
	for i, arg := range site.Args {
		if args[i] = types.String; i > 0 && arg.Type.Kind == types.KindArray {
			args[i] = types.Array(types.String)
		}
	}
	o := appending(args, types.String, appendSeparated)
	o.SeesNulls = true
	return keepingCollation(o.NeverFails())(site)
}

func appendSeparated(dst []byte, args []*vector.Vector, row int) ([]byte, error) {
	if args[0].IsNull(row) {
		return dst, fn.ErrNull
	}
	separator, pending := args[0].Text(row), ""
	add := func(v *vector.Vector, i int) {
		if !v.IsNull(i) {
			text := v.Text(i)
			dst, pending = append(append(grow(dst, len(pending)+len(text)), pending...), text...), separator
		}
	}
	for _, arg := range args[1:] {
		if arg.Type.Kind != types.KindArray {
			add(arg, row)
		} else if elements := arg.Range(row); !arg.IsNull(row) {
			for i := elements.Offset; i < elements.End(); i++ {
				add(arg.Children[0], int(i))
			}
		}
	}
	return dst, nil
}

func resolveElt(site *fn.Site) (fn.Overload, error) {
	t := textType(site.Args[1:])
	o := appending(of(types.Int, t), t, func(dst []byte, args []*vector.Vector, row int) ([]byte, error) {
		switch n := intAt(args[0], row); {
		case args[0].IsNull(row):
			return dst, fn.ErrNull
		case n < 1 || n >= len(args):
			return dst, sqlerr.InvalidArrayIndex.New(n, len(args)-1)
		case args[n].IsNull(row):
			return dst, fn.ErrNull
		default:
			return append(dst, args[n].Text(row)...), nil
		}
	})
	o.Variadic, o.SeesNulls = true, true
	return keepingCollation(o)(site)
}
