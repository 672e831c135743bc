package aggregate

import (
	"math/rand/v2"
	"slices"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
)

// settle reorders a flat vector of numbers without NULLs so that each of some places, which ascend,
// holds the value that sorting would put there.
func settle(values *vector.Vector, places []int, check func() error) error {
	switch values.Layout() {
	case types.LayoutInt8:
		return settleFrom(vector.Values[int8](values), 0, places, check)
	case types.LayoutInt16:
		return settleFrom(vector.Values[int16](values), 0, places, check)
	case types.LayoutInt32:
		return settleFrom(vector.Values[int32](values), 0, places, check)
	case types.LayoutInt64:
		return settleFrom(vector.Values[int64](values), 0, places, check)
	case types.LayoutFloat32:
		return settleFrom(withoutNaNs(vector.Values[float32](values)), 0, places, check)
	}
	return settleFrom(withoutNaNs(vector.Values[float64](values)), 0, places, check)
}

// withoutNaNs moves them to the end, and returns the rest.
func withoutNaNs[T float32 | float64](values []T) []T {
	for i := len(values) - 1; i >= 0; i-- {
		if last := len(values) - 1; isNaN(values[i]) {
			values[i], values[last] = values[last], values[i]
			values = values[:last]
		}
	}
	return values
}

// settleFrom is Hoare's selection among the values from start on. Random pivots keep it linear on any input.
func settleFrom[T number](values []T, start int, places []int, check func() error) error {
	const few, many = 8, 1 << 16
	for len(places) > 0 && places[0] < len(values) && start < len(values) {
		open := values[start:]
		if len(open) <= few {
			slices.Sort(open)
			break
		}
		if len(open) > many {
			if err := check(); err != nil {
				return err
			}
		}
		pivot := middleOfThree(open)
		less := start + moveLess(open, pivot)
		rest := less
		if less == start { // without this, repeats of the least value would never be left behind
			rest += moveEqual(open, pivot)
		}
		if err := settleFrom(values[:less], start, places, check); err != nil {
			return err
		}
		settled, _ := slices.BinarySearch(places, rest)
		start, places = rest, places[settled:]
	}
	return nil
}

func middleOfThree[T number](values []T) T {
	const bitsEach = 21
	drawn := rand.Uint64()
	at := func(shift int) T { return values[(drawn>>shift&(1<<bitsEach-1))*uint64(len(values))>>bitsEach] }
	a, b, c := at(0), at(bitsEach), at(2*bitsEach)
	return max(min(a, b), min(max(a, b), c))
}

// moveLess moves the values below the pivot to the front and counts them. It has no branch to mispredict.
func moveLess[T number](values []T, pivot T) (n int) {
	for i, x := range values {
		values[i], values[n] = values[n], x
		n += vector.BoolToInt(x < pivot)
	}
	return n
}

func moveEqual[T number](values []T, pivot T) (n int) {
	for i, x := range values {
		values[i], values[n] = values[n], x
		n += vector.BoolToInt(x == pivot)
	}
	return n
}
