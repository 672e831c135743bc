package arrowtable

import (
	"math"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
)

const (
	// garbageAllowance is added to twice a page's size to give the size at which it is copied afresh.
	garbageAllowance = 64 << 10
	// searchedEntries is how much of a dictionary a point write reads before it adds an entry.
	searchedEntries = 256
)

// Page is one column of a row group.
type Page struct {
	// Values is in any form, and has at least as many rows as the group unless it is constant.
	// A write may change it in place, dictionary entries included. A packed base may lie below Min.
	Values *vector.Vector
	// Min and Max enclose every value that is not NULL, if the type has an integer layout. They need
	// not be tight. If there is no such value, Min may exceed Max.
	Min, Max int64

	epoch uint64
	limit int // of a writable page's memory: overwritten strings and elements stay behind in it
}

// newPage returns a page whose bounds enclose nothing.
func newPage(values *vector.Vector) *Page {
	return &Page{Values: values, Min: math.MaxInt64, Max: math.MinInt64}
}

// ConstantPage returns a page, for a group of any size, in which every row is the first row of src.
func ConstantPage(src *vector.Vector) *Page {
	page := newPage(vector.ScalarAt(src, 0))
	page.enclose(page.Values, 0)
	return page
}

// enclose widens the bounds to hold one value, of a vector that is no dictionary.
func (p *Page) enclose(src *vector.Vector, row int) {
	if src.Layout().IsInteger() && !src.IsNull(row) {
		x := src.Int(row)
		p.Min, p.Max = min(p.Min, x), max(p.Max, x)
	}
}

func (p *Page) bloated() bool {
	return p.Values.Layout() >= types.LayoutView && p.limit > 0 && p.Values.MemorySize() > p.limit
}

// takes reports whether the page's encoding has room for a value.
func (p *Page) takes(src *vector.Vector, row int) bool {
	switch v := p.Values; v.Form() {
	case vector.Constant:
		return false
	case vector.Packed:
		if src.IsNull(row) {
			return true
		}
		x := src.Int(row)
		return x >= v.Base() && uint64(x-v.Base()) < codeCount(v.Width())
	case vector.Dictionary:
		return uint64(v.Entries().Len()) < codeCount(v.Width()) && !p.bloated()
	}
	return !p.bloated()
}

// store writes a value that the page takes. It is never refused memory.
func (p *Page) store(place int, src *vector.Vector, row int) {
	v := p.Values
	if v.Layout().IsInteger() && !src.IsNull(row) {
		x := src.Int(row)
		p.Min, p.Max = min(p.Min, x), max(p.Max, x)
		v.SetValid(place)
		v.SetInt(place, x)
		return
	}
	vector.Exempt(func() {
		if v.Form() == vector.Dictionary {
			v.SetCode(place, entryFor(v.Entries(), src, row))
		} else {
			v.Set(place, src, row)
		}
	})
}

// entryFor returns the code of a string in a dictionary, which it may extend.
func entryFor(entries, src *vector.Vector, row int) uint32 {
	null, text := src.IsNull(row), src.Text(row)
	for code := range min(entries.Len(), searchedEntries) {
		if entries.IsNull(code) == null && (null || entries.Text(code) == text) {
			return uint32(code)
		}
	}
	entries.AppendRow(src, row)
	return uint32(entries.Len() - 1)
}

// flattened returns a flat copy of the first rows.
func (p *Page) flattened(rows int) *Page {
	return &Page{Values: vector.Clone(p.Values, vector.First(rows)), Min: p.Min, Max: p.Max}
}

// thawed returns a copy of the first rows that takes the given value, and has room for more like it.
func (p *Page) thawed(rows int, src *vector.Vector, row int) *Page {
	v := p.Values
	switch {
	case v.Form() == vector.Flat:
	case v.Layout().IsInteger():
		return p.repacked(rows, src, row)
	case v.Layout() == types.LayoutView && v.Form() == vector.Constant:
		return newPage(vector.NewDictionary(vector.Clone(v, vector.First(1)), 1, rows))
	case v.Form() == vector.Dictionary && v.Entries().Len() < GroupRows/2 && !p.bloated():
		entries := vector.Clone(v.Entries(), vector.First(v.Entries().Len()))
		values := vector.NewDictionary(entries, codeWidth(uint64(entries.Len()+entries.Len()/4)), rows)
		for place := range rows {
			values.SetCode(place, v.Code(place))
		}
		return newPage(values)
	}
	return p.flattened(rows)
}

// repacked centres the values in the range of their offsets, so that they can move either way. If the new
// value did not fit, at least half of that range is left free.
func (p *Page) repacked(rows int, src *vector.Vector, row int) *Page {
	page := &Page{Min: p.Min, Max: p.Max}
	page.enclose(src, row)
	low, high := page.Min, page.Max
	if low > high {
		low, high = 0, 0
	}
	if low < math.MinInt64/4 || high > math.MaxInt64/4 {
		return p.flattened(rows)
	}
	span := uint64(high - low)
	width := codeWidth(span)
	if !p.takes(src, row) {
		width = codeWidth(2 * span)
	}
	if width >= p.Values.Layout().Width() {
		return p.flattened(rows)
	}
	page.Values = vector.NewPacked(p.Values.Type, low-int64((codeCount(width)-1-span)/2), width, rows)
	batch := vector.New(p.Values.Type, 0)
	for start := 0; start < rows; start += vector.BatchRows {
		batch.Gather(p.Values, vector.Span(start, min(vector.BatchRows, rows-start)))
		pack(page.Values, start, batch)
	}
	return page
}
