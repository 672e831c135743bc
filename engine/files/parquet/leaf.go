package parquet

import (
	"bytes"
	"errors"
	"io"
	"slices"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/format"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
)

// leafReader reads one column of a row group, some rows at a time, whatever its pages' boundaries.
type leafReader struct {
	node    *node
	pages   *pq.FilePages
	entries *vector.Vector // the decoded dictionary, once a page has needed it

	page             pq.Page
	data             encoding.Values
	narrowed         []int32
	entryAt, valueAt int // the next of the page's levels and of its values

	// The rows read last. Values that are not NULL are in codes if they are all from the dictionary, else in values.
	defs, reps []byte
	codes      []int32
	values     *vector.Vector
	coded      *vector.Vector
	slots      []byte
}

func (l *leafReader) start(n *node, pages *pq.FilePages) {
	if l.node == nil || !l.node.typ.Equal(n.typ) {
		l.values, l.coded = vector.New(n.typ, 0), vector.New(n.typ, 0)
	}
	l.node, l.pages, l.entries = n, pages, nil
}

func (l *leafReader) close() {
	l.releasePage()
	if l.pages != nil {
		_ = l.pages.Close() // it only returns buffers to their pool
		l.pages = nil
	}
}

func (l *leafReader) releasePage() {
	if l.page != nil {
		pq.Release(l.page)
		l.page = nil
	}
}

// read takes the levels and the values of the next rows.
func (l *leafReader) read(rows int) error {
	l.defs, l.reps, l.codes = l.defs[:0], l.reps[:0], l.codes[:0]
	l.values.Reset(0)
	for repeats := l.node.row.rep > 0; rows > 0 || repeats; {
		if l.page == nil || l.entryAt == int(l.page.NumValues()) {
			if err := l.nextPage(); errors.Is(err, io.EOF) && rows == 0 {
				return nil
			} else if err != nil {
				return err
			}
			continue
		}
		entries := min(rows, int(l.page.NumValues())-l.entryAt)
		started := entries
		if repeats {
			reps := l.page.RepetitionLevels()[l.entryAt:]
			if entries, started = entriesOfRows(reps, rows); entries == 0 {
				return nil
			}
			l.reps = append(l.reps, reps[:entries]...)
		}
		l.take(entries)
		rows -= started
	}
	return nil
}

// entriesOfRows counts the entries before the one that would start one row too many, and the rows that they start.
func entriesOfRows(reps []byte, rows int) (entries, started int) {
	for i, rep := range reps {
		if rep == 0 {
			if started == rows {
				return i, started
			}
			started++
		}
	}
	return len(reps), started
}

func (l *leafReader) nextPage() error {
	l.releasePage()
	page, err := l.pages.ReadPage()
	if err != nil {
		return err
	}
	l.page, l.data, l.entryAt, l.valueAt = page, page.Data(), 0, 0
	if l.node.physical == format.Int32 && l.data.Kind() == encoding.Int64 { // through the wide footer
		wide := l.data.Int64()
		for i := range vector.Sized(&l.narrowed, len(wide)) {
			l.narrowed[i] = int32(wide[i])
		}
		l.data = encoding.Int32Values(l.narrowed)
	}
	return nil
}

func (l *leafReader) take(entries int) {
	n := entries
	if l.node.present > 0 {
		defs := l.page.DefinitionLevels()[l.entryAt:][:entries]
		l.defs, n = append(l.defs, defs...), bytes.Count(defs, []byte{l.node.present})
	}
	from := l.valueAt
	l.entryAt, l.valueAt = l.entryAt+entries, from+n
	switch dictionary := l.page.Dictionary(); {
	case n == 0:
	case dictionary != nil:
		l.loadDictionary(dictionary)
		l.codes = append(l.codes, l.data.Int32()[from:][:n]...)
	default:
		l.expandCodes()
		at := l.values.Len()
		l.values.Resize(at + n)
		l.node.decoder.fill(l.values, at, &l.data, from)
	}
}

// handsOnCodes is true for strings that are nested in nothing.
func (l *leafReader) handsOnCodes() bool {
	return l.node.isColumn && l.node.typ.Layout() == types.LayoutView
}

func (l *leafReader) loadDictionary(dictionary pq.Dictionary) {
	if l.entries != nil {
		return
	}
	data := dictionary.Page().Data()
	l.entries = vector.New(l.node.typ, dictionary.Len())
	l.node.decoder.fill(l.entries, 0, &data, 0)
	if l.handsOnCodes() && l.node.present > 0 {
		l.entries.AppendNulls(1)
	}
}

func (l *leafReader) expandCodes() {
	if len(l.codes) > 0 {
		l.values.Append(l.entries, vector.Pick(l.codes))
		l.codes = l.codes[:0]
	}
}

// vector returns what was read, with a row for each NULL too.
func (l *leafReader) vector() *vector.Vector {
	defs := l.defs
	if l.node.row.def > 0 {
		l.slots = slices.DeleteFunc(append(l.slots[:0], defs...), func(def byte) bool { return def < l.node.row.def })
		defs = l.slots
	}
	if l.handsOnCodes() && len(l.codes) > 0 && l.values.Len() == 0 {
		return l.dictionaryVector(defs)
	}
	l.expandCodes()
	v, present := l.values, l.values.Len()
	if present >= len(defs) {
		return v
	}
	v.Resize(len(defs))
	switch valid := v.WritableValidity(); v.Width() {
	case 1:
		spread(vector.Values[uint8](v), present, defs, l.node.present, 0, valid)
	case 2:
		spread(vector.Values[uint16](v), present, defs, l.node.present, 0, valid)
	case 4:
		spread(vector.Values[uint32](v), present, defs, l.node.present, 0, valid)
	case 8:
		spread(vector.Values[uint64](v), present, defs, l.node.present, 0, valid)
	default:
		spread(vector.Values[vector.View](v), present, defs, l.node.present, vector.View{}, valid)
	}
	return v
}

func (l *leafReader) dictionaryVector(defs []byte) *vector.Vector {
	l.coded.ResetDictionary(l.entries, 4, max(len(l.codes), len(defs)))
	codes, count := vector.Values[uint32](l.coded), uint32(l.entries.Len()-l.entries.NullCount())
	for i, code := range l.codes {
		if codes[i] = uint32(code); uint32(code) >= count {
			panic("a code is not in the dictionary")
		}
	}
	spread(codes, len(l.codes), defs, l.node.present, count, nil)
	return l.coded
}

// spread moves the first n values to the rows that have the level of a value, and marks the other rows as NULL.
func spread[T any](values []T, n int, defs []byte, present byte, null T, valid []uint64) {
	for row := len(defs) - 1; row >= n; row-- {
		if defs[row] == present {
			n--
			values[row] = values[n]
		} else if values[row] = null; valid != nil {
			valid[row>>6] &^= 1 << (row & 63)
		}
	}
}
