package hash

import (
	"math"
	"math/bits"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
)

// Groups numbers distinct keys like a [Table], and keeps them.
//
// A key of several columns is read as the digits of one integer for as long as that fits: an integer
// column counts from its least value, and any other is numbered by a table of its own. Such integers are
// often dense enough for an array. When a digit outgrows its range, all keys are inserted afresh.
type Groups struct {
	// Keys has a row for each group.
	Keys []*vector.Vector

	plain, compact *Table
	table          *Table // whichever of the two is in use
	digits         []digit
	span           uint64 // the product of the digits' sizes
	expected       int
}

// digit is one column of a compact key. In a column of integers, 0 stands for NULL.
type digit struct {
	low   int64
	size  uint64
	names *Table
}

const (
	compactFrom = 4096    // fewer rows do not repay learning the ranges
	mostNames   = 1 << 16 // more would miss the cache once for each column
	mostSpan    = 1 << 61
	// An array is used for keys that are this many times sparser than their range, or for any small range.
	sparsity, smallSpan = 16, 1 << 18
)

// NewGroups returns no groups yet, for keys of the given types.
func NewGroups(keyTypes []types.Type) *Groups {
	g := &Groups{plain: NewTable(keyTypes)}
	for _, t := range keyTypes {
		g.Keys = append(g.Keys, vector.New(t, 0))
	}
	g.table = g.plain
	return g
}

// Len returns the number of groups.
func (g *Groups) Len() int { return g.Keys[0].Len() }

// Reset forgets all groups. At most about that many rows will be inserted.
func (g *Groups) Reset(rows int) {
	g.table, g.expected, g.span, g.digits = g.plain, 0, 0, g.digits[:0]
	g.plain.Reset(min(rows, smallSpan/4))
	for _, key := range g.Keys {
		key.Reset(0)
		if len(g.Keys) > 1 && rows >= compactFrom {
			g.digits = append(g.digits, digit{})
			if !key.Layout().IsInteger() {
				g.digits[len(g.digits)-1].names = NewTable([]types.Type{key.Type})
			}
		}
	}
	if len(g.digits) > 0 {
		g.compact = NewTable([]types.Type{types.BigInt})
		g.table = g.compact
	}
}

// Expect makes room for that many groups in all. For a key of one integer, low and high may enclose all values.
func (g *Groups) Expect(s *Scratch, groups int, low, high int64) {
	g.expected = groups
	for _, key := range g.Keys {
		key.Reserve(groups)
	}
	if low, high = g.bounds(low, high); isDense(groups, low, high) && !g.table.covers(low, high) {
		g.refill(s, low, high)
	} else if len(g.table.slots) > 0 {
		g.table.rehash(groups)
	}
}

// WouldBeDense reports whether the keys would index an array after [Groups.Expect].
func (g *Groups) WouldBeDense(groups int, low, high int64) bool {
	low, high = g.bounds(low, high)
	return isDense(groups, low, high)
}

func isDense(groups int, low, high int64) bool {
	return low <= high && uint64(high-low) <= uint64(groups)*sparsity
}

// bounds encloses the integers that the table is given, or is empty if its keys are no integers.
func (g *Groups) bounds(low, high int64) (int64, int64) {
	switch {
	case g.table == g.compact:
		return 0, int64(g.span) - 1
	case !g.plain.layout.integer:
		return 1, 0
	case low > high:
		return g.Keys[0].Bounds(0)
	}
	return low, high
}

// ExpectScattered makes room in an empty table for keys that no array would suit, leaving it sparse
// enough that few collide.
func (g *Groups) ExpectScattered(groups int) { g.table.rehash(2 * groups) }

// refill inserts the keys into the emptied table, which gives each the number that it had.
func (g *Groups) refill(s *Scratch, low, high int64) {
	keys := max(g.expected, g.Len())
	g.table.Reset(max(keys*sparsity, smallSpan) / 4)
	g.table.Reserve(keys, low, high)
	scratch := s.nested()
	for start := 0; start < g.Len(); start += vector.BatchRows {
		rows := vector.Span(start, min(vector.BatchRows, g.Len()-start))
		g.number(scratch, scratch.gather(g.Keys, rows), rows.Len, true)
	}
}

// Insert returns the number of each row's group. Keys are in any form but packed.
func (g *Groups) Insert(s *Scratch, keys []*vector.Vector, rows int) []int32 {
	var ids []int32
	if s.coded.combine(keys, rows) {
		ids = s.coded.resolve(s, keys, func(keys []*vector.Vector, rows int) []int32 { return g.insert(s, keys, rows) })
	} else {
		ids = g.insert(s, keys, rows)
	}
	added := vector.Pick(s.Added)
	if added.Len == rows {
		added = vector.First(rows)
	}
	for k := 0; k < len(keys) && added.Len > 0; k++ {
		g.Keys[k].Borrow(keys[k], added)
	}
	return ids
}

func (g *Groups) insert(s *Scratch, keys []*vector.Vector, rows int) []int32 {
	if g.table == g.compact && g.widenDigits(s, keys, rows) {
		if g.span > mostSpan {
			g.table, g.compact, s.digits = g.plain, nil, nil
		}
		g.refill(s, 0, int64(min(g.span, mostSpan))-1)
	}
	return g.number(s, keys, rows, true)
}

// Find returns the number of the group of each of some rows, or -1.
func (g *Groups) Find(s *Scratch, keys []*vector.Vector, rows vector.Selection) []int32 {
	return g.number(s, s.gather(keys, rows), rows.Len, false)
}

func (g *Groups) number(s *Scratch, keys []*vector.Vector, rows int, insert bool) []int32 {
	if g.table == g.plain {
		return g.plain.resolveRows(s, s.flatten(keys, vector.First(rows)), rows, insert)
	}
	if s.number[0] == nil {
		s.number[0] = vector.New(types.BigInt, 0)
	}
	s.number[0].Reset(rows)
	numbers := vector.Values[int64](s.number[0])
	clear(numbers)
	for k := range g.digits {
		scratch := s.digit(k, len(keys))
		g.digits[k].addTo(numbers, scratch, keys[k:k+1])
		scratch.fresh = false
	}
	return g.compact.resolveRows(s, s.number[:], rows, insert)
}

// widenDigits reports whether a digit's range had to grow to take the rows.
func (g *Groups) widenDigits(s *Scratch, keys []*vector.Vector, rows int) (grew bool) {
	span := uint64(1)
	for k := range g.digits {
		d, scratch := &g.digits[k], s.digit(k, len(keys))
		grew = d.widen(scratch, keys[k:k+1], rows) || grew
		scratch.fresh = true
		if carry, product := bits.Mul64(span, d.size); carry == 0 {
			span = product
		} else {
			span = math.MaxUint64
		}
	}
	g.span = span
	return grew
}

// digitScratch holds one column's values or names. If fresh, they are those of the rows being inserted.
type digitScratch struct {
	Scratch
	named []int32
	fresh bool
}

func (d *digit) widen(s *digitScratch, key []*vector.Vector, rows int) bool {
	if d.names != nil {
		s.named = d.names.Insert(&s.Scratch, key, rows)
		needed := uint64(d.names.Len())
		if needed <= d.size {
			return false
		}
		if d.size = max(needed+needed/4, 2*d.size); needed > mostNames {
			d.size = math.MaxUint64
		}
		return true
	}
	low, high := s.flatten(key, vector.First(rows))[0].Bounds(0)
	top := d.low + int64(d.size) - 2
	switch {
	case d.size == 0 && low > high:
		d.size = 1
	case low > high || d.size > 1 && low >= d.low && high <= top:
		return false
	case low < -mostSpan/4 || high > mostSpan/4:
		d.size = math.MaxUint64
	case d.size <= 1: // a sample seldom shows the whole range
		margin := (high - low) / 32
		d.low, d.size = low-margin, uint64(high-low+2*margin)+2
	default:
		if low = min(low, d.low); low < d.low {
			low -= int64(d.size / 2)
		}
		if high = max(high, top); high > top {
			high += int64(d.size)
		}
		d.low, d.size = low, uint64(high-low)+2
	}
	return true
}

// addTo appends the digit to each number. A value outside its range makes the number negative for good.
func (d *digit) addTo(numbers []int64, s *digitScratch, key []*vector.Vector) {
	size, fresh := int64(d.size), s.fresh
	if d.names != nil {
		if !fresh {
			s.named = d.names.Find(&s.Scratch, key, len(numbers))
		}
		for i, name := range s.named[:len(numbers)] {
			numbers[i] = (numbers[i]*size + int64(name)) | (numbers[i]|int64(name))>>63
		}
		return
	}
	if !fresh {
		s.flatten(key, vector.First(len(numbers)))
	}
	values, low := s.flat[0], d.low
	if fresh && !values.MayHaveNulls() {
		for i, x := range values.Ints(&s.ints)[:len(numbers)] {
			numbers[i] = numbers[i]*size + x - low + 1
		}
		return
	}
	for i, x := range values.Ints(&s.ints)[:len(numbers)] {
		switch {
		case values.IsNull(i):
			numbers[i] = max(numbers[i]*size, -1)
		case uint64(x-low) < uint64(size-1):
			numbers[i] = (numbers[i]*size + x - low + 1) | numbers[i]>>63
		default:
			numbers[i] = -1
		}
	}
}

func (s *Scratch) digit(k, of int) *digitScratch {
	if len(s.digits) != of {
		s.digits = make([]digitScratch, of)
	}
	return &s.digits[k]
}

// nested returns the scratch for work that interrupts this one's.
func (s *Scratch) nested() *Scratch {
	if s.inner == nil {
		s.inner = &Scratch{}
	}
	return s.inner
}
