package csv

import (
	"errors"
	"slices"
	"strings"

	"lakescript/engine/files/input"
)

const (
	headBytes   = 64 << 10
	headRecords = 200
	titleRows   = 20 // at most
)

// file is a text, and the table in it.
type file struct {
	*input.Text
	dialect     dialect
	header      record   // or the first record of data, if there is no header
	bareTitle   *record  // one cell just above the header, which may be the header of a single column
	sample      []record // the first records of data
	start       int64    // of the data
	width       int      // cells in a record
	recordBytes float64  // on average
	columns     []int    // for each cell, the column that it belongs to, or -1
}

// record is one of the first in a file.
type record struct {
	start, end int64
	cells      []string
	filled     int // cells up to the last that is not blank
}

// survey finds the dialect and the header of a text.
func (c *config) survey(text *input.Text) (*file, error) {
	f := &file{Text: text, dialect: c.dialect}
	start, err := f.afterLines(c.skipRows)
	if err != nil {
		return nil, err
	}
	var records []record
	if f.dialect.delimiter == "" {
		records, err = f.findDelimiter(start)
	} else {
		records, err = f.head(f.dialect, start)
	}
	if err != nil {
		return nil, err
	}
	if c.asSaved && c.skipRows == 0 {
		title := titleLength(records)
		if title == 1 && len(records[0].cells) == 1 && records[0].filled == 1 {
			f.bareTitle = &records[0]
		}
		records = slices.Clone(records[title:])
	}
	records = slices.DeleteFunc(records, func(r record) bool { return r.filled == 0 && (c.asSaved || len(r.cells) <= 1) })
	if f.start = text.Len; len(records) == 0 {
		return f, nil
	}
	f.header, f.sample, f.start, f.width = records[0], records, records[0].start, len(records[0].cells)
	if c.header {
		f.sample, f.start = records[1:], f.header.end
	}
	f.recordBytes = float64(records[len(records)-1].end-f.start+1) / float64(max(len(f.sample), 1))
	if c.findsSpaces && hasSpacedDelimiters(f.header) {
		spaced := *c
		spaced.dialect.trimLeft, spaced.findsSpaces = true, false
		return spaced.survey(text)
	}
	return f, nil
}

func hasSpacedDelimiters(header record) bool {
	return header.filled > 1 && !slices.ContainsFunc(header.cells[1:header.filled], func(name string) bool { return !strings.HasPrefix(name, " ") })
}

// afterLines returns the offset after so many lines.
func (f *file) afterLines(lines int) (offset int64, err error) {
	for lines > 0 && offset < f.Len {
		records, err := f.head(dialect{delimiter: "\n"}, offset)
		if err != nil {
			return 0, err
		}
		n := min(lines, len(records))
		offset, lines = records[n-1].end, lines-n
	}
	return offset, nil
}

// head splits the first records from an offset on. It leaves a fault after the first for the load to find.
func (f *file) head(d dialect, offset int64) (records []record, err error) {
	var buffer []byte
	var s splitter
	for size := headBytes; ; size *= 4 {
		data, err := f.read(&buffer, offset, size)
		if err != nil {
			return nil, err
		}
		s.reset(d, data, offset+int64(len(data)) == f.Len)
		records = records[:0]
		for at, next := 0, 0; at < s.size() && len(records) < headRecords; at = next {
			s.spans = s.spans[:0]
			if next, err = s.record(at); err != nil {
				break
			}
			r := record{start: offset + int64(at), end: offset + int64(next), filled: s.filled(s.spans)}
			s.tidy("")
			for _, span := range s.spans {
				r.cells = append(r.cells, strings.Clone(s.text(span)))
			}
			if len(r.cells) > 0 {
				records = append(records, r)
			}
		}
		if cutOff := errors.Is(err, errCutOff) || err == nil && !s.isLast; cutOff && len(records) <= titleRows {
			continue
		} else if err != nil && len(records) == 0 {
			return nil, f.Malformed(offset, "%v", err)
		}
		return records, nil
	}
}

// findDelimiter prefers the delimiter that gives the most records one number of cells, then the one that gives more cells.
func (f *file) findDelimiter(offset int64) (best []record, err error) {
	d := f.dialect
	d.delimiter, d.literalStrays = ",", true
	if best, err = f.head(d, offset); err != nil || len(best) == 0 {
		f.dialect.delimiter = d.delimiter
		return nil, err
	}
	// Excel is told the delimiter by a first line such as sep=;
	if named, ok := strings.CutPrefix(strings.Join(best[0].cells, ","), "sep="); ok && len(named) == 1 && named[0] != d.quote {
		f.dialect.delimiter = named
		return f.head(f.dialect, best[0].end)
	}
	f.dialect.delimiter = d.delimiter
	bestWidth, bestShare := commonWidth(best)
	for _, d.delimiter = range []string{"\t", ";", "|"} {
		records, err := f.head(d, offset)
		if err != nil {
			return nil, err
		}
		if width, share := commonWidth(records); share > bestShare || share == bestShare && width > bestWidth {
			f.dialect.delimiter, bestWidth, bestShare = d.delimiter, width, share
		}
	}
	return f.head(f.dialect, offset)
}

// commonWidth returns the usual number of cells, and the share of the records that have it. One cell counts
// as an even share, so that a delimiter must split most records to be preferred.
func commonWidth(records []record) (width int, share float64) {
	counts, total := map[int]int{}, 0
	for _, r := range records {
		if n := len(r.cells); r.filled > 0 {
			counts[n]++
			if total++; counts[n] > counts[width] || counts[n] == counts[width] && n > width {
				width = n
			}
		}
	}
	if width <= 1 {
		return 1, 0.5
	}
	return width, float64(counts[width]) / float64(total)
}

// titleLength counts the records above the header: lines with only a first cell, and narrow ones before a blank line.
func titleLength(records []record) (length int) {
	widest := 0
	for _, r := range records[:min(len(records), 2*titleRows)] {
		widest = max(widest, r.filled)
	}
	for i, r := range records[:min(len(records), titleRows)] {
		switch {
		case r.filled >= widest || r.filled > 2:
			return length
		case r.filled == 0 || r.filled == 1 && length == i:
			length = i + 1
		}
	}
	return length
}
