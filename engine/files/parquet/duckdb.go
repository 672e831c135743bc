package parquet

import (
	"bytes"
	"slices"
	"strings"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// With parquet_version v2, DuckDB packs the differences of INT32 values into as many as 33 bits, which
// parquet-go decodes to wrong numbers without an error. As INT64 they come out right, so such chunks
// are read through a second footer that calls them that.

func (f *File) hasWideDeltas(chunk format.ColumnChunk) bool {
	return chunk.MetaData.Type == format.Int32 && slices.Contains(chunk.MetaData.Encoding, format.DeltaBinaryPacked) &&
		strings.HasPrefix(f.footer.Metadata().CreatedBy, "DuckDB")
}

// openWideFooter makes the second footer, if any chunk needs it.
func (f *File) openWideFooter() error {
	metadata := *f.footer.Metadata()
	if !slices.ContainsFunc(metadata.RowGroups, func(g format.RowGroup) bool { return slices.ContainsFunc(g.Columns, f.hasWideDeltas) }) {
		return nil
	}
	metadata.Schema = slices.Clone(metadata.Schema)
	for i := range metadata.Schema {
		if e := &metadata.Schema[i]; e.Type.Valid && e.Type.V == format.Int32 {
			e.Type.V, e.LogicalType, e.ConvertedType.Valid = format.Int64, format.LogicalType{}, false
		}
	}
	tail, err := encodeFooter(&metadata)
	if err != nil {
		return err
	}
	file := append([]byte(magic), tail...)
	f.wideFooter, err = openFooter(bytes.NewReader(file), int64(len(file)))
	return err
}

// chunk returns one leaf of a row group.
func (f *File) chunk(group, leaf int) *pq.FileColumnChunk {
	footer := f.footer
	if f.hasWideDeltas(footer.Metadata().RowGroups[group].Columns[leaf]) {
		footer = f.wideFooter
	}
	return footer.RowGroups()[group].ColumnChunks()[leaf].(*pq.FileColumnChunk)
}
