package parquet

import (
	"encoding/binary"
	"encoding/json"
	"io"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/files/sparktype"
	"lakescript/engine/variant"
)

const (
	rowGroupRows    = 1 << 20
	dictionaryBytes = 1 << 20
)

// FieldID is the number that a file's schema gives a field, or 0 for none, with those of the field's parts.
type FieldID struct {
	Number int
	Parts  []FieldID
}

// Writer writes one file, with the types that Spark uses. It belongs to one goroutine.
type Writer struct {
	file    *pq.Writer
	columns []*shredder
	flat    []*vector.Vector
	leaves  []*shredder
	rows    int // of the open row group
}

// NewWriter starts a Snappy-compressed file. It fails for a type that Parquet cannot hold. The ids are optional.
func NewWriter(out io.Writer, fields []types.Field, ids ...FieldID) (*Writer, error) {
	return NewCompressedWriter(out, "snappy", fields, ids...)
}

var codecs = map[string]compress.Codec{"none": &pq.Uncompressed, "snappy": &pq.Snappy, "gzip": &pq.Gzip, "zstd": &pq.Zstd}

// NewCompressedWriter is [NewWriter] with the compression none, snappy, gzip or zstd.
func NewCompressedWriter(out io.Writer, codec string, fields []types.Field, ids ...FieldID) (*Writer, error) {
	w, row := &Writer{flat: vector.ForFields(fields)}, types.Struct(fields...)
	root, err := w.newShredder(row, FieldID{Parts: ids})
	if err != nil {
		return nil, err
	}
	described, err := json.Marshal(sparktype.Of(row))
	if err != nil {
		return nil, err
	}
	w.columns = root.parts
	w.file = pq.NewWriter(out, pq.NewSchema("spark_schema", root.node), pq.Compression(codecs[codec]), pq.DataPageVersion(1),
		pq.DictionaryMaxBytes(dictionaryBytes), pq.KeyValueMetadata(sparkSchemaKey, string(described)))
	return w, nil
}

// Write adds a chunk of any size, whose vectors are in any form.
func (w *Writer) Write(chunk vector.Chunk) error {
	return w.WriteRows(chunk.Columns, vector.First(chunk.Rows))
}

// WriteRows is [Writer.Write] for some of the rows.
func (w *Writer) WriteRows(columns []*vector.Vector, rows vector.Selection) error {
	for done := 0; done < rows.Len; done += vector.BatchRows {
		part := rows.Part(done, min(rows.Len-done, vector.BatchRows))
		for i, column := range w.columns {
			w.flat[i].Gather(columns[i], part)
			for row := range part.Len {
				column.add(w.flat[i], row, 0, 0, 0)
			}
		}
		for i, column := range w.file.ColumnWriters() {
			leaf := w.leaves[i]
			if _, err := column.WriteRowValues(leaf.values); err != nil {
				return err
			}
			leaf.values, leaf.bytes = leaf.values[:0], leaf.bytes[:0]
		}
		if w.rows += part.Len; w.rows >= rowGroupRows {
			w.rows = 0
			if err := w.file.Flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

// Close writes the footer. It does not close the output.
func (w *Writer) Close() error { return w.file.Close() }

// shredder takes the values of one type apart into those of its leaves, with Dremel's levels.
type shredder struct {
	kind     types.Kind
	node     pq.Node
	parts    []*shredder
	required bool

	// A leaf has the rest.
	column  int
	convert func(v *vector.Vector, row int) pq.Value
	values  []pq.Value
	bytes   []byte // those of the values that are wide decimals
}

// add takes one value. Its parents are defined to the level def, and depth of them are repeated.
func (s *shredder) add(v *vector.Vector, row, rep, def, depth int) {
	if !s.required {
		if s.kind == types.KindNull || v.IsNull(row) {
			s.addAbsent(rep, def)
			return
		}
		def++
	}
	switch s.kind {
	case types.KindStruct:
		for i, part := range s.parts {
			part.add(v.Children[i], row, rep, def, depth)
		}
	case types.KindVariant:
		for _, part := range s.parts {
			part.add(v, row, rep, def, depth)
		}
	case types.KindArray, types.KindMap:
		elements := v.Range(row)
		if elements.Len == 0 {
			s.addAbsent(rep, def)
		}
		for element := elements.Offset; element < elements.End(); element, rep = element+1, depth+1 {
			for i, part := range s.parts {
				part.add(v.Children[i], int(element), rep, def+1, depth+1)
			}
		}
	default:
		s.values = append(s.values, s.convert(v, row).Level(rep, def, s.column))
	}
}

func (s *shredder) addAbsent(rep, def int) {
	for _, part := range s.parts {
		part.addAbsent(rep, def)
	}
	if s.parts == nil {
		s.values = append(s.values, pq.NullValue().Level(rep, def, s.column))
	}
}

func int32Value(v *vector.Vector, row int) pq.Value { return pq.Int32Value(int32(v.Int(row))) }
func int64Value(v *vector.Vector, row int) pq.Value { return pq.Int64Value(v.Int(row)) }
func boolValue(v *vector.Vector, row int) pq.Value  { return pq.BooleanValue(vector.At[bool](v, row)) }
func floatValue(v *vector.Vector, row int) pq.Value { return pq.FloatValue(vector.At[float32](v, row)) }

func doubleValue(v *vector.Vector, row int) pq.Value {
	return pq.DoubleValue(vector.At[float64](v, row))
}

func textValue(v *vector.Vector, row int) pq.Value {
	return pq.ByteArrayValue(vector.AsBytes(v.Text(row)))
}

func variantMetadata(v *vector.Vector, row int) pq.Value {
	metadata, _ := variant.Split(v.Text(row))
	return pq.ByteArrayValue(vector.AsBytes(metadata))
}

func variantValue(v *vector.Vector, row int) pq.Value {
	_, value := variant.Split(v.Text(row))
	return pq.ByteArrayValue(vector.AsBytes(value))
}

func (s *shredder) wideDecimalValue(v *vector.Vector, row int) pq.Value {
	x, start := vector.At[types.Int128](v, row), len(s.bytes)
	s.bytes = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(s.bytes, uint64(x.Hi)), x.Lo)
	return pq.FixedLenByteArrayValue(s.bytes[start:])
}
