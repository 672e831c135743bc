package vector

import (
	"math"
	"math/bits"

	"lakescript/arrowtable/simd"
	"lakescript/arrowtable/types"
)

// Integer is the Go type of an integer layout.
type Integer = simd.Signed

// Code is the Go type of a packed offset or a dictionary code.
type Code interface {
	uint8 | uint16 | uint32
}

// NewPacked returns a packed vector of n valid rows, for a type with an integer layout.
func NewPacked(t types.Type, base int64, width, n int) *Vector {
	v := New(t, 0)
	v.ResetPacked(base, width, n)
	return v
}

// ResetPacked makes v a packed vector of n valid rows, whose offsets the caller fills in.
func (v *Vector) ResetPacked(base int64, width, n int) {
	v.allocate(Packed, width, n)
	v.base = base
}

// NewDictionary returns a dictionary vector of n rows that all have code 0.
func NewDictionary(entries *Vector, width, n int) *Vector {
	v := New(entries.Type, 0)
	v.ResetDictionary(entries, width, n)
	return v
}

// ResetDictionary makes v a dictionary vector of n rows, whose codes the caller fills in.
func (v *Vector) ResetDictionary(entries *Vector, width, n int) {
	v.allocate(Dictionary, width, n)
	v.dict = entries
}

// AliasCodes makes v a view of the codes of src, a dictionary vector, with other entries.
func (v *Vector) AliasCodes(src, entries *Vector) {
	v.form, v.width, v.mask, v.n = Dictionary, src.width, -1, src.n
	v.data, v.valid, v.dict = src.data, nil, entries
}

// Base returns what a packed vector adds to its offsets.
func (v *Vector) Base() int64 { return v.base }

// Entries returns the values of a dictionary vector. Some may be unused, and some may be equal.
func (v *Vector) Entries() *Vector { return v.dict }

// Code returns the offset or code in row i of a packed or dictionary vector.
func (v *Vector) Code(i int) uint32 {
	switch v.width {
	case 1:
		return uint32(Values[uint8](v)[i])
	case 2:
		return uint32(Values[uint16](v)[i])
	}
	return Values[uint32](v)[i]
}

// SetCode writes the offset or code in row i. It must fit the width.
func (v *Vector) SetCode(i int, code uint32) { v.setInteger(i, int64(code)) }

// Locate follows a dictionary's code or a constant's mask, and returns where row i is stored.
func (v *Vector) Locate(i int) (*Vector, int) {
	if v.form == Dictionary {
		return v.dict, int(v.Code(i))
	}
	return v, i & v.mask
}

// Int returns row i of a flat, constant or packed vector that has an integer layout.
func (v *Vector) Int(i int) int64 {
	if v.form == Packed {
		return v.base + int64(v.Code(i))
	}
	switch v.width {
	case 8:
		return At[int64](v, i)
	case 4:
		return int64(At[int32](v, i))
	case 2:
		return int64(At[int16](v, i))
	}
	return int64(At[int8](v, i))
}

// SetInt writes row i of a flat or packed vector that has an integer layout. The value must fit.
func (v *Vector) SetInt(i int, x int64) {
	if v.form == Packed {
		x -= v.base
	}
	v.setInteger(i, x)
}

func (v *Vector) setInteger(i int, x int64) {
	switch v.width {
	case 8:
		Values[int64](v)[i] = x
	case 4:
		Values[int32](v)[i] = int32(x)
	case 2:
		Values[int16](v)[i] = int16(x)
	default:
		Values[int8](v)[i] = int8(x)
	}
}

// Ints returns the stored rows of a flat or constant vector that has an integer layout as int64,
// using the buffer if they are narrower.
func (v *Vector) Ints(buffer *[]int64) []int64 {
	if v.width == 8 {
		return Values[int64](v)
	}
	wide := Sized(buffer, v.n)
	switch v.width {
	case 4:
		simd.Widen(wide, Values[int32](v), 0)
	case 2:
		simd.Widen(wide, Values[int16](v), 0)
	default:
		simd.Widen(wide, Values[int8](v), 0)
	}
	return wide
}

// unpack writes base plus the chosen offsets or codes of src to v's rows from at on.
func (v *Vector) unpack(at int, src *Vector, base int64, rows Selection) {
	switch v.width {
	case 8:
		unpackTo(Values[int64](v)[at:], src, base, rows)
	case 4:
		unpackTo(Values[int32](v)[at:], src, int32(base), rows)
	case 2:
		unpackTo(Values[int16](v)[at:], src, int16(base), rows)
	default:
		unpackTo(Values[int8](v)[at:], src, int8(base), rows)
	}
}

func unpackTo[T Integer](dst []T, src *Vector, base T, rows Selection) {
	switch src.width {
	case 1:
		unpackCodes(dst, Values[uint8](src), base, rows)
	case 2:
		unpackCodes(dst, Values[uint16](src), base, rows)
	default:
		unpackCodes(dst, Values[uint32](src), base, rows)
	}
}

func unpackCodes[T Integer, C Code](dst []T, codes []C, base T, rows Selection) {
	if rows.Picked == nil {
		simd.Widen(dst, codes[rows.Start:rows.Start+rows.Len], base)
		return
	}
	dst = dst[:len(rows.Picked)]
	for i, row := range rows.Picked {
		dst[i] = base + T(codes[row])
	}
}

// Rebase changes what a packed vector adds to its offsets.
func (v *Vector) Rebase(base int64) { v.base = base }

// Bounds returns the least and greatest value, from row start on, of a flat vector with an integer
// layout. If all are NULL, low exceeds high.
func (v *Vector) Bounds(start int) (low, high int64) {
	switch v.width {
	case 8:
		return bounds(Values[int64](v), v.Validity(), start)
	case 4:
		return bounds(Values[int32](v), v.Validity(), start)
	case 2:
		return bounds(Values[int16](v), v.Validity(), start)
	}
	return bounds(Values[int8](v), v.Validity(), start)
}

// bounds takes the runs of values between the NULLs.
func bounds[T Integer](values []T, valid []uint64, start int) (low, high int64) {
	low, high = math.MaxInt64, math.MinInt64
	for w := start >> 6; w < len(valid); w++ {
		for nulls := ^valid[w]; nulls != 0; nulls &= nulls - 1 {
			if null := w<<6 + bits.TrailingZeros64(nulls); null >= start && null < len(values) {
				if null > start {
					low, high = simd.Bounds(values[start:null], low, high)
				}
				start = null + 1
			}
		}
	}
	return simd.Bounds(values[start:], low, high)
}
