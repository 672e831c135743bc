package hash

import (
	"math/bits"
	"slices"

	"lakescript/arrowtable/vector"
)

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

func (t *Table) hashRows(s *Scratch, rows int) {
	hashes, words := vector.Sized(&s.hashes, rows), s.words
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
}

// warm reads each row's first slot in a loop without a branch, so that the cache misses overlap.
func (t *Table) warm(s *Scratch) {
	slots, shift, first := t.slots, t.shift&63, vector.Sized(&s.first, len(s.hashes))
	for i, hash := range s.hashes {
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
	} else {
		t.warm(s)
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
	candidates, n := vector.Sized(&s.Added, len(ids)+1), 0
	open, hashes := t.settleNulls(s, ids), s.hashes
	// Each round looks at one slot for every unsettled row, with no branch on what it holds.
	for step := uint64(0); len(open) > 0; step++ {
		found, unsettled := vector.Sized(&s.first, len(open)), 0
		for j, i := range open {
			found[j] = slots[(hashes[i]>>shift+step)&mask]
		}
		for j, i := range open {
			filled, tagged := vector.BoolToInt(found[j] != 0), vector.BoolToInt((found[j]^hashes[i])&tagBits == 0)
			ids[i], candidates[n], open[unsettled] = int32(uint32(found[j]))-1, i, i
			n, unsettled = n+filled&tagged, unsettled+filled&^tagged
		}
		open = open[:unsettled]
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

// settleNulls numbers the rows that have no words, and lists the rest.
func (t *Table) settleNulls(s *Scratch, ids []int32) []int32 {
	open, n := vector.Sized(&s.probing, len(ids)), 0
	for i, id := range ids {
		ids[i], open[n] = t.nullEntry-1, int32(i)
		n += vector.BoolToInt(id == pending)
	}
	return open[:n]
}
