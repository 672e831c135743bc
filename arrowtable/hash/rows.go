package hash

import (
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
)

// Rows hashes the first n rows of some flat columns. The result is good until the scratch is used again.
func Rows(s *Scratch, columns []*vector.Vector, n int) []uint64 {
	hashes := vector.Sized(&s.hashes, n)
	clear(hashes)
	for _, column := range columns {
		for i, word := range columnWords(s, column, n) {
			hashes[i] = Mix(hashes[i], word)
		}
	}
	return hashes
}

// columnWords returns a word for each row, which is the same for equal values.
func columnWords(s *Scratch, column *vector.Vector, n int) []uint64 {
	words := vector.Sized(&s.first, n)
	switch {
	case column.Layout().IsInteger():
		for i, x := range column.Ints(&s.ints)[:n] {
			words[i] = uint64(x)
		}
	case isPlainText(column):
		views := vector.Values[vector.View](column)[:n]
		if len(column.Bodies()) > 0 {
			s.warmText(column, views)
		}
		for i := range views {
			if view := &views[i]; view.IsInline() {
				words[i] = fold(view.Head, view.Tail)
			} else {
				words[i] = View(column, view)
			}
		}
	default:
		for i := range words {
			words[i] = Value(column, i)
		}
	}
	column.EachNull(n, func(row int) { words[row] = seed })
	return words
}

func isPlainText(v *vector.Vector) bool {
	return v.Layout() == types.LayoutView && v.Type.Collation == types.UTF8Binary
}

// warmText reads each long string in a loop so short that the processor waits for many cache misses at once.
func (s *Scratch) warmText(column *vector.Vector, views []vector.View) {
	sum, bodies := s.warmed, column.Bodies()
	for _, view := range views {
		if !view.IsInline() {
			text := bodies[uint32(view.Tail)][view.Tail>>32:]
			sum += text[0] + text[view.Len()-1]
		}
	}
	s.warmed = sum
}

// markDiffering sets flags[j] where row rows[j] of mine differs from row j of theirs. Both are flat.
func (s *Scratch) markDiffering(flags []bool, mine *vector.Vector, rows []int32, theirs *vector.Vector) {
	switch {
	case mine.MayHaveNulls() || theirs.MayHaveNulls() || !mine.Layout().IsInteger() && !isPlainText(mine):
		for j, row := range rows {
			flags[j] = flags[j] || vector.Compare(mine, int(row), theirs, j) != 0
		}
	case isPlainText(mine):
		xs, ys := vector.Values[vector.View](mine), vector.Values[vector.View](theirs)[:len(rows)]
		if len(theirs.Bodies()) > 0 {
			s.warmText(theirs, ys)
		}
		for j, row := range rows {
			if x, y := &xs[row], &ys[j]; x.Head != y.Head || x.IsInline() && x.Tail != y.Tail || !x.IsInline() && mine.TextOf(x) != theirs.TextOf(y) {
				flags[j] = true
			}
		}
	default:
		xs, ys := mine.Ints(&s.ints), theirs.Ints(&s.otherInts)[:len(rows)]
		for j, row := range rows {
			if xs[row] != ys[j] {
				flags[j] = true
			}
		}
	}
}
