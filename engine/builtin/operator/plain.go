package operator

import (
	"math"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

// The operators of this file cannot overflow: they serve floats, and short decimals, whose result
// types have room for every value.

func addPlain[T number](t types.Type) fn.Overload {
	return loops[T]{
		flat: func(out, xs, ys []T) bool {
			xs, ys = xs[:len(out)], ys[:len(out)]
			for i := range out {
				out[i] = xs[i] + ys[i]
			}
			return false
		},
		right: func(out, xs []T, y T) bool {
			for i, x := range xs[:len(out)] {
				out[i] = x + y
			}
			return false
		},
		step: func(x, y, r vector.Slot[T]) fn.Step {
			return func() error {
				*r.Value, *r.Valid = *x.Value+*y.Value, *x.Valid&*y.Valid
				return nil
			}
		},
	}.overload(t)
}

func subtractPlain[T number](t types.Type) fn.Overload {
	return loops[T]{
		flat: func(out, xs, ys []T) bool {
			xs, ys = xs[:len(out)], ys[:len(out)]
			for i := range out {
				out[i] = xs[i] - ys[i]
			}
			return false
		},
		right: func(out, xs []T, y T) bool {
			for i, x := range xs[:len(out)] {
				out[i] = x - y
			}
			return false
		},
		left: func(out []T, x T, ys []T) bool {
			for i, y := range ys[:len(out)] {
				out[i] = x - y
			}
			return false
		},
		step: func(x, y, r vector.Slot[T]) fn.Step {
			return func() error {
				*r.Value, *r.Valid = *x.Value-*y.Value, *x.Valid&*y.Valid
				return nil
			}
		},
	}.overload(t)
}

func multiplyPlain[T number](t types.Type) fn.Overload {
	return loops[T]{
		flat: func(out, xs, ys []T) bool {
			xs, ys = xs[:len(out)], ys[:len(out)]
			for i := range out {
				out[i] = xs[i] * ys[i]
			}
			return false
		},
		right: func(out, xs []T, y T) bool {
			for i, x := range xs[:len(out)] {
				out[i] = x * y
			}
			return false
		},
		step: func(x, y, r vector.Slot[T]) fn.Step {
			return func() error {
				*r.Value, *r.Valid = *x.Value**y.Value, *x.Valid&*y.Valid
				return nil
			}
		},
	}.overload(t)
}

func checkDivide(_, y float64) error {
	if y == 0 {
		return sqlerr.DivideByZero.New()
	}
	return nil
}

func divideDoubles(types.Type) fn.Overload {
	return loops[float64]{
		flat: func(out, xs, ys []float64) bool {
			var zeros uint8
			xs, ys = xs[:len(out)], ys[:len(out)]
			for i, y := range ys {
				out[i], zeros = xs[i]/y, zeros|bit(y == 0)
			}
			return zeros != 0
		},
		right: func(out, xs []float64, y float64) bool {
			for i, x := range xs[:len(out)] {
				out[i] = x / y
			}
			return y == 0
		},
		left: func(out []float64, x float64, ys []float64) bool {
			var zeros uint8
			for i, y := range ys[:len(out)] {
				out[i], zeros = x/y, zeros|bit(y == 0)
			}
			return zeros != 0
		},
		check: checkDivide,
		step: func(x, y, r vector.Slot[float64]) fn.Step {
			return func() error {
				valid := *x.Valid & *y.Valid
				if *y.Value == 0 && valid&1 != 0 {
					return sqlerr.DivideByZero.New()
				}
				*r.Value, *r.Valid = *x.Value / *y.Value, valid
				return nil
			}
		},
	}.overload(types.Double)
}

// floatRemainder avoids math.Mod, which loops over the bits of the quotient. While that is below 2^52 it
// is right or one too far from zero, and then a fused multiply gives the remainder exactly.
func floatRemainder[T floating](x, y T) T {
	size, divisor := math.Abs(float64(x)), math.Abs(float64(y))
	quotient := math.Trunc(size / divisor)
	if rest := math.FMA(-quotient, divisor, size); quotient < 1<<52 && rest >= 0 {
		return T(math.Copysign(rest, float64(x)))
	}
	return T(math.Mod(float64(x), float64(y)))
}

func remainderOfFloats[T floating](t types.Type) fn.Overload {
	return dyadic(t, func(x, y T) (T, error) { return floatRemainder(x, y), checkRemainder(x, y) })
}

func negatePlain[T number](t types.Type) fn.Overload {
	return fn.Pure(fn.Of[T]{Type: t}, fn.Of[T]{Type: t}, func(x T) T { return -x })
}

func absPlain[T number](t types.Type) fn.Overload {
	return fn.Pure(fn.Of[T]{Type: t}, fn.Of[T]{Type: t}, func(x T) T { return max(x, -x) })
}

func dyadic[T fn.Native](t types.Type, f func(x, y T) (T, error)) fn.Overload {
	of := fn.Of[T]{Type: t}
	return fn.Dyadic(of, of, of, f)
}
