package operator

import (
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
)

type floating interface{ float32 | float64 }

type number interface{ vector.Integer | floating }

// loops is an operator on two numbers of one layout. Each loop runs over all rows, NULLs included, and
// reports whether some row may have failed; only then is check asked about each row that is not NULL.
type loops[T number] struct {
	flat  func(out, xs, ys []T) (suspect bool)
	right func(out, xs []T, y T) (suspect bool)
	left  func(out []T, x T, ys []T) (suspect bool) // nil if the operands commute
	check func(x, y T) error                        // nil if nothing fails
	step  func(x, y, r vector.Slot[T]) fn.Step
}

func (l loops[T]) overload(t types.Type) fn.Overload {
	return fn.Overload{
		Args: []types.Type{t, t}, Result: t, Infallible: l.check == nil,
		NewKernel: fn.Stateless(l.run), NewStep: slotStep(l.step),
	}
}

func (l loops[T]) run(call *fn.Call) error {
	rows, a, b := call.CollapseConstants(), call.Args[0], call.Args[1]
	out, xs, ys := vector.Values[T](call.Out)[:rows], vector.Values[T](a), vector.Values[T](b)
	var suspect bool
	switch {
	case b.IsConstant():
		suspect = l.right(out, xs, ys[0])
	case !a.IsConstant():
		suspect = l.flat(out, xs, ys)
	case l.left == nil:
		suspect = l.right(out, ys, xs[0])
	default:
		suspect = l.left(out, xs[0], ys)
	}
	if !suspect {
		return nil
	}
	return call.EachStoredRow(func(row int) error { return l.check(xs[row&a.Mask()], ys[row&b.Mask()]) })
}

func slotStep[A, B, R any](bind func(x vector.Slot[A], y vector.Slot[B], r vector.Slot[R]) fn.Step) fn.NewStep {
	return func(_ *fn.Env, args []*vector.Vector, out *vector.Vector) fn.Step {
		return bind(vector.SlotOf[A](args[0]), vector.SlotOf[B](args[1]), vector.SlotOf[R](out))
	}
}

// bit compiles to no branch.
func bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}
