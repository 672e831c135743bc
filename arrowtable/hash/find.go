package hash

import "lakescript/arrowtable/vector"

// Find returns, for each row of some keys in any form but packed, a row of the index that has that key, or -1.
func (x *Index) Find(s *Scratch, keys []*vector.Vector, rows int) []int32 {
	if s.Added = s.Added[:0]; s.coded.combine(keys, rows) {
		return s.coded.resolve(s, keys, func(keys []*vector.Vector, rows int) []int32 { return x.findFlat(s, keys, rows) })
	}
	return x.findFlat(s, s.flatten(keys, vector.First(rows)), rows)
}

func (x *Index) findFlat(s *Scratch, keys []*vector.Vector, rows int) []int32 {
	found, direct := vector.Sized(&s.ids, rows), x.direct
	switch {
	case len(x.slots) > 0:
		tags := x.tags(s, keys, rows)
		for _, i := range x.mistaken(s, keys, x.findTags(s, tags, found), found) {
			found[i] = x.claim(tags[i], absent, keys, int(i))
		}
	case len(keys) > 1:
		for i, number := range x.numbers(s, keys, rows) {
			found[i] = direct[number] - 1
		}
	default: // the most common join of all, which gets by with one pass
		low, size := x.ranges[0].low, x.ranges[0].size
		for i, value := range keys[0].Ints(&s.ints)[:rows] {
			found[i] = direct[min(uint64(value-low), size)] - 1
		}
		keys[0].EachNull(rows, func(i int) { found[i] = direct[size+1] - 1 })
	}
	return found
}

// findTags sets the row under each tag, and lists the tags that have one.
func (x *Index) findTags(s *Scratch, tags []uint64, found []int32) []int32 {
	slots, open := x.slots, x.screened(s, tags, found)
	matched, n := vector.Sized(&s.open, len(tags)+1), 0
	// Each round looks at one slot for every unsettled tag, with no branch on what it holds, so that the cache misses overlap.
	for step := uint64(0); len(open) > 0; step++ {
		seen, unsettled := vector.Sized(&s.first, len(open)), 0
		for j, i := range open {
			at := x.home(tags[i]) + step
			if at >= uint64(len(slots)) {
				at -= uint64(len(slots))
			}
			seen[j] = slots[at]
		}
		for j, i := range open {
			filled, tagged := vector.BoolToInt(seen[j] != 0), vector.BoolToInt(seen[j]>>32 == tags[i])
			found[i], matched[n], open[unsettled] = int32(uint32(seen[j]))-1, i, i
			n, unsettled = n+filled&tagged, unsettled+filled&^tagged
		}
		open = open[:unsettled]
	}
	s.mostMatched = n > len(tags)*3/4
	return matched[:n]
}

// screened settles the tags that the index cannot have, unless the last batch had few such, and lists the rest.
func (x *Index) screened(s *Scratch, tags []uint64, found []int32) []int32 {
	if len(x.present) == 0 || s.mostMatched {
		return vector.First(len(tags)).List(&s.probing)
	}
	open, n := vector.Sized(&s.probing, len(tags)), 0
	for i, tag := range tags {
		bit := x.presentBit(tag)
		found[i], open[n] = absent, int32(i)
		n += int(x.present[bit/64] >> (bit & 63) & 1)
	}
	return open[:n]
}

// mistaken returns those of the matched rows of some keys that share only a tag with the row that was found for them.
func (x *Index) mistaken(s *Scratch, keys []*vector.Vector, matched, found []int32) []int32 {
	if len(x.ranges) > 0 || len(matched) == 0 {
		return nil
	}
	differs := vector.Sized(&s.flags, len(matched))
	clear(differs)
	for k, theirs := range gatherInto(&s.found, x.keys, vector.Pick(found).Compose(vector.Pick(matched), &s.rows)) {
		s.markDiffering(differs, keys[k], matched, theirs)
	}
	mistaken := matched[:0]
	for j, i := range matched {
		if differs[j] {
			mistaken = append(mistaken, i)
		}
	}
	return mistaken
}
