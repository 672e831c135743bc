package collection

import (
	"cmp"
	"strings"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
)

func isPlainText(v *vector.Vector) bool {
	return v.Layout() == types.LayoutView && v.Type.Collation == types.UTF8Binary
}

// comparer returns [vector.Compare] for two rows of a flat vector that are not NULL.
func comparer(v *vector.Vector) func(i, j int32) int {
	switch {
	case v.Layout() == types.LayoutInt32:
		return compareIn(vector.Values[int32](v))
	case v.Layout() == types.LayoutInt64:
		return compareIn(vector.Values[int64](v))
	case v.Layout() == types.LayoutFloat64:
		values := vector.Values[float64](v)
		return func(i, j int32) int { return vector.CompareFloats(values[i], values[j]) }
	case isPlainText(v):
		views := vector.Values[vector.View](v)
		return func(i, j int32) int { return strings.Compare(v.TextOf(&views[i]), v.TextOf(&views[j])) }
	}
	return func(i, j int32) int { return vector.Compare(v, int(i), v, int(j)) }
}

//go:noinline
func compareIn[T int32 | int64](values []T) func(i, j int32) int {
	return func(i, j int32) int { return cmp.Compare(values[i], values[j]) }
}

// finder returns the first position in a range that equals row of the needles, or -1. The needle is not NULL.
type finder func(within vector.Range, row int) int32

func newFinder(elements, needles *vector.Vector) finder {
	switch {
	case elements.Layout() == types.LayoutInt32:
		return findIn[int32](elements, needles)
	case elements.Layout() == types.LayoutInt64:
		return findIn[int64](elements, needles)
	case isPlainText(elements):
		return findText(elements, needles)
	}
	return func(within vector.Range, row int) int32 {
		for i := within.Offset; i < within.End(); i++ {
			if vector.Compare(elements, int(i), needles, row) == 0 {
				return i
			}
		}
		return -1
	}
}

//go:noinline
func findIn[T int32 | int64](elements, needles *vector.Vector) finder {
	values, wanted, mask := vector.Values[T](elements), vector.Values[T](needles), needles.Mask()
	return func(within vector.Range, row int) int32 {
		needle := wanted[row&mask]
		for i, value := range values[within.Offset:within.End()] {
			if value == needle && !elements.IsNull(int(within.Offset)+i) {
				return within.Offset + int32(i)
			}
		}
		return -1
	}
}

//go:noinline
func findText(elements, needles *vector.Vector) finder {
	views, wanted, mask := vector.Values[vector.View](elements), vector.Values[vector.View](needles), needles.Mask()
	return func(within vector.Range, row int) int32 {
		needle := &wanted[row&mask]
		for i := within.Offset; i < within.End(); i++ {
			view := &views[i]
			if view.Head != needle.Head || elements.IsNull(int(i)) {
				continue
			}
			if needle.IsInline() && view.Tail == needle.Tail || elements.TextOf(view) == needles.TextOf(needle) {
				return i
			}
		}
		return -1
	}
}

// firstNull returns the first position in a range that is NULL, or -1.
func firstNull(elements *vector.Vector, within vector.Range) int32 {
	if valid := elements.Validity(); valid != nil {
		for i := within.Offset; i < within.End(); i++ {
			if !vector.Bit(valid, int(i)) {
				return i
			}
		}
	}
	return -1
}
