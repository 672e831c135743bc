package temporal

import (
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
)

// swapped exchanges the two arguments of an overload.
func swapped(o fn.Overload) fn.Overload {
	return rearranged(o, []types.Type{o.Args[1], o.Args[0]}, []int{1, 0})
}

// ignoringFirst puts a string before the arguments of an overload: a constant that was read in binding.
func ignoringFirst(o fn.Overload) fn.Overload {
	positions := make([]int, len(o.Args))
	for i := range positions {
		positions[i] = i + 1
	}
	return rearranged(o, append([]types.Type{types.String}, o.Args...), positions)
}

// rearranged gives an overload another signature, in which its own arguments lie at the positions.
func rearranged(inner fn.Overload, signature []types.Type, positions []int) fn.Overload {
	pick := func(picked, given []*vector.Vector) []*vector.Vector {
		for _, position := range positions {
			picked = append(picked, given[position])
		}
		return picked
	}
	o := inner
	o.Args = signature
	o.NewKernel = func(env *fn.Env) fn.Kernel {
		kernel, picked := inner.NewKernel(env), make([]*vector.Vector, 0, len(positions))
		return func(call *fn.Call) error {
			given := call.Args
			call.Args = pick(picked, given)
			err := kernel(call)
			call.Args = given
			return err
		}
	}
	if inner.NewStep != nil {
		o.NewStep = func(env *fn.Env, args []*vector.Vector, out *vector.Vector) fn.Step {
			return inner.NewStep(env, pick(nil, args), out)
		}
	}
	return o
}
