package collection

import (
	"cmp"
	"strconv"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

var zipFunctions = []*fn.Function{
	{
		Name: "arrays_zip", Params: []string{"array..."},
		Doc:      "Makes an array of structs whose n-th one holds the n-th element of each array. Shorter arrays are padded with NULLs. A field is named after its column, or else 0, 1 and so on.",
		Examples: []fn.Example{{SQL: "arrays_zip(array(1, 2), array('x'))", Want: "[{1, x}, {2, null}]"}},
		Resolve:  resolveArraysZip,
	},
	{
		Name: "zip_with", Params: []string{"left", "right", "func"},
		Doc:      "Applies (a, b) to the elements of two arrays in step. The shorter array is padded with NULLs.",
		Examples: []fn.Example{{SQL: "zip_with(array(2, 3, 4), array(10, 100), (a, b) -> a * b)", Want: "[20, 300, null]"}},
		LambdaParams: func(site *fn.Site, position, _ int) ([]types.Type, error) {
			if _, err := lambdaAfter(site, position, 2, arrayArg); err != nil {
				return nil, err
			}
			return signature(site.Args[0].Type.Element(), site.Args[1].Type.Element()), nil
		},
		Resolve: ofArray(resolveZipWith),
	},
	{
		Name: "map_zip_with", Params: []string{"map1", "map2", "func"},
		Doc:      "Makes a map of the keys of both maps, with the values that (key, value1, value2) gives. A map that lacks the key passes NULL.",
		Examples: []fn.Example{{SQL: "map_zip_with(map('a', 1), map('b', 5, 'a', 2), (k, x, y) -> coalesce(x, 0) + y)", Want: "{a -> 3, b -> 5}"}},
		LambdaParams: func(site *fn.Site, position, _ int) ([]types.Type, error) {
			if _, err := lambdaAfter(site, position, 2, mapArg); err != nil {
				return nil, err
			}
			return mapZipParams(site)
		},
		Resolve: ofMap(resolveMapZipWith),
	},
}

// zipper lines up the elements of the leading arguments of a call.
type zipper struct {
	columns []*vector.Vector
	picked  positions
	owners  positions
	buffer  []int32
}

// zip gives each row of the result its range, and fills the columns.
func (z *zipper) zip(call *fn.Call) error {
	arrays, out, total := call.Args[:len(z.columns)], ranges(call.Out), 0
	for row := range out {
		longest := int32(0)
		for _, array := range arrays {
			longest = max(longest, array.Range(row).Len)
		}
		if !call.Out.IsNull(row) {
			out[row], total = vector.Range{Offset: int32(total), Len: longest}, total+int(longest)
		}
	}
	if err := checkSize(int64(total)); err != nil {
		return err
	}
	z.owners = z.owners[:0]
	for row, r := range out {
		z.owners.repeat(int32(row), int(r.Len))
	}
	for i, array := range arrays {
		z.picked = z.picked[:0]
		for row, r := range out {
			if own := array.Range(row); r.Len > 0 {
				z.picked.addRange(own)
				z.picked.repeat(-1, int(r.Len-own.Len))
			}
		}
		z.columns[i].GatherOrNull(array.Children[0], z.picked, &z.buffer)
	}
	return nil
}

func resolveArraysZip(site *fn.Site) (fn.Overload, error) {
	args, fields := site.Types(), make([]types.Field, len(site.Args))
	for i, arg := range site.Args {
		var err error
		if args[i], err = arrayOrNullArg(site, i); err != nil {
			return fn.Overload{}, err
		}
		fields[i] = types.Field{Name: cmp.Or(arg.Name, strconv.Itoa(i)), Type: args[i].Element()}
	}
	return fn.Overload{Args: args, Result: arrayOfStructs(fields), NewKernel: func(*fn.Env) fn.Kernel {
		z, structs := zipper{columns: vector.ForFields(fields)}, newRecords()
		return func(call *fn.Call) error {
			if err := z.zip(call); err != nil {
				return err
			}
			structs.view(call.Out.Children[0], len(z.owners), z.columns...)
			return nil
		}
	}}, nil
}

func resolveZipWith(site *fn.Site, left types.Type) (fn.Overload, error) {
	right, err := arrayArg(site, 1)
	return higherOrder(site.Types(), types.Array(site.Args[2].Type), 2, func(*fn.Env) fn.Kernel {
		z := zipper{columns: vectorsOf(left.Element(), right.Element())}
		return func(call *fn.Call) (err error) {
			call.Out.InheritNulls(call.Args[1])
			if err = z.zip(call); err == nil {
				call.Out.Children[0], err = call.Lambdas[0](z.columns, z.owners)
			}
			return err
		}
	}), err
}

// mapZipParams returns the common type of two maps' keys, and those of their values.
func mapZipParams(site *fn.Site) ([]types.Type, error) {
	left, right := site.Args[0].Type, site.Args[1].Type
	key, ok := fn.CommonType(left.Key(), right.Key())
	if _, lossless := loosely.meet(left.Key(), right.Key()); !ok || !lossless {
		return nil, sqlerr.KeyTypesDiffer.New(site.Name, left.Key().SQL(), right.Key().SQL())
	}
	return signature(key, left.Value(), right.Value()), checkOrderable(site, key)
}

func resolveMapZipWith(site *fn.Site, _ types.Type) (fn.Overload, error) {
	if _, err := mapArg(site, 1); err != nil {
		return fn.Overload{}, err
	}
	params, err := mapZipParams(site)
	if err != nil {
		return fn.Overload{}, err
	}
	key, value := params[0], site.Args[2].Type
	result := types.Map(key, value)
	return higherOrder(signature(types.Map(key, params[1]), types.Map(key, params[2]), value), result, 2, func(env *fn.Env) fn.Kernel {
		z := &mapZipper{env: env, keys: newPool(result.Fields()[:1], 2), params: vectorsOf(params...)}
		return z.zip
	}), nil
}

// mapZipper lines up the values of two maps by their keys.
type mapZipper struct {
	env            *fn.Env
	keys           *pool
	set            valueSet
	picked, owners positions
	values         [2]positions
	params         []*vector.Vector
	buffer         []int32
}

func (z *mapZipper) zip(call *fn.Call) (err error) {
	call.Out.InheritNulls(call.Args[1])
	if err = z.keys.fill(call, []int{0, 1}); err != nil {
		return err
	}
	z.set.open(z.env, z.keys.children[0])
	z.picked, z.owners, z.values = z.picked[:0], z.owners[:0], [2]positions{z.values[0][:0], z.values[1][:0]}
	if err = call.EachRow(func(row int) error { return z.match(call, row) }); err != nil {
		return err
	}
	z.params[0].Gather(z.keys.children[0], vector.Pick(z.picked))
	for side, picked := range z.values {
		z.params[1+side].GatherOrNull(call.Args[side].Children[1], picked, &z.buffer)
	}
	call.Out.Children[0] = z.params[0]
	call.Out.Children[1], err = call.Lambdas[0](z.params, z.owners)
	return err
}

func (z *mapZipper) match(call *fn.Call, row int) error {
	start := len(z.picked)
	z.set.clear(z.keys.at(0, row).Len + z.keys.at(1, row).Len)
	for side := range z.values {
		keys, first := z.keys.at(side, row), call.Args[side].Range(row).Offset
		for i := range keys.Len {
			number, added := z.set.add(keys.Offset + i)
			if added {
				z.picked.add(keys.Offset + i)
				z.owners.add(int32(row))
				z.values[0].add(-1)
				z.values[1].add(-1)
			}
			if value := &z.values[side][start+number]; *value < 0 {
				*value = first + i
			}
		}
	}
	ranges(call.Out)[row] = rangeOf(start, len(z.picked))
	return cmp.Or(checkSize(int64(len(z.picked))), z.env.Check())
}
