package collection

import (
	"slices"
	"strconv"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

var generators = []*fn.Function{
	{
		Name: "explode", Kind: fn.Generator, Params: []string{"collection"},
		Doc:      "Makes a row of each element of an array (col) or each entry of a map (key, value).",
		Examples: []fn.Example{{SQL: "explode(array('x', 'y'))", Want: "x\ny"}},
		Resolve:  resolveExplode,
	},
	{
		Name: "explode_outer", Kind: fn.Generator, Params: []string{"collection"},
		Doc:      "Is explode, but makes one row of NULLs of an empty or NULL collection.",
		Examples: []fn.Example{{SQL: "1, explode_outer(array())", Want: "1 | NULL"}},
		Resolve:  resolveExplode,
	},
	{
		Name: "posexplode", Kind: fn.Generator, Params: []string{"collection"},
		Doc:      "Is explode with a first column pos, which counts from 0.",
		Examples: []fn.Example{{SQL: "posexplode(array('x', 'y'))", Want: "0 | x\n1 | y"}},
		Resolve:  resolvePosExplode,
	},
	{
		Name: "posexplode_outer", Kind: fn.Generator, Params: []string{"collection"},
		Doc:      "Is posexplode, but makes one row of NULLs of an empty or NULL collection.",
		Examples: []fn.Example{{SQL: "posexplode_outer(array())", Want: "NULL | NULL"}},
		Resolve:  resolvePosExplode,
	},
	{
		Name: "inline", Kind: fn.Generator, Params: []string{"input"},
		Doc:      "Makes a row of each struct in an array, with a column for each field.",
		Examples: []fn.Example{{SQL: "inline(array(struct(7, 'pen'), NULL))", Want: "7 | pen\nNULL | NULL"}},
		Resolve:  resolveInline,
	},
	{
		Name: "inline_outer", Kind: fn.Generator, Params: []string{"input"},
		Doc:      "Is inline, but makes one row of NULLs of an empty or NULL array.",
		Examples: []fn.Example{{SQL: "inline_outer(CAST(NULL AS ARRAY<STRUCT<a: INT, b: INT>>))", Want: "NULL | NULL"}},
		Resolve:  resolveInline,
	},
	{
		Name: "stack", Kind: fn.Generator, Params: []string{"numRows", "expr", "more..."},
		Doc:      "Deals the values out into numRows rows, with columns col0, col1 and so on. NULLs fill the last rows.",
		Examples: []fn.Example{{SQL: "stack(2, 'q1', 10, 'q2')", Want: "q1 | 10\nq2 | NULL"}},
		Resolve:  resolveStack,
	},
}

// explodedFields names the columns that the elements of an array or the entries of a map become.
func explodedFields(list types.Type) []types.Field {
	if list.Kind == types.KindMap {
		return []types.Field{{Name: "key", Type: list.Key()}, {Name: "value", Type: list.Value()}}
	}
	return []types.Field{{Name: "col", Type: list.Element()}}
}

func arrayOfStructs(fields []types.Field) types.Type { return types.Array(types.Struct(fields...)) }

func resolveExplode(site *fn.Site) (fn.Overload, error) {
	list, err := listArg(site)
	if err != nil {
		return fn.Overload{}, err
	}
	return asStructs(list), nil
}

// asStructs views the children of an array or a map as the fields of structs.
func asStructs(list types.Type) fn.Overload {
	o := fn.Overload{Args: signature(list), Result: arrayOfStructs(explodedFields(list)), Infallible: true}
	o.NewKernel = func(*fn.Env) fn.Kernel {
		structs := newRecords()
		return func(call *fn.Call) error {
			children := call.Args[0].Children
			shareRanges(call.Out, call.Args[0])
			structs.view(call.Out.Children[0], children[0].Len(), children...)
			return nil
		}
	}
	return o
}

func resolvePosExplode(site *fn.Site) (fn.Overload, error) {
	list, err := listArg(site)
	if err != nil {
		return fn.Overload{}, err
	}
	fields := slices.Insert(explodedFields(list), 0, types.Field{Name: "pos", Type: types.Int})
	return fn.Overload{Args: signature(list), Result: arrayOfStructs(fields), NewKernel: func(*fn.Env) fn.Kernel {
		var elements spread
		structs, columns := newRecords(), vector.ForFields(fields)
		return func(call *fn.Call) error {
			if err := elements.of(call.Args[0], call.Out, call.Rows); err != nil {
				return err
			}
			elements.indexes(columns[0])
			for i, child := range call.Args[0].Children {
				columns[i+1].Gather(child, elements.selection())
			}
			copy(ranges(call.Out), elements.ranges)
			structs.view(call.Out.Children[0], len(elements.picked), columns...)
			return nil
		}
	}}, nil
}

func resolveInline(site *fn.Site) (fn.Overload, error) {
	array := site.Args[0].Type
	if array.Kind != types.KindArray || array.Element().Kind != types.KindStruct {
		return fn.Overload{}, site.Mismatch(0, "ARRAY<STRUCT>")
	}
	return fn.Overload{Args: signature(array), Result: array, NewKernel: func(*fn.Env) fn.Kernel {
		var elements spread
		var buffer []int32
		structs, columns := newRecords(), vector.ForFields(array.Element().Fields())
		return func(call *fn.Call) error {
			source := call.Args[0].Children[0]
			if !source.MayHaveNulls() {
				call.Out.Alias(call.Args[0])
				return nil
			}
			// The fields of a NULL struct hold anything, and must become NULL themselves.
			if err := elements.of(call.Args[0], call.Out, call.Rows); err != nil {
				return err
			}
			for i, position := range elements.picked {
				if source.IsNull(int(position)) {
					elements.picked[i] = -1
				}
			}
			for i, column := range columns {
				column.GatherOrNull(source.Children[i], elements.picked, &buffer)
			}
			copy(ranges(call.Out), elements.ranges)
			structs.view(call.Out.Children[0], len(elements.picked), columns...)
			return nil
		}
	}}, nil
}

func resolveStack(site *fn.Site) (fn.Overload, error) {
	if site.Args[0].Type.Kind != types.KindInt {
		return fn.Overload{}, site.Mismatch(0, "INT")
	}
	count, _, err := site.ConstantInt(0)
	if err != nil {
		return fn.Overload{}, err
	}
	if count < 1 {
		return fn.Overload{}, sqlerr.ValueOutOfRange.New("number of rows of `stack`", "(0, 2147483647]", count)
	}
	height, args := int(count), site.Types()
	fields := make([]types.Field, (len(args)-2)/height+1)
	for i, t := range args[1:] {
		column := i % len(fields)
		switch known := fields[column].Type; {
		case known.Kind == types.KindNull:
			fields[column] = types.Field{Name: "col" + strconv.Itoa(column), Type: t}
		case t.Kind != types.KindNull && !t.SameShape(known):
			return fn.Overload{}, sqlerr.StackTypesDiffer.New(column, known.SQL(), t.SQL())
		}
	}
	for i := range args[1:] {
		args[i+1] = fields[i%len(fields)].Type
	}
	return fn.Overload{Args: args, Result: arrayOfStructs(fields), SeesNulls: true, NewKernel: func(*fn.Env) fn.Kernel {
		var dealer interleaver
		structs, columns := newRecords(), vector.ForFields(fields)
		return func(call *fn.Call) error {
			if err := evenRanges(call.Out, height); err != nil {
				return err
			}
			for i, column := range columns {
				if err := dealer.deal(column, call.Rows, height, call.Args[1+i:], len(columns)); err != nil {
					return err
				}
			}
			structs.view(call.Out.Children[0], call.Rows*height, columns...)
			return nil
		}
	}}, nil
}
