// Package parquet decodes the pages that parquet-go reads into vectors, with Spark's types, and writes files.
//
// The library and the decoders here trust the file. Whatever a damaged one makes them panic with
// is turned into an error at the exported functions.
package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"lakescript/arrowtable/types"
	"lakescript/engine/files/input"
	"lakescript/engine/sqlerr"
)

// File is the footer of a Parquet file. It holds no file open.
type File struct {
	input.File
	Fields []types.Field

	footer, wideFooter *pq.File
	columns            []*node // for each field
	inUTC              bool    // Spark says that it wrote the file in that zone
}

// Open reads the footer of a file.
func Open(file input.File) (f *File, err error) {
	handle, err := os.Open(file.Path)
	if err != nil {
		return nil, file.Failed(err)
	}
	defer func() { _ = handle.Close() }()
	defer input.OnDamage(&err, func(reason error) error { return sqlerr.FileFooter.New(file.Name, reason) })
	footer, err := openFooter(handle, file.Size)
	if err != nil {
		return nil, err
	}
	f = &File{File: file, footer: footer, columns: readSchema(footer.Metadata().Schema)}
	f.restoreTypes()
	f.markJulian()
	f.Fields = fieldsOf(f.columns)
	var rows int64
	for group := range f.Groups() {
		if rows += f.Rows(group); f.Rows(group) < 0 {
			return nil, errors.New("a row group has a negative number of rows")
		}
	}
	if declared := footer.NumRows(); declared != rows && declared != 0 {
		return nil, fmt.Errorf("it claims %d rows, but its row groups have %d", declared, rows)
	}
	return f, f.openWideFooter()
}

func openFooter(r io.ReaderAt, size int64) (*pq.File, error) {
	return pq.OpenFile(r, size, pq.SkipPageIndex(true), pq.SkipBloomFilters(true))
}

// Groups returns the number of row groups.
func (f *File) Groups() int { return len(f.footer.RowGroups()) }

// Rows returns the number of rows in a group.
func (f *File) Rows(group int) int64 { return f.footer.Metadata().RowGroups[group].NumRows }

// Excludes reports whether the statistics of a group show that a field has no value from low to high.
func (f *File) Excludes(group, field int, low, high int64) bool {
	column := f.columns[field]
	if column.decoder.bound == nil || column.isJulian && low < 0 {
		return false
	}
	stats := &f.footer.Metadata().RowGroups[group].Columns[column.leaf].MetaData.Statistics
	least, hasLeast := statistic(stats.MinValue, column.physical)
	most, hasMost := statistic(stats.MaxValue, column.physical)
	return hasLeast && hasMost && least <= most && (column.decoder.bound(most) < low || column.decoder.bound(least) > high)
}

func statistic(value []byte, physical format.Type) (int64, bool) {
	switch {
	case physical == format.Int32 && len(value) == 4:
		return int64(int32(binary.LittleEndian.Uint32(value))), true
	case physical == format.Int64 && len(value) == 8:
		return int64(binary.LittleEndian.Uint64(value)), true
	}
	return 0, false
}
