package hash

import (
	"math"

	"lakescript/arrowtable/simd"
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
)

// Table numbers distinct keys from 0, in the order that they first appear. NULLs are equal.
// Any number of goroutines may call [Table.Find] while none inserts.
//
// A key is packed into a few words ([keyLayout]). While a key of one integer stays in a range that is
// dense enough it indexes an array directly; otherwise the words go through open addressing.
type Table struct {
	layout    keyLayout
	count     int
	words     []uint64 // of each key, by number
	inserted  int      // rows
	nullEntry int32    // the number, plus 1, of the NULL of a key with one column, which has no words

	// Each slot has the top half of a key's hash above its number plus 1. The hash's top bits are
	// also the slot's position, so growing needs no key.
	slots []uint64
	shift uint

	direct    []int32 // number plus 1, by distance from base; in use while slots is empty
	base      int64
	denseSpan uint64 // the widest range worth an array
}

// Scratch is the working memory of one goroutine. Results point into it.
type Scratch struct {
	// Added lists the rows of the latest insert that got a new number, in order.
	Added []int32

	ids     []int32
	open    []int32
	probing []int32
	words   []uint64
	hashes  []uint64
	first   []uint64
	ints    []int64
	key     []byte
	flat    []*vector.Vector
	coded   codedKeys

	found       []*vector.Vector
	rows        []int32
	flags       []bool
	otherInts   []int64
	mostMatched bool
	warmed      byte // keeps reads that only warm the cache from being optimised away

	gathered []*vector.Vector
	number   [1]*vector.Vector
	digits   []digitScratch
	inner    *Scratch
}

const (
	absent        = -1
	pending       = 0
	leastSpan     = 256
	cachedEntries = 1 << 18
	// sparseSpan is how far an array may grow although few of its entries are used.
	sparseSpan = 1 << 16
)

// NewTable returns an empty table for keys of the given types.
func NewTable(keyTypes []types.Type) *Table {
	t := &Table{layout: newKeyLayout(keyTypes)}
	t.Reset(0)
	return t
}

// Reset forgets all keys. The number of rows that will be inserted, if known, says how sparse a range
// of integers is still worth an array.
func (t *Table) Reset(expectedRows int) {
	t.count, t.inserted, t.nullEntry, t.words = 0, 0, 0, t.words[:0]
	t.slots, t.direct = t.slots[:0], t.direct[:0]
	t.denseSpan = uint64(min(max(expectedRows*4, leastSpan), 1<<24))
	t.layout.reset()
	if !t.layout.integer {
		t.rehash(0)
	}
}

// Len returns the number of distinct keys.
func (t *Table) Len() int { return t.count }

// Reserve prepares for that many distinct keys. For a key of one integer, low and high enclose them.
func (t *Table) Reserve(keys int, low, high int64) {
	if len(t.slots) == 0 {
		t.denseSpan = max(t.denseSpan, uint64(min(keys*64, sparseSpan*4)))
		if t.denseSpan = max(t.denseSpan, uint64(keys)*8); low <= high && t.cover(low, high, 0) {
			return
		}
	}
	t.rehash(keys)
	t.layout.long.expected = keys
}

// covers reports whether the table is an array that holds a range.
func (t *Table) covers(low, high int64) bool {
	return len(t.direct) > 0 && low >= t.base && high <= t.base+int64(len(t.direct)-2)
}

// Insert returns the number of each row's key. Keys are in any form but packed.
func (t *Table) Insert(s *Scratch, keys []*vector.Vector, rows int) []int32 {
	return t.resolve(s, keys, rows, true)
}

// Find returns the number of each row's key, or -1.
func (t *Table) Find(s *Scratch, keys []*vector.Vector, rows int) []int32 {
	return t.resolve(s, keys, rows, false)
}

func (t *Table) resolve(s *Scratch, keys []*vector.Vector, rows int, insert bool) []int32 {
	if s.coded.combine(keys, rows) {
		return s.coded.resolve(s, keys, func(keys []*vector.Vector, rows int) []int32 { return t.resolveRows(s, keys, rows, insert) })
	}
	return t.resolveRows(s, s.flatten(keys, vector.First(rows)), rows, insert)
}

// flatten makes flat vectors of the chosen rows of each key.
func (s *Scratch) flatten(keys []*vector.Vector, rows vector.Selection) []*vector.Vector {
	return gatherInto(&s.flat, keys, rows)
}

// gather is flatten into other vectors, which can then be flattened in turn.
func (s *Scratch) gather(keys []*vector.Vector, rows vector.Selection) []*vector.Vector {
	return gatherInto(&s.gathered, keys, rows)
}

func gatherInto(buffer *[]*vector.Vector, keys []*vector.Vector, rows vector.Selection) []*vector.Vector {
	flat := vector.Sized(buffer, len(keys))
	for i, key := range keys {
		if flat[i] == nil || flat[i].Type != key.Type {
			flat[i] = vector.New(key.Type, 0)
		}
		flat[i].Gather(key, rows)
	}
	return flat
}

func (t *Table) resolveRows(s *Scratch, keys []*vector.Vector, rows int, insert bool) []int32 {
	ids := vector.Sized(&s.ids, rows)
	if s.Added = s.Added[:0]; rows == 0 {
		return ids
	}
	if insert {
		t.inserted += rows
	}
	if len(t.slots) == 0 {
		values := keys[0].Ints(&s.ints)
		if !insert {
			t.findDirect(ids, values, keys[0])
			return ids
		}
		if t.insertDirect(s, ids, values, keys[0]) {
			return ids
		}
	}
	clear(ids)
	t.layout.pack(s, keys, ids, insert)
	if insert {
		t.rehash(t.count + rows)
	}
	t.hashRows(s, rows)
	if insert {
		t.insertHashed(s, ids)
	} else {
		t.findHashed(s, ids)
	}
	return ids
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
	if key.MayHaveNulls() {
		for i := range ids {
			if key.IsNull(i) {
				ids[i] = t.nullEntry - 1
			}
		}
	}
}

// insertDirect reports false, having moved the keys to slots, if the values do not fit an array.
func (t *Table) insertDirect(s *Scratch, ids []int32, values []int64, key *vector.Vector) bool {
	if low, high := key.Bounds(0); low <= high && !t.cover(low, high, 16) {
		t.rehash(t.count + len(ids))
		return false
	}
	direct, base, nulls := t.direct, t.base, key.MayHaveNulls()
	if !nulls && (t.count*16 < t.inserted || len(direct) > cachedEntries && scattered(values)) {
		// Looking all up first is the whole work if no key is new, and otherwise overlaps the cache misses.
		t.findDirect(ids, values, key)
		if low, _ := simd.Bounds(ids, 0, 0); low >= 0 {
			return true
		}
	}
	// There is no branch on whether a key is new, which is hard to predict.
	before, count, added := int32(t.count), int32(t.count), vector.Sized(&s.Added, len(ids)+1)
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
	t.count, s.Added = int(count), added[:count-before]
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
	span, most := uint64(high-low), max(t.denseSpan, uint64(t.count)*8)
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
	if span > max(sparseSpan, uint64(t.count)*32) && span > uint64(len(old))+uint64(len(old))/4 {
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

func (t *Table) insertNull(s *Scratch, row int) int32 {
	if t.nullEntry == 0 {
		t.count++
		t.nullEntry = int32(t.count)
		s.Added = append(s.Added, int32(row))
	}
	return t.nullEntry - 1
}
