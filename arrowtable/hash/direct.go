package hash

import (
	"math"

	"lakescript/arrowtable/simd"
	"lakescript/arrowtable/vector"
)

const (
	leastSpan     = 256
	cachedEntries = 1 << 18
	// sparseSpan is how far an array may grow although few of its entries are used.
	sparseSpan = 1 << 16
)

// covers reports whether the table is an array that holds a range.
func (t *Table) covers(low, high int64) bool {
	return len(t.direct) > 0 && low >= t.base && high <= t.base+int64(len(t.direct)-2)
}

// makeDirect puts the keys, which lie in a range, in an array for all of that.
func (t *Table) makeDirect(s *Scratch, low, high int64) {
	t.slots, t.direct, t.denseSpan = t.slots[:0], t.direct[:0], max(t.denseSpan, uint64(high-low))
	if !t.cover(low, high, 0) {
		t.makeSlots(s, t.Len())
		return
	}
	for number, x := range t.keys[0].Ints(&s.nested().ints) {
		if t.keys[0].IsNull(number) {
			t.nullEntry = int32(number + 1)
		} else {
			t.direct[x-t.base] = int32(number + 1)
		}
	}
}

func (t *Table) findDirect(ids []int32, values []int64, key *vector.Vector) {
	direct, base := t.direct, t.base
	if len(direct) == 0 {
		direct = []int32{0}
	}
	// The last entry is always empty, so that a value outside the range needs no branch.
	last := uint64(len(direct) - 1)
	for i, x := range values[:len(ids)] {
		ids[i] = direct[min(uint64(x-base), last)] - 1
	}
	key.EachNull(len(ids), func(i int) { ids[i] = t.nullEntry - 1 })
}

// insertDirect reports false if the values do not fit an array.
func (t *Table) insertDirect(s *Scratch, ids []int32, key *vector.Vector) bool {
	if low, high := key.Bounds(0); low <= high && !t.cover(low, high, 16) {
		return false
	}
	values := key.Ints(&s.ints)
	direct, base, nulls := t.direct, t.base, key.MayHaveNulls()
	if !nulls && (t.Len()*16 < t.inserted || len(direct) > cachedEntries && scattered(values)) {
		// Looking all up first is the whole work if no key is new, and otherwise overlaps the cache misses.
		t.findDirect(ids, values, key)
		if low, _ := simd.Bounds(ids, 0, 0); low >= 0 {
			return true
		}
	}
	// There is no branch on whether a key is new, which is hard to predict.
	before, count, added := int32(t.Len()), int32(t.Len()), vector.Sized(&s.Added, len(ids)+1)
	for i, x := range values[:len(ids)] {
		entry := &t.nullEntry
		if !nulls || !key.IsNull(i) {
			entry = &direct[x-base]
		}
		number := *entry
		isNew := int32(vector.BoolToInt(number == 0))
		added[count-before] = int32(i)
		count += isNew
		number |= count & -isNew
		*entry, ids[i] = number, number-1
	}
	s.Added = added[:count-before]
	return true
}

// scattered guesses whether values jump about rather than ascend.
func scattered(values []int64) bool { return uint64(values[len(values)-1]-values[0]) > cachedEntries/4 }

// cover widens the array to hold a range, if that is worth it. A first array gets a margin of one part
// in that many, unless that is 0, since a sample seldom shows the whole range.
func (t *Table) cover(low, high int64, margin uint64) bool {
	old, oldBase := t.direct, t.base
	if t.covers(low, high) {
		return true
	}
	if len(old) > 0 {
		low, high = min(low, oldBase), max(high, oldBase+int64(len(old)-2))
	}
	span, most := uint64(high-low), max(t.denseSpan, uint64(t.Len())*8)
	if span > most || low < math.MinInt64/2 || high > math.MaxInt64/2 {
		return false
	}
	if len(old) == 0 {
		if margin > 0 {
			margin = span / margin
		}
		t.direct, t.base = vector.Grown(old, int(span+2*margin)+2), low-int64(margin)
		return true
	}
	if span > max(sparseSpan, uint64(t.Len())*32) && span > uint64(len(old))+uint64(len(old))/4 {
		return false
	}
	// Leave as much room again on the side that grew, since keys often arrive in order.
	room := int64(min(span, most-span+span/4))
	if low < oldBase {
		low -= room / 2
	}
	if high >= oldBase+int64(len(old)-1) {
		high += room
	}
	t.direct, t.base = vector.Alloc[int32](int(high-low)+2), low
	copy(t.direct[oldBase-low:], old)
	return true
}
