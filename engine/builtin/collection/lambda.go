package collection

import (
	"slices"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

var lambdaFunctions = []*fn.Function{
	{
		Name: "transform", Params: []string{"array", "func"},
		Doc:          "Replaces each element by what x or (x, index) gives. The index counts from 0.",
		Examples:     []fn.Example{{SQL: "transform(array(5, 6), x -> x * 2), transform(array(5, 6), (x, i) -> x * i)", Want: "[10, 12] | [0, 6]"}},
		LambdaParams: elementAndIndex,
		Resolve: ofArray(func(site *fn.Site, _ types.Type) (fn.Overload, error) {
			return overElements(site, site.Args[1].Type, types.Array(site.Args[1].Type), replacing(0)), nil
		}),
	},
	{
		Name: "filter", Params: []string{"array", "func"},
		Doc:          "Keeps the elements for which x or (x, index) is true. The index counts from 0.",
		Examples:     []fn.Example{{SQL: "filter(array(5, NULL, 8), x -> x > 6)", Want: "[8]"}},
		LambdaParams: elementAndIndex,
		Resolve:      ofArray(resolveFilter),
	},
	{
		Name: "exists", Params: []string{"array", "func"},
		Doc:          "Tells whether x is true for some element, as OR would.",
		Examples:     []fn.Example{{SQL: "exists(array(5, 8), x -> x > 6), exists(array(5, NULL), x -> x > 6)", Want: "true | NULL"}},
		LambdaParams: childParams(arrayArg),
		Resolve:      quantifier(true),
	},
	{
		Name: "forall", Params: []string{"array", "func"},
		Doc:          "Tells whether x is true for every element, as AND would.",
		Examples:     []fn.Example{{SQL: "forall(array(5, 8), x -> x > 6), forall(array(8, NULL), x -> x > 6)", Want: "false | NULL"}},
		LambdaParams: childParams(arrayArg),
		Resolve:      quantifier(false),
	},
	{
		Name: "map_filter", Params: []string{"map", "func"},
		Doc:          "Keeps the entries for which (key, value) is true.",
		Examples:     []fn.Example{{SQL: "map_filter(map('w', 3, 'h', 0), (k, v) -> v > 0)", Want: "{w -> 3}"}},
		LambdaParams: childParams(mapArg),
		Resolve:      ofMap(resolveFilter),
	},
	{
		Name: "transform_keys", Params: []string{"map", "func"},
		Doc: "Replaces each key by what (key, value) gives.",
		Examples: []fn.Example{
			{SQL: "transform_keys(map(1, 'x', 2, 'y'), (k, v) -> k * 10)", Want: "{10 -> x, 20 -> y}"},
			{SQL: "transform_keys(map(1, 'x', 2, 'y'), (k, v) -> 0)", Fails: sqlerr.DuplicateMapKey},
		},
		LambdaParams: childParams(mapArg),
		Resolve: ofMap(func(site *fn.Site, mapType types.Type) (fn.Overload, error) {
			key := site.Args[1].Type
			return withCheckedKeys(overElements(site, key, types.Map(key, mapType.Value()), replacing(0))), checkKeyType(key)
		}),
	},
	{
		Name: "transform_values", Params: []string{"map", "func"},
		Doc:          "Replaces each value by what (key, value) gives.",
		Examples:     []fn.Example{{SQL: "transform_values(map(1, 5, 2, 6), (k, v) -> k * v)", Want: "{1 -> 5, 2 -> 12}"}},
		LambdaParams: childParams(mapArg),
		Resolve: ofMap(func(site *fn.Site, mapType types.Type) (fn.Overload, error) {
			return overElements(site, site.Args[1].Type, types.Map(mapType.Key(), site.Args[1].Type), replacing(1)), nil
		}),
	},
}

// argCheck returns the type of argument i, or why it does not fit.
type argCheck = func(site *fn.Site, i int) (types.Type, error)

// lambdaAfter checks that a lambda stands after that many collections, and returns the first one's type.
func lambdaAfter(site *fn.Site, position, collections int, check argCheck) (types.Type, error) {
	if position < collections {
		return types.Null, sqlerr.MisplacedLambda.New()
	}
	for i := range collections {
		if _, err := check(site, i); err != nil {
			return types.Null, err
		}
	}
	return site.Args[0].Type, nil
}

func childTypes(list types.Type) []types.Type {
	children := make([]types.Type, len(list.Fields()))
	for i, field := range list.Fields() {
		children[i] = field.Type
	}
	return children
}

// childParams gives a lambda an array's element, or a map's key and value.
func childParams(check argCheck) func(*fn.Site, int, int) ([]types.Type, error) {
	return func(site *fn.Site, position, _ int) ([]types.Type, error) {
		list, err := lambdaAfter(site, position, 1, check)
		return childTypes(list), err
	}
}

func elementAndIndex(site *fn.Site, position, arity int) ([]types.Type, error) {
	params, err := childParams(arrayArg)(site, position, arity)
	if arity == 2 {
		params = append(params, types.Int)
	}
	return params, err
}

func vectorsOf(all ...types.Type) []*vector.Vector {
	vectors := make([]*vector.Vector, len(all))
	for i, t := range all {
		vectors[i] = vector.New(t, 0)
	}
	return vectors
}

// higherOrder makes an overload whose arguments from first on are functions, and which is NULL where
// its first argument is. A plain expression may stand for a function that ignores its parameters.
func higherOrder(args []types.Type, result types.Type, first int, build func(env *fn.Env) fn.Kernel) fn.Overload {
	return fn.Overload{Args: args, Result: result, SeesNulls: true, NewKernel: func(env *fn.Env) fn.Kernel {
		kernel, values := build(env), vectorsOf(args[first:]...)
		var inner fn.Call
		var lambdas []fn.Lambda
		return func(call *fn.Call) error {
			call.Out.InheritNulls(call.Args[0])
			lambdas = append(lambdas[:0], call.Lambdas...)
			for i, arg := range call.Args[first:] {
				if arg != nil {
					lambdas = slices.Insert(lambdas, i, ignoringParams(arg, values[i]))
				}
			}
			inner = *call
			inner.Lambdas = lambdas
			return kernel(&inner)
		}
	}}
}

func ignoringParams(arg, result *vector.Vector) fn.Lambda {
	return func(_ []*vector.Vector, rows []int32) (*vector.Vector, error) {
		result.Gather(arg, vector.Pick(rows))
		return result, nil
	}
}

// traversal passes the elements of a call's first argument to its lambda.
type traversal struct {
	spread
	call    *fn.Call
	params  []*vector.Vector
	indexed bool
	kept    []int32
}

// overElements makes the overload of a collection and a lambda that gives values of the type body.
// Finish runs once the batch's elements are listed.
func overElements(site *fn.Site, body, result types.Type, finish func(t *traversal) error) fn.Overload {
	list, params := site.Args[0].Type, childTypes(site.Args[0].Type)
	indexed := site.Args[1].Arity > len(params)
	if indexed {
		params = append(params, types.Int)
	}
	return higherOrder(signature(list, body), result, 1, func(*fn.Env) fn.Kernel {
		t := &traversal{params: vectorsOf(params...), indexed: indexed}
		return func(call *fn.Call) error {
			if err := t.of(call.Args[0], call.Out, call.Rows); err != nil {
				return err
			}
			t.call = call
			return finish(t)
		}
	})
}

// apply evaluates the lambda for every listed element.
func (t *traversal) apply() (*vector.Vector, error) {
	for i, child := range t.call.Args[0].Children {
		t.params[i].Gather(child, t.selection())
	}
	if t.indexed {
		t.indexes(t.params[1])
	}
	return t.call.Lambdas[0](t.params, t.owners)
}

// replacing makes the lambda's values one child of the result, and keeps the other.
func replacing(side int) func(*traversal) error {
	return func(t *traversal) error {
		values, err := t.apply()
		if err != nil {
			return err
		}
		copy(ranges(t.call.Out), t.ranges)
		copy(t.call.Out.Children, t.params)
		t.call.Out.Children[side] = values
		return nil
	}
}

func resolveFilter(site *fn.Site, list types.Type) (fn.Overload, error) {
	return overElements(site, types.Boolean, list, (*traversal).filter), exactArg(site, 1, types.Boolean)
}

func (t *traversal) filter() error {
	verdicts, err := t.apply()
	if err != nil {
		return err
	}
	passes, valid, out := vector.Values[bool](verdicts), verdicts.Validity(), ranges(t.call.Out)
	kept, n := vector.Sized(&t.kept, len(t.picked)), 0
	for row, r := range t.ranges {
		start := n
		for i := int(r.Offset); i < int(r.End()); i++ {
			kept[n] = t.picked[i]
			if valid == nil || vector.Bit(valid, i) {
				n += vector.BoolToInt(passes[i])
			}
		}
		out[row] = rangeOf(start, n)
	}
	for i, child := range t.call.Out.Children {
		child.Gather(t.call.Args[0].Children[i], vector.Pick(kept[:n]))
	}
	return nil
}

// quantifier resolves a function whose answer is settled by the first element that gives it.
func quantifier(settling bool) func(*fn.Site) (fn.Overload, error) {
	return ofArray(func(site *fn.Site, _ types.Type) (fn.Overload, error) {
		return overElements(site, types.Boolean, types.Boolean, func(t *traversal) error {
			for row := range t.ranges {
				vector.Values[bool](t.call.Out)[row] = !settling
			}
			// An element after the one that settles the answer must not raise its error.
			if t.quantify(settling) != nil {
				return t.quantifyInOrder(settling)
			}
			return nil
		}), exactArg(site, 1, types.Boolean)
	})
}

// quantify folds the lambda's verdicts on the listed elements into the answers of their rows.
func (t *traversal) quantify(settling bool) error {
	verdicts, err := t.apply()
	if err != nil {
		return err
	}
	out, answers, values := t.call.Out, vector.Values[bool](t.call.Out), vector.Values[bool](verdicts)
	for i, row := range t.owners {
		switch {
		case verdicts.IsNull(i):
			if answers[row] != settling {
				out.SetNull(int(row))
			}
		case values[i] == settling:
			answers[row] = settling
			out.SetValid(int(row))
		}
	}
	return nil
}

// quantifyInOrder tries one element of each unsettled row at a time.
func (t *traversal) quantifyInOrder(settling bool) error {
	answers := vector.Values[bool](t.call.Out)
	t.gapless = false
	for round, open := int32(0), vector.First(t.call.Rows).List(&t.kept); len(open) > 0; round++ {
		open = slices.DeleteFunc(open, func(row int32) bool { return round >= t.ranges[row].Len || answers[row] == settling })
		t.picked, t.owners = t.picked[:0], append(t.owners[:0], open...)
		for _, row := range open {
			t.picked.add(t.call.Args[0].Range(int(row)).Offset + round)
		}
		if err := t.quantify(settling); err != nil {
			return err
		}
	}
	return nil
}
