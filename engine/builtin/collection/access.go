package collection

import (
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

var accessFunctions = []*fn.Function{
	{
		Name: "subscript", Params: []string{"collection", "index"},
		Doc: "Written collection[index]. Returns an array's element, counting from 0, or the value of a map's key. A missing key gives NULL; an index outside the array fails.",
		Examples: []fn.Example{
			{SQL: "array(5, 6, 7)[1], map('a', 1)['b']", Want: "6 | NULL"},
			{SQL: "array(5, 6, 7)[3]", Fails: sqlerr.InvalidArrayIndex},
		},
		Resolve: resolveSubscript,
	},
	{
		Name: "get", Params: []string{"array", "index"},
		Doc:      "Returns an array's element, counting from 0, or NULL for an index outside the array.",
		Examples: []fn.Example{{SQL: "get(array(5, 6, 7), 2), get(array(5, 6, 7), 3)", Want: "7 | NULL"}},
		Resolve: ofArray(func(site *fn.Site, array types.Type) (fn.Overload, error) {
			return byIndex(array, types.Int, fromZero, true).NeverFails(), site.Expect(1, types.Int)
		}),
	},
	{
		Name: "element_at", Params: []string{"collection", "index"},
		Doc: "Returns an array's element, counting from 1 or backwards from -1, or the value of a map's key. A missing key gives NULL; an index outside the array fails.",
		Examples: []fn.Example{
			{SQL: "element_at(array(5, 6, 7), -1), element_at(map('a', 1), 'a')", Want: "7 | 1"},
			{SQL: "element_at(array(5, 6, 7), 4)", Fails: sqlerr.InvalidElementIndex},
		},
		Resolve: func(site *fn.Site) (fn.Overload, error) { return resolveElementAt(site, false) },
	},
	{
		Name: "try_element_at", Params: []string{"collection", "index"},
		Doc: "Is element_at, but gives NULL for an index outside the array. The index 0 still fails.",
		Examples: []fn.Example{
			{SQL: "try_element_at(array(5, 6, 7), 4)", Want: "NULL"},
			{SQL: "try_element_at(array(5, 6, 7), 0)", Fails: sqlerr.IndexOfZero},
		},
		Resolve: func(site *fn.Site) (fn.Overload, error) { return resolveElementAt(site, true) },
	},
	{
		Name: "size", Aliases: []string{"cardinality"}, Params: []string{"collection"},
		Doc:      "Counts the elements of an array or the entries of a map.",
		Examples: []fn.Example{{SQL: "size(array(5, NULL)), size(map())", Want: "2 | 0"}},
		Resolve: func(site *fn.Site) (fn.Overload, error) {
			if site.Args[0].Type.Kind == types.KindNull {
				return sizeOf(types.Array(types.Null)), nil
			}
			list, err := listArg(site)
			return sizeOf(list), err
		},
	},
	{
		Name: "array_size", Params: []string{"array"},
		Doc:      "Counts the elements of an array.",
		Examples: []fn.Example{{SQL: "array_size(array(5, NULL))", Want: "2"}},
		Resolve:  ofArrayOrNull(func(_ *fn.Site, array types.Type) (fn.Overload, error) { return sizeOf(array), nil }),
	},
}

// listArg returns the type of the first argument, which must be an array or a map.
func listArg(site *fn.Site) (types.Type, error) {
	if t := site.Args[0].Type; t.Layout() == types.LayoutList {
		return t, nil
	}
	return types.Null, site.Mismatch(0, "ARRAY or MAP")
}

func sizeOf(list types.Type) fn.Overload {
	return fn.Overload{Args: signature(list), Result: types.Int, Infallible: true, NewKernel: fn.Stateless(func(call *fn.Call) error {
		lists, mask, sizes := ranges(call.Args[0]), call.Args[0].Mask(), vector.Values[int32](call.Out)
		for row := range sizes {
			sizes[row] = lists[row&mask].Len
		}
		return nil
	})}
}

func resolveSubscript(site *fn.Site) (fn.Overload, error) {
	list, err := listArg(site)
	index := site.Args[1].Type
	switch {
	case err != nil:
		return fn.Overload{}, err
	case list.Kind == types.KindMap:
		if err := site.Expect(1, list.Key()); err != nil {
			return fn.Overload{}, err
		}
		return byKey(list), checkOrderable(site, list.Key())
	case index.Kind == types.KindNull:
		index = types.Int
	case !index.IsInteger():
		return fn.Overload{}, site.Mismatch(1, "an integer")
	}
	return byIndex(list, index, fromZero, false), nil
}

func resolveElementAt(site *fn.Site, lenient bool) (fn.Overload, error) {
	list, err := listArg(site)
	index := site.Args[1].Type
	switch {
	case err != nil:
		return fn.Overload{}, err
	case list.Kind == types.KindMap:
		key, err := tightly.keys(site, list.Key(), index)
		return byKey(types.Map(key, list.Value())), err
	}
	return byIndex(list, types.Int, fromOne, lenient), narrowIndexArg(site, 1)
}

// choosing makes the overload whose result is one element of the first argument's last child. For each
// batch, choose sets the position for every row that is not NULL yet, or leaves it negative for NULL.
func choosing(args []types.Type, choose func(env *fn.Env, call *fn.Call, chosen []int32) error) fn.Overload {
	last := len(args[0].Fields()) - 1
	return fn.Overload{Args: args, Result: args[0].Fields()[last].Type, NewKernel: func(env *fn.Env) fn.Kernel {
		var chosen positions
		var buffer []int32
		return func(call *fn.Call) error {
			chosen = chosen[:0]
			chosen.repeat(-1, call.Rows)
			if err := choose(env, call, chosen); err != nil {
				return err
			}
			call.Out.GatherOrNull(call.Args[0].Children[last], chosen, &buffer)
			return nil
		}
	}}
}

// origin is the index of an array's first element.
type origin int64

const (
	fromZero origin = iota
	fromOne         // and negative indexes count from the end
)

// byIndex picks an element of an array. If lenient, an index outside the array gives NULL.
func byIndex(array, indexType types.Type, first origin, lenient bool) fn.Overload {
	return choosing(signature(array, indexType), func(_ *fn.Env, call *fn.Call, chosen []int32) error {
		for row := range chosen {
			if call.Out.IsNull(row) {
				continue
			}
			elements, index := call.Args[0].Range(row), call.Args[1].Int(row)
			offset := index - int64(first)
			if first == fromOne && index < 0 {
				offset = int64(elements.Len) + index
			}
			switch {
			case offset >= 0 && offset < int64(elements.Len):
				chosen[row] = elements.Offset + int32(offset)
			case first == fromOne && index == 0:
				return sqlerr.IndexOfZero.New()
			case lenient:
			case first == fromOne:
				return sqlerr.InvalidElementIndex.New(index, elements.Len)
			default:
				return sqlerr.InvalidArrayIndex.New(index, elements.Len)
			}
		}
		return nil
	})
}

func byKey(mapType types.Type) fn.Overload {
	return choosing(signature(mapType, mapType.Key()), func(env *fn.Env, call *fn.Call, chosen []int32) error {
		maps := call.Args[0]
		find := newFinder(maps.Children[0], call.Args[1])
		for row := range chosen {
			if !call.Out.IsNull(row) && !env.Interrupted() {
				chosen[row] = find(maps.Range(row), row)
			}
		}
		return env.Check()
	}).NeverFails()
}
