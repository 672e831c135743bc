package catalog

import (
	"maps"
	"slices"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/syntax"
)

// Rows builds a small result one value at a time, from left to right and then downwards.
type Rows struct {
	Fields  []types.Field
	columns []*vector.Vector
	values  int
}

// NewRows starts a result whose columns are spelled as in "name STRING, size BIGINT".
func NewRows(columns string) *Rows {
	fields := fieldsOf(columns)
	return &Rows{Fields: fields, columns: vector.ForFields(fields)}
}

func fieldsOf(columns string) []types.Field {
	row, err := syntax.ParseSchema(columns)
	if err != nil {
		panic(err)
	}
	return row.Fields()
}

// Chunk returns the rows.
func (r *Rows) Chunk() vector.Chunk {
	return vector.Chunk{Columns: r.columns, Rows: r.values / len(r.columns)}
}

// next makes room for a value.
func (r *Rows) next() (column *vector.Vector, row int) {
	column = r.columns[r.values%len(r.columns)]
	r.values++
	row = column.Len()
	column.Resize(row + 1)
	return column, row
}

// Text adds strings.
func (r *Rows) Text(values ...string) *Rows {
	for _, value := range values {
		column, row := r.next()
		column.SetText(row, value)
	}
	return r
}

// Optional adds strings, with NULL for each empty one.
func (r *Rows) Optional(values ...string) *Rows {
	for _, value := range values {
		if value == "" {
			r.Null(1)
		} else {
			r.Text(value)
		}
	}
	return r
}

// Null adds n NULLs.
func (r *Rows) Null(n int) *Rows {
	for range n {
		column, row := r.next()
		column.SetNull(row)
	}
	return r
}

// Int adds integers or timestamps.
func (r *Rows) Int(values ...int64) *Rows {
	for _, value := range values {
		column, row := r.next()
		column.SetInt(row, value)
	}
	return r
}

// IntIf adds an integer if it applies, else NULL.
func (r *Rows) IntIf(applies bool, value int64) *Rows {
	if applies {
		return r.Int(value)
	}
	return r.Null(1)
}

// Bool adds a boolean.
func (r *Rows) Bool(value bool) *Rows {
	column, row := r.next()
	vector.Values[bool](column)[row] = value
	return r
}

// List adds an array of strings.
func (r *Rows) List(values []string) *Rows {
	column, row := r.next()
	start := column.Children[0].Len()
	for _, value := range values {
		column.Children[0].AppendText(value)
	}
	column.CloseList(row, start)
	return r
}

// Map adds a map of strings, in the order of its keys.
func (r *Rows) Map(entries map[string]string) *Rows {
	column, row := r.next()
	start := column.Children[0].Len()
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		column.Children[0].AppendText(key)
		column.Children[1].AppendText(entries[key])
	}
	column.CloseList(row, start)
	return r
}

// Struct adds a struct of integers.
func (r *Rows) Struct(values ...int64) *Rows {
	column, row := r.next()
	for i, value := range values {
		column.Children[i].SetInt(row, value)
	}
	return r
}
