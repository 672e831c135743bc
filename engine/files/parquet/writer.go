package parquet

import (
	"encoding/binary"
	"encoding/json"
	"io"

	"github.com/klauspost/compress/s2"
	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"

	"lakescript/arrowtable/parallel"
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
	file    *pq.GenericWriter[any] // only its column writers are used
	columns []*shredder
	flat    []*vector.Vector
	leaves  []*shredder
	rows    int // of the open row group
}

// NewWriter starts a Snappy-compressed file. It fails for a type that Parquet cannot hold. The ids are optional.
func NewWriter(out io.Writer, fields []types.Field, ids ...FieldID) (*Writer, error) {
	return NewCompressedWriter(out, "snappy", fields, ids...)
}

var codecs = map[string]compress.Codec{"none": &pq.Uncompressed, "snappy": quickSnappy{&pq.Snappy}, "gzip": &pq.Gzip, "zstd": &pq.Zstd}

// quickSnappy uses the encoder that favours speed. The library's own searches harder for matches.
type quickSnappy struct{ compress.Codec }

func (quickSnappy) Encode(dst, src []byte) ([]byte, error) {
	return s2.EncodeSnappy(dst[:cap(dst)], src), nil
}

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
	w.file = pq.NewGenericWriter[any](out, pq.NewSchema("spark_schema", root.node), pq.Compression(codecs[codec]), pq.DataPageVersion(1),
		pq.DictionaryMaxBytes(dictionaryBytes), pq.KeyValueMetadata(sparkSchemaKey, string(described)))
	return w, nil
}

// Write adds a chunk of any size, whose vectors are in any form.
func (w *Writer) Write(chunk vector.Chunk) error {
	return w.WriteRows(chunk.Columns, vector.First(chunk.Rows))
}

// WriteRows is [Writer.Write] for some of the rows.
func (w *Writer) WriteRows(columns []*vector.Vector, rows vector.Selection) error {
	for done := 0; done < rows.Len; {
		part := rows.Part(done, min(rows.Len-done, rowGroupRows-w.rows))
		if err := w.writeColumns(columns, part); err != nil {
			return err
		}
		if done, w.rows = done+part.Len, (w.rows+part.Len)%rowGroupRows; w.rows == 0 {
			if err := w.file.Flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

// writeColumns encodes the columns side by side, unless the rows are few.
func (w *Writer) writeColumns(columns []*vector.Vector, rows vector.Selection) error {
	write := func(i int) error { return w.writeColumn(i, columns[i], rows) }
	if rows.Len > vector.BatchRows {
		return parallel.For(len(w.columns), write)
	}
	for i := range w.columns {
		if err := write(i); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) writeColumn(i int, src *vector.Vector, rows vector.Selection) error {
	column, flat := w.columns[i], w.flat[i]
	for done := 0; done < rows.Len; done += vector.BatchRows {
		part := rows.Part(done, min(rows.Len-done, vector.BatchRows))
		flat.Gather(src, part)
		if !column.addPlain(flat) {
			for row := range part.Len {
				column.add(flat, row, 0, 0, 0)
			}
		}
		if err := column.flush(w.file.ColumnWriters()); err != nil {
			return err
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

// flush hands over the values of the leaves.
func (s *shredder) flush(to []*pq.ColumnWriter) error {
	for _, part := range s.parts {
		if err := part.flush(to); err != nil {
			return err
		}
	}
	if s.parts != nil {
		return nil
	}
	_, err := to[s.column].WriteRowValues(s.values)
	s.values, s.bytes = s.values[:0], s.bytes[:0]
	return err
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
