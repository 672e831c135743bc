package arrowtable

import (
	"math"
	"math/bits"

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
	switch v.Width() {
	case 8:
		encloseValues(p, vector.Values[int64](v), v.Validity(), start)
	case 4:
		encloseValues(p, vector.Values[int32](v), v.Validity(), start)
	case 2:
		encloseValues(p, vector.Values[int16](v), v.Validity(), start)
	default:
		encloseValues(p, vector.Values[int8](v), v.Validity(), start)
	}
}

func encloseValues[T vector.Integer](p *Page, values []T, valid []uint64, start int) {
	if valid == nil {
		p.Min, p.Max = bounds(values[start:], p.Min, p.Max)
		return
	}
	low, high := p.Min, p.Max
	for start < len(values) {
		block := values[start:min(start|63+1, len(values))]
		word := valid[start>>6] >> (start & 63) & (math.MaxUint64 >> (64 - len(block)))
		start += len(block)
		if word == math.MaxUint64 {
			low, high = bounds(block, low, high)
			continue
		}
		for ; word != 0; word &= word - 1 {
			x := int64(block[bits.TrailingZeros64(word)])
			low, high = min(low, x), max(high, x)
		}
	}
	p.Min, p.Max = low, high
}

// bounds orders each pair first, which halves the chains of dependent moves.
func bounds[T vector.Integer](values []T, low, high int64) (int64, int64) {
	for i := 1; i < len(values); i += 2 {
		x, y := int64(values[i-1]), int64(values[i])
		low, high = min(low, min(x, y)), max(high, max(x, y))
	}
	if len(values)%2 == 1 {
		x := int64(values[len(values)-1])
		low, high = min(low, x), max(high, x)
	}
	return low, high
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
