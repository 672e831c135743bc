package hash

import (
	"math"
	"math/bits"

	"github.com/zeebo/xxh3"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
)

// isNull marks a row whose key has no words because of a NULL.
const isNull = -2

// keyLayout packs a key into words that are equal exactly if the keys are. Narrow columns share a word.
// A short string is its view; a long one, or a nested value, is replaced by a number.
type keyLayout struct {
	fields  []keyField
	width   int
	integer bool // one column with an integer layout
	long    interner
}

type keyField struct {
	value, null bitRange // null is unused unless there are several columns
}

type bitRange struct {
	word        int
	shift, bits uint
}

func newKeyLayout(keyTypes []types.Type) keyLayout {
	l := keyLayout{fields: make([]keyField, len(keyTypes))}
	l.integer = len(keyTypes) == 1 && keyTypes[0].Layout().IsInteger()
	var used []uint
	reserve := func(size uint) bitRange {
		for word := range used {
			if used[word]+size <= 64 {
				used[word] += size
				return bitRange{word, used[word] - size, size}
			}
		}
		used = append(used, min(size, 64))
		if size > 64 {
			used = append(used, 64)
			return bitRange{len(used) - 2, 0, size}
		}
		return bitRange{len(used) - 1, 0, size}
	}
	for i, t := range keyTypes {
		size := uint(t.Layout().Width()) * 8
		if t.IsNested() || l.integer {
			size = 64
		}
		l.fields[i].value = reserve(size)
	}
	if len(keyTypes) > 1 {
		for i := range l.fields {
			l.fields[i].null = reserve(1)
		}
	}
	l.width = len(used)
	return l
}

func (l *keyLayout) reset() { l.long.reset() }

// pack fills s.words from flat keys. In ids it marks the rows that have a NULL which makes no words.
func (l *keyLayout) pack(s *Scratch, keys []*vector.Vector, ids []int32, insert bool) {
	words := vector.Sized(&s.words, len(ids)*l.width)
	clear(words)
	for k, key := range keys {
		field := l.fields[k]
		l.packValues(s, words[field.value.word:], field.value, key, insert)
		if key.MayHaveNulls() {
			l.packNulls(words, field, key, ids)
		}
	}
}

func (l *keyLayout) packValues(s *Scratch, words []uint64, at bitRange, key *vector.Vector, insert bool) {
	width := l.width
	switch key.Layout() {
	case types.LayoutFloat32:
		for i, x := range vector.Values[float32](key) {
			words[i*width] |= uint64(math.Float32bits(float32(math.Float64frombits(floatKey(float64(x)))))) << at.shift
		}
	case types.LayoutFloat64:
		for i, x := range vector.Values[float64](key) {
			words[i*width] = floatKey(x)
		}
	case types.LayoutInt128, types.LayoutCalendar:
		for i, x := range vector.Values[vector.View](key) {
			words[i*width], words[i*width+1] = x.Head, x.Tail
		}
	case types.LayoutView:
		l.packTexts(s, words, key, insert)
	case types.LayoutList, types.LayoutStruct:
		for i := range key.Len() {
			s.key = AppendKey(s.key[:0], key, i)
			words[i*width] = l.long.number(vector.AsText(s.key), insert)
		}
	default:
		mask, shift := ^uint64(0)>>(64-at.bits), at.shift&63
		for i, x := range key.Ints(&s.ints) {
			words[i*width] |= uint64(x) & mask << shift
		}
	}
}

func (l *keyLayout) packTexts(s *Scratch, words []uint64, key *vector.Vector, insert bool) {
	views, width, collation := vector.Values[vector.View](key), l.width, key.Type.Collation
	if len(key.Bodies()) > 0 {
		s.warmText(key, views)
	}
	if len(l.long.slots) >= uncachedSlots && collation == types.UTF8Binary {
		l.long.warm(s, key)
	}
	// Rows that came through a join or a dictionary repeat their very views, which saves hashing the text.
	var recent [64]struct{ view, packed vector.View }
	for i, view := range views {
		if !view.IsInline() || collation != types.UTF8Binary {
			known := &recent[view.Tail*multiplier>>58]
			if known.view != view {
				known.view, known.packed = view, l.packText(vector.CollationKey(collation, key.TextOf(&views[i])), insert)
			}
			view = known.packed
		}
		words[i*width], words[i*width+1] = view.Head, view.Tail
	}
}

func (l *keyLayout) packText(text string, insert bool) vector.View {
	if len(text) <= vector.MaxInline {
		return vector.InlineView(text)
	}
	return vector.View{Head: uint64(len(text)), Tail: l.long.number(text, insert)}
}

func (l *keyLayout) packNulls(words []uint64, field keyField, key *vector.Vector, ids []int32) {
	for i := range ids {
		switch {
		case !key.IsNull(i):
		case field.null.bits == 0:
			ids[i] = isNull
		default:
			row := words[i*l.width:]
			row[field.value.word] &^= ^uint64(0) >> (64 - min(field.value.bits, 64)) << field.value.shift
			if field.value.bits > 64 {
				row[field.value.word+1] = 0
			}
			row[field.null.word] |= 1 << field.null.shift
		}
	}
}

// interner numbers long strings from 1.
type interner struct {
	slots    []uint64 // as in Table
	texts    *vector.Vector
	expected int // a guess of how many there will be
}

// uncachedSlots is the size from which each lookup misses the cache three times: slot, view and text.
const uncachedSlots = 1 << 16

// warm reads what looking up the long strings will, in loops whose cache misses overlap.
func (n *interner) warm(s *Scratch, key *vector.Vector) {
	views, found, count := vector.Values[vector.View](key), vector.Sized(&s.first, key.Len()), 0
	for i := range views {
		if !views[i].IsInline() {
			found[count] = xxh3.HashString(key.TextOf(&views[i]))
			count++
		}
	}
	known := 0
	for _, hash := range found[:count] {
		slot := n.slots[n.home(hash)]
		found[known] = uint64(uint32(slot))
		known += vector.BoolToInt((slot^hash)&tagBits == 0 && slot != 0)
	}
	for i, number := range found[:known] {
		found[i] = uint64(n.texts.Text(int(number) - 1)[0])
	}
}

func (n *interner) reset() {
	if n.expected = 0; n.texts != nil {
		n.slots = vector.Grown(n.slots[:0], 1<<bits.Len(uint(2*n.texts.Len()+8))) // the next use is probably alike
		n.texts.Reset(0)
	}
}

// number returns 0 for a text that is unknown and is not to be inserted.
func (n *interner) number(text string, insert bool) uint64 {
	if n.texts == nil {
		if !insert {
			return 0
		}
		n.texts, n.slots = vector.New(types.Binary, 0), make([]uint64, 16)
	}
	hash := xxh3.HashString(text)
	at := n.home(hash)
	for ; n.slots[at] != 0; at = (at + 1) & (len(n.slots) - 1) {
		if slot := n.slots[at]; (slot^hash)&tagBits == 0 && n.texts.Text(int(uint32(slot))-1) == text {
			return uint64(uint32(slot))
		}
	}
	if !insert {
		return 0
	}
	n.texts.AppendText(text)
	number := uint64(n.texts.Len())
	n.slots[at] = hash&tagBits | number
	if 2*n.texts.Len() > len(n.slots) {
		old := n.slots
		size := 2 * len(old)
		if len(old) >= uncachedSlots/4 { // so many differ that the rest probably do too
			size = max(size, 1<<bits.Len(uint(2*n.expected)))
			n.texts.Reserve(n.expected)
		}
		n.slots = vector.Alloc[uint64](size)
		respread(n.slots, old)
	}
	return number
}

func (n *interner) home(hash uint64) int { return int(hash >> shiftFor(n.slots)) }

// shiftFor returns the shift that turns a hash into a position among the slots.
func shiftFor(slots []uint64) uint { return uint(bits.LeadingZeros64(uint64(len(slots)))+1) & 63 }

// respread moves the filled slots of a table, which it ruins, to a larger one.
func respread(slots, old []uint64) {
	// Packing the filled ones first, without a branch, saves a misprediction for every other slot.
	filled := 0
	for _, slot := range old {
		old[filled] = slot
		filled += vector.BoolToInt(slot != 0)
	}
	for _, slot := range old[:filled] {
		place(slots, slot)
	}
}

func place(slots []uint64, slot uint64) {
	at := slot >> shiftFor(slots)
	for slots[at] != 0 {
		at = (at + 1) & uint64(len(slots)-1)
	}
	slots[at] = slot
}

// codedKeys resolves keys that are all small dictionaries or constants: each combination of codes in
// a batch is looked up once.
type codedKeys struct {
	combined []int32 // for each row; in the end, its key's number
	ids      []int32 // for each combination
	firsts   []int32 // the first row of each combination that occurs
	size     int
}

// combine reports whether the keys are of that kind, and if so numbers each row's combination.
func (c *codedKeys) combine(keys []*vector.Vector, rows int) bool {
	c.size = 1
	for _, key := range keys {
		if key.Form() == vector.Dictionary {
			c.size *= key.Entries().Len()
		}
		if key.Form() == vector.Flat || c.size > rows/2 {
			return false
		}
	}
	combined := vector.Sized(&c.combined, rows)
	clear(combined)
	for _, key := range keys {
		if key.Form() == vector.Dictionary {
			entries := int32(key.Entries().Len())
			for i, code := range vector.Values[int32](key)[:len(combined)] {
				combined[i] = combined[i]*entries + code
			}
		}
	}
	return true
}

func (c *codedKeys) resolve(s *Scratch, keys []*vector.Vector, resolveFlat func([]*vector.Vector, int) []int32) []int32 {
	seen, firsts, combined := vector.Sized(&c.ids, c.size), c.firsts[:0], c.combined
	clear(seen)
	for i, combination := range combined {
		if seen[combination] == 0 {
			if seen[combination], firsts = 1, append(firsts, int32(i)); len(firsts) == len(seen) {
				break
			}
		}
	}
	c.firsts = firsts
	for i, id := range resolveFlat(s.gather(keys, vector.Pick(firsts)), len(firsts)) {
		seen[combined[firsts[i]]] = id
	}
	for i, added := range s.Added {
		s.Added[i] = firsts[added]
	}
	for i, combination := range combined {
		combined[i] = seen[combination]
	}
	return combined
}
