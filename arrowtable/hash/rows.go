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
	words := vector.Sized(&s.words, n)
	switch {
	case column.Layout().IsInteger() || column.Layout() == types.LayoutBool:
		for i, x := range column.Ints(&s.ints)[:n] {
			words[i] = uint64(x)
		}
	case column.Layout() == types.LayoutFloat64:
		for i, x := range vector.Values[float64](column)[:n] {
			words[i] = floatKey(x)
		}
	case column.Layout() == types.LayoutInt128:
		for i, x := range vector.Values[types.Int128](column)[:n] {
			words[i] = fold(x.Lo, uint64(x.Hi))
		}
	case isPlainText(column):
		views := vector.Values[vector.View](column)[:n]
		column.WarmText(views)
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
