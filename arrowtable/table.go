// Package arrowtable keeps versioned tables in Arrow memory. It knows no SQL syntax.
package arrowtable

import (
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
)

// GroupRows is the most rows that a row group holds.
const GroupRows = 1 << 16

// RowID locates a row: its group's index times GroupRows, plus its place in the group. It is good
// until the table is next written.
type RowID = int64

// Schema is the part of a table's definition that is versioned with its rows. It is never changed in place.
type Schema struct {
	Fields []types.Field
	// FieldMetadata has an entry, perhaps nil, for each field. Like Metadata, it is opaque to this package.
	FieldMetadata []map[string]string
	Metadata      map[string]string
}

// Page is one column of a row group.
type Page struct {
	// Values is in any form, and has at least as many rows as the group unless it is constant.
	Values *vector.Vector
	// Min and Max enclose every value that is not NULL, if the type has an integer layout. They need
	// not be tight. If there is no such value, Min may exceed Max.
	Min, Max int64
}

// RowGroup is some consecutive rows.
type RowGroup struct {
	Rows    int // deleted ones included
	Pages   []*Page
	Deleted []uint64 // a bitmap that covers Rows, or nil if no row is deleted
}

// Table is a schema over row groups. It has one writer, and any number of readers between writes.
type Table struct {
	schema *Schema
	groups []*RowGroup
}

// Schema returns the current definition.
func (t *Table) Schema() *Schema { return t.schema }

// Groups returns the current rows, which are good until the next write.
func (t *Table) Groups() []*RowGroup { return t.groups }
