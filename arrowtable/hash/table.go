package hash

import (
	"math"
	"math/bits"
	"slices"

	"lakescript/arrowtable/simd"
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
)

// Table numbers distinct keys from 0, in the order that they first appear. It serves grouping,
// joins and IN alike. Any number of goroutines may call [Table.Find] while none inserts.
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

// NewTable returns an empty table for keys of the given types. Unless nullsEqual, a key with a NULL
// gets no number and matches nothing.
func NewTable(keyTypes []types.Type, nullsEqual bool) *Table {
	t := &Table{layout: newKeyLayout(keyTypes, nullsEqual)}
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

// Reserve prepares for that many distinct keys. For a key of one integer, low and high enclose them,
// and lookups says how many rows will be looked up, which justifies a sparser array.
func (t *Table) Reserve(keys int, low, high int64, lookups int) {
	if len(t.slots) == 0 {
		t.denseSpan = max(t.denseSpan, uint64(min(lookups, keys*256, 1<<24)), uint64(min(keys*64, sparseSpan*4)))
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

// Insert returns the number of each row's key, or -1 for one that cannot match. Keys are in any form but packed.
func (t *Table) Insert(s *Scratch, keys []*vector.Vector, rows int) []int32 {
	return t.resolve(s, keys, rows, true)
}

// Find returns the number of each row's key, or -1.
func (t *Table) Find(s *Scratch, keys []*vector.Vector, rows int) []int32 {
	return t.resolve(s, keys, rows, false)
}

// InsertRows is [Table.Insert] for some rows of longer keys.
func (t *Table) InsertRows(s *Scratch, keys []*vector.Vector, rows vector.Selection) []int32 {
	return t.resolveRows(s, s.flatten(keys, rows), rows.Len, true)
}

// NullsEqual reports whether a NULL is a value like any other.
func (t *Table) NullsEqual() bool { return t.layout.nullsEqual }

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
	t.locate(s, rows)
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
		} else if !t.layout.nullsEqual {
			ids[i] = absent
			continue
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
	if t.nullEntry == 0 && t.layout.nullsEqual {
		t.count++
		t.nullEntry = int32(t.count)
		s.Added = append(s.Added, int32(row))
	}
	return t.nullEntry - 1
}

// rehash makes room for that many keys, with which the slots are at most five eighths full.
func (t *Table) rehash(keys int) {
	if words := keys * t.layout.width; words > len(t.words) {
		t.words = vector.Grown(t.words, words)
	}
	if keys*8 <= len(t.slots)*5 && len(t.slots) > 0 {
		return
	}
	size := 1 << bits.Len(uint(max(keys*8/5, 15)))
	old := t.slots
	if len(old) == 0 {
		t.slots = vector.Grown(old, size)
	} else {
		t.slots = vector.Alloc[uint64](size)
	}
	t.shift = shiftFor(t.slots)
	respread(t.slots, old)
	for offset, entry := range t.direct {
		if entry != 0 {
			word := uint64(t.base + int64(offset))
			t.words[entry-1] = word
			place(t.slots, Mix(0, word)&tagBits|uint64(entry))
		}
	}
	t.direct = t.direct[:0]
}

const tagBits = 0xFFFFFFFF_00000000

// locate hashes the rows and reads the first slot of each. The loop has no branch, so that the
// processor overlaps its cache misses.
func (t *Table) locate(s *Scratch, rows int) {
	hashes, first, words := vector.Sized(&s.hashes, rows), vector.Sized(&s.first, rows), s.words
	switch width := t.layout.width; width {
	case 1:
		for i, word := range words[:len(hashes)] {
			hashes[i] = Mix(0, word)
		}
	case 2:
		for i := range hashes {
			hashes[i] = Mix(words[2*i]*multiplier, words[2*i+1])
		}
	default:
		for i := range hashes {
			var hash uint64
			for _, word := range words[i*width:][:width] {
				hash = Mix(hash, word)
			}
			hashes[i] = hash
		}
	}
	slots, shift := t.slots, t.shift&63
	first = first[:len(hashes)]
	for i, hash := range hashes {
		first[i] = slots[hash>>shift]
	}
}

// probe returns the slot that holds a row's key, or else the empty one where it belongs.
func (t *Table) probe(hash uint64, key []uint64) *uint64 {
	slots := t.slots
next:
	for at := hash >> (t.shift & 63); ; at = (at + 1) & uint64(len(slots)-1) {
		slot := &slots[at]
		if *slot == 0 {
			return slot
		}
		if (*slot^hash)&tagBits != 0 {
			continue
		}
		for w, word := range t.words[(int(uint32(*slot))-1)*len(key):][:len(key)] {
			if word != key[w] {
				continue next
			}
		}
		return slot
	}
}

func (t *Table) insertHashed(s *Scratch, ids []int32) {
	width := t.layout.width
	rows := vector.First(len(ids)).List(&s.open)
	if t.count*2 < t.inserted && !slices.Contains(ids, isNull) {
		// Most keys are known, and finding those overlaps its cache misses.
		t.findHashed(s, ids)
		n := 0
		for i, id := range ids {
			rows[n] = int32(i)
			n += vector.BoolToInt(id < 0)
		}
		rows = rows[:n]
	}
	for _, row := range rows {
		i, hash := int(row), s.hashes[row]
		if ids[i] == isNull {
			ids[i] = t.insertNull(s, i)
			continue
		}
		key := s.words[i*width:][:width]
		slot := t.probe(hash, key)
		if *slot == 0 {
			if t.words[t.count*width] = key[0]; width > 1 { // a call of copy costs more than one word
				copy(t.words[t.count*width:], key)
			}
			t.count++
			*slot = hash&tagBits | uint64(t.count)
			s.Added = append(s.Added, int32(i))
		}
		ids[i] = int32(uint32(*slot)) - 1
	}
}

// findHashed first finds a slot with each row's tag, and then compares the keys in a loop of its own,
// whose cache misses overlap too.
func (t *Table) findHashed(s *Scratch, ids []int32) {
	slots, shift, mask := t.slots, t.shift&63, uint64(len(t.slots)-1)
	candidates, open := vector.Sized(&s.Added, len(ids)+1), vector.Sized(&s.probing, len(ids)+1)
	hashes, n, unsettled := s.hashes[:len(ids)], 0, 0
	// Each round looks at one slot for every unsettled row, with no branch on what it holds.
	for i, slot := range s.first[:len(ids)] {
		if ids[i] != pending {
			ids[i] = t.nullEntry - 1
			continue
		}
		filled, tagged := vector.BoolToInt(slot != 0), vector.BoolToInt((slot^hashes[i])&tagBits == 0)
		ids[i], candidates[n], open[unsettled] = int32(uint32(slot))-1, int32(i), int32(i)
		n, unsettled = n+filled&tagged, unsettled+filled&^tagged
	}
	for step := uint64(1); unsettled > 0; step++ {
		rows := open[:unsettled]
		unsettled = 0
		for _, i := range rows {
			slot := slots[(hashes[i]>>shift+step)&mask]
			filled, tagged := vector.BoolToInt(slot != 0), vector.BoolToInt((slot^hashes[i])&tagBits == 0)
			ids[i], candidates[n], open[unsettled] = int32(uint32(slot))-1, i, i
			n, unsettled = n+filled&tagged, unsettled+filled&^tagged
		}
	}
	width, words, stored := t.layout.width, s.words, t.words
	for _, i := range candidates[:n] {
		key, theirs := words[int(i)*width:][:width], stored[int(ids[i])*width:][:width]
		var differs uint64
		for w, word := range key {
			differs |= word ^ theirs[w]
		}
		if differs != 0 {
			ids[i] = int32(uint32(*t.probe(s.hashes[i], key))) - 1
		}
	}
	s.Added = s.Added[:0]
}
