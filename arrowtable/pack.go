package arrowtable

import (
	"math"

	"lakescript/arrowtable/vector"
)

// codeCount returns how many offsets or codes there are of a width of at most 4 bytes.
func codeCount(width int) uint64 { return 1 << (8 * width) }

// codeWidth returns the bytes that hold an offset or code.
func codeWidth(largest uint64) int {
	switch {
	case largest <= math.MaxUint8:
		return 1
	case largest <= math.MaxUint16:
		return 2
	case largest <= math.MaxUint32:
		return 4
	}
	return 8
}

// encloseFrom widens a page's bounds to hold the rows of a flat integer vector from start on.
func (p *Page) encloseFrom(v *vector.Vector, start int) {
	low, high := v.Bounds(start)
	p.Min, p.Max = min(p.Min, low), max(p.Max, high)
}

// pack writes a flat integer vector to the rows of a packed one from at on, which is a multiple of 64.
func pack(dst *vector.Vector, at int, src *vector.Vector) {
	switch src.Width() {
	case 8:
		packValues(dst, at, vector.Values[int64](src))
	case 4:
		packValues(dst, at, vector.Values[int32](src))
	default:
		packValues(dst, at, vector.Values[int16](src))
	}
	if src.NullCount() > 0 {
		copy(dst.WritableValidity()[at>>6:], src.Validity())
	}
}

// packValues also writes the codes of a dictionary, whose base is 0.
func packValues[T vector.Integer](dst *vector.Vector, at int, values []T) {
	switch base := T(dst.Base()); dst.Width() {
	case 1:
		narrow(vector.Values[uint8](dst)[at:], values, base)
	case 2:
		narrow(vector.Values[uint16](dst)[at:], values, base)
	default:
		narrow(vector.Values[uint32](dst)[at:], values, base)
	}
}

func narrow[C vector.Code, T vector.Integer](dst []C, values []T, base T) {
	dst = dst[:len(values)]
	for i, x := range values {
		dst[i] = C(x - base)
	}
}
