package vector

import "math/bits"

const allValid = ^uint64(0)

// Words returns the length of a bitmap of n bits.
func Words(n int) int { return (n + 63) >> 6 }

// Bit reports whether bit i of a bitmap is set.
func Bit(bitmap []uint64, i int) bool { return bitmap[i>>6]>>(uint(i)&63)&1 != 0 }

// Validity returns Arrow's validity bitmap, or nil if no row is NULL. Bits past the end are arbitrary.
func (v *Vector) Validity() []uint64 {
	if v.form == Constant && v.valid != nil && v.valid[0]&1 != 0 {
		return nil
	}
	return v.valid
}

// MayHaveNulls is false if no row of a flat, constant or packed vector is NULL.
func (v *Vector) MayHaveNulls() bool { return v.Validity() != nil }

// IsNull reports whether row i of a flat, constant or packed vector is NULL.
func (v *Vector) IsNull(i int) bool { return v.valid != nil && !Bit(v.valid, i&v.mask) }

// SetNull makes row i NULL in a vector that uses its own memory.
func (v *Vector) SetNull(i int) { v.WritableValidity()[i>>6] &^= 1 << (uint(i) & 63) }

// SetValid undoes [Vector.SetNull].
func (v *Vector) SetValid(i int) {
	if v.valid != nil {
		v.valid[i>>6] |= 1 << (uint(i) & 63)
	}
}

// SetAllNull makes every row NULL.
func (v *Vector) SetAllNull() { clear(v.WritableValidity()) }

// SetAllValid makes no row of a flat vector NULL.
func (v *Vector) SetAllValid() { v.valid = nil }

// clearValidity makes the rows in [start, end) NULL.
func (v *Vector) clearValidity(start, end int) {
	for valid := v.WritableValidity(); start < end; {
		n := min(64-start&63, end-start)
		valid[start>>6] &^= allValid >> (64 - n) << (start & 63)
		start += n
	}
}

// WritableValidity returns the bitmap of a vector that uses its own memory, making one if it has none.
func (v *Vector) WritableValidity() []uint64 {
	if v.valid == nil {
		v.resizeValidity(0)
	}
	return v.valid
}

// resizeValidity fits the bitmap to the vector's length and marks the rows from keep on as valid.
func (v *Vector) resizeValidity(keep int) {
	words := Words(v.n)
	if words > len(v.own.valid) || v.own.valid == nil {
		grown := Alloc[uint64](max(words, 2*len(v.own.valid), 1))
		copy(grown, v.own.valid)
		v.own.valid = grown
	}
	v.valid = v.own.valid[:words]
	if keep >= v.n {
		return
	}
	v.valid[keep>>6] |= allValid << (uint(keep) & 63)
	for w := keep>>6 + 1; w < words; w++ {
		v.valid[w] = allValid
	}
}

// InheritNulls makes NULL each row of v that is NULL in src, a flat or constant vector.
func (v *Vector) InheritNulls(src *Vector) {
	theirs := src.Validity()
	switch {
	case theirs == nil:
	case src.form == Constant:
		v.SetAllNull()
	default:
		mine := v.WritableValidity()
		for w := range mine {
			mine[w] &= theirs[w]
		}
	}
}

// NullCount counts the NULLs among the stored rows of a flat, constant or packed vector.
func (v *Vector) NullCount() int {
	if v.valid == nil {
		return 0
	}
	nulls := 0
	for _, word := range v.valid[:v.n>>6] {
		nulls += bits.OnesCount64(^word)
	}
	if rest := uint(v.n) & 63; rest != 0 {
		nulls += bits.OnesCount64(^v.valid[v.n>>6] << (64 - rest))
	}
	return nulls
}

// gatherNulls sets the validity of v's rows from at on, which are valid so far, to that of the given rows of src.
func (v *Vector) gatherNulls(at int, src []uint64, rows []int32) {
	for len(rows) > 0 {
		n := min(64-at&63, len(rows))
		var nulls uint64
		for i, row := range rows[:n] {
			nulls |= ^src[row>>6] >> (row & 63) & 1 << (i & 63)
		}
		if nulls != 0 {
			v.WritableValidity()[at>>6] &^= nulls << (at & 63)
		}
		at, rows = at+n, rows[n:]
	}
}

// copyNulls is gatherNulls for consecutive rows.
func (v *Vector) copyNulls(at int, src []uint64, start, n int) {
	eachClearBit(src, start, start+n, func(i int) { v.SetNull(at + i - start) })
}

// EachNull visits the NULLs among the first n rows of a flat vector.
func (v *Vector) EachNull(n int, visit func(row int)) {
	if v.valid != nil {
		eachClearBit(v.valid, 0, n, visit)
	}
}

func eachClearBit(bitmap []uint64, start, end int, visit func(int)) {
	for w := start >> 6; w < Words(end); w++ {
		for zeros := ^bitmap[w]; zeros != 0; zeros &= zeros - 1 {
			if i := w<<6 + bits.TrailingZeros64(zeros); i >= start && i < end {
				visit(i)
			}
		}
	}
}
