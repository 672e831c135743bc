package vector

import (
	"slices"
	"unsafe"

	"lakescript/arrowtable/types"
)

// Perpetuate promises that the strings which v has stored, and will store, are never overwritten, so that
// other vectors can borrow them. The vector must use its own memory. A reset then leaves it to them.
func (v *Vector) Perpetuate() {
	v = v.stored()
	v.own.perpetual, v.transient = true, false
}

// Borrow is [Vector.Append] without copying strings that are perpetual. The vector then keeps all strings
// of src alive, so it should not outlast a statement.
func (v *Vector) Borrow(src *Vector, rows Selection) {
	const fewBodies = 16 // listing more than that for each row costs as much as copying its string
	bodies := src.stored().bodies
	if v.layout != types.LayoutView || len(bodies) == 0 || src.stored().transient || len(bodies) > fewBodies+rows.Len/4 {
		v.Append(src, rows)
		return
	}
	at, firstBody := v.appendShallow(src, rows), uint64(v.listBodies(bodies))
	if views := Values[View](v)[at:]; firstBody > 0 {
		for i := range views {
			views[i].Tail += firstBody & -uint64(BoolToInt(!views[i].IsInline()))
		}
	}
}

// listBodies adds another vector's bodies to v's, unless they were the last to be added, and returns where they start.
func (v *Vector) listBodies(bodies [][]byte) int {
	same := func(a, b []byte) bool { return unsafe.SliceData(a) == unsafe.SliceData(b) }
	if at := len(v.bodies) - len(bodies); at >= 0 && slices.EqualFunc(v.bodies[at:], bodies, same) {
		return at
	}
	v.bodies = append(v.bodies, bodies...)
	return len(v.bodies) - len(bodies)
}

// WarmText reads the long strings of some of v's views, in a loop so short that the processor waits for many cache
// misses at once. The result only keeps the reads from being optimised away.
//
//go:noinline
func (v *Vector) WarmText(views []View) (sum byte) {
	for i := 0; i < len(views) && len(v.bodies) > 0; i++ {
		if view := views[i]; !view.IsInline() {
			text := v.bodies[uint32(view.Tail)][view.Tail>>32:]
			sum += text[0] + text[view.Len()-1]
		}
	}
	return sum
}
