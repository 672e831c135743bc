package csv

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"lakescript/arrowtable/types"
	"lakescript/engine/files/cells"
	"lakescript/engine/files/input"
	"lakescript/engine/sqlerr"
)

// column is one of the result.
type column struct {
	name     string
	unnamed  bool
	readings []cells.Reading
	reading  int // no earlier one fits all the cells
}

func (c *column) chosen() *cells.Reading { return &c.readings[c.reading] }

func raggedError(n, width int) error {
	return fmt.Errorf("it has %s where the first line of the table has %d; give skipRows if there is a title, "+
		"sep if the delimiter is another, or mode => 'PERMISSIVE' to pad and cut such rows", english.Plural(n, "field", ""), width)
}

// arrange finds the columns of all the files, and where each file has them.
func (c *config) arrange(files []*file) (columns []column, err error) {
	for _, field := range c.Schema {
		if field.Name == "_corrupt_record" {
			return nil, sqlerr.Unsupported.New("the column _corrupt_record")
		}
		columns = append(columns, column{name: field.Name})
	}
	names := input.NamesOf(c.Schema)
	for _, f := range files {
		if f.width == 0 {
			continue
		}
		named, adds := c.named(f), c.Schema == nil && (c.Inferring || columns == nil)
		for _, own := range named {
			if adds && (names.Add(own.name, len(columns)) || !c.Inferring) {
				columns = append(columns, own)
			}
		}
		if err := c.place(f, named, columns, names); err != nil {
			return nil, err
		}
	}
	if columns == nil {
		return nil, sqlerr.FileSchemaUnknown.New(files[0].Name, "it is empty")
	}
	for _, hint := range c.Hints {
		if names.Add(hint.Name, len(columns)) {
			columns = append(columns, column{name: hint.Name})
		}
	}
	c.skipUnused(files, columns)
	if sampled := slices.IndexFunc(files, func(f *file) bool { return len(f.sample) > 0 }); sampled >= 0 {
		return columns, c.chooseReadings(files[sampled], columns)
	}
	return columns, c.chooseReadings(&file{}, columns)
}

// skipUnused leaves NULL the columns that the query cannot reach, unless a cell of theirs could fail or drop a row.
func (c *config) skipUnused(files []*file, columns []column) {
	skipped := make([]bool, len(columns))
	for i, column := range columns {
		t, given := c.Hint(column.name)
		skipped[i] = !c.Use.Reaches(column.name) && (!given || t.Kind == types.KindString || c.mode == input.Permissive)
	}
	for _, f := range files {
		for cell, column := range f.columns {
			if column >= 0 && skipped[column] {
				f.columns[cell] = -1
			}
		}
	}
}

// named returns the columns of one file. As in Spark, a missing or repeated name gets the column's position.
func (c *config) named(f *file) []column {
	columns, counts := make([]column, f.width), map[string]int{}
	for i, name := range f.header.cells {
		if c.asSaved {
			name = strings.TrimSpace(name)
		}
		columns[i].name = name
		counts[strings.ToLower(name)]++
	}
	for i := range columns {
		own := &columns[i]
		switch {
		case !c.header || own.name == "":
			own.name, own.unnamed = "_c"+strconv.Itoa(i), true
		case counts[strings.ToLower(own.name)] > 1:
			own.name += strconv.Itoa(i)
		default:
			continue
		}
		for c.header && counts[strings.ToLower(own.name)] > 0 { // as when the header is a1,a,a
			own.name += "_"
		}
		counts[strings.ToLower(own.name)]++
	}
	return columns
}

// place matches a file's cells to the columns: in read_files by name if it can, and else by position.
func (c *config) place(f *file, named, columns []column, names input.Names) error {
	ownNames := input.Names{}
	for i, own := range named {
		ownNames.Add(own.name, i)
	}
	lacking := slices.IndexFunc(columns, func(wanted column) bool { return ownNames.Index(wanted.name) < 0 })
	if c.Inferring && (c.Schema == nil || c.header && lacking < 0) {
		for _, own := range named {
			f.columns = append(f.columns, names.Index(own.name))
		}
		return nil
	}
	for i, own := range named {
		if at := names.Index(own.name); c.Inferring && c.header && at >= 0 && at != i {
			return f.Malformed(f.header.start, "the header lacks the schema's column %s, and has %s in another place than the schema; "+
				"give types by name with schemaHints", types.QuoteName(columns[lacking].name), types.QuoteName(own.name))
		}
	}
	f.width = len(columns)
	for i := range columns {
		f.columns = append(f.columns, i)
	}
	return nil
}

// chooseReadings gives each column its readings, and starts it at the one that the first rows need.
func (c *config) chooseReadings(f *file, columns []column) (err error) {
	c.styles.Delimiter = f.dialect.delimiter
	if c.styles.Regional && c.styles.Mark == 0 {
		c.styles.Mark = c.evidentMark(f)
	}
	inferred := cells.Strings()
	if c.infer {
		inferred = c.styles.Inferred()
	}
	cellOf := slices.Repeat([]int{-1}, len(columns))
	for cell, column := range f.columns {
		if column >= 0 {
			cellOf[column] = cell
		}
	}
	for i := range columns {
		column := &columns[i]
		if t, given := c.Hint(column.name); !given {
			column.readings, column.reading = inferred, c.firstFitting(inferred, c.sampled(f, cellOf[i]))
		} else if column.readings, err = c.styles.As(t); err != nil {
			return err
		}
	}
	return nil
}

// evidentMark returns the decimal mark if some columns allow only that one, or else 0.
func (c *config) evidentMark(f *file) byte {
	withPoint, withComma := cells.Styles{Mark: '.'}.Inferred(), cells.Styles{Mark: ','}.Inferred()
	point, comma := false, false
	for cell := range f.width {
		texts := c.sampled(f, cell)
		a, b := c.typeOf(withPoint, texts).IsNumeric(), c.typeOf(withComma, texts).IsNumeric()
		point, comma = point || a && !b, comma || b && !a && f.dialect.delimiter != ","
	}
	switch {
	case point == comma:
		return 0
	case point:
		return '.'
	}
	return ','
}

// sampled returns one cell of the first records, leaving out those that the load might.
func (c *config) sampled(f *file, cell int) (texts []string) {
	texts = make([]string, 0, len(f.sample))
	for _, r := range f.sample {
		if cell < 0 || len(r.cells) != f.width {
			continue
		}
		if texts = append(texts, r.cells[cell]); r.cells[cell] == c.null {
			texts[len(texts)-1] = ""
		}
	}
	return texts
}

func (c *config) firstFitting(readings []cells.Reading, texts []string) int {
	converter := cells.NewConverter(c.Env, readings)
	converter.Start(0, len(texts))
	converter.Convert(cells.ColumnOf(texts), 0, len(texts))
	return converter.Reading
}

func (c *config) typeOf(readings []cells.Reading, texts []string) types.Type {
	return readings[c.firstFitting(readings, texts)].Type
}
