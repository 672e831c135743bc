package interop

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"lakescript/arrowtable"
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
)

// samples has three values and a NULL of each Arrow type, and what they are exported as if that differs.
var samples = []struct {
	arrow               arrow.DataType
	sql, json, exported string
}{
	{arrow.Null, "void", `[null,null,null,null]`, ""},
	{arrow.FixedWidthTypes.Boolean, "boolean", `[true,false,true,null]`, ""},
	{arrow.PrimitiveTypes.Int8, "tinyint", `[-128,127,0,null]`, ""},
	{arrow.PrimitiveTypes.Int64, "bigint", `[1000,1001,1002,null]`, ""},
	{arrow.PrimitiveTypes.Uint8, "smallint", `[255,0,1,null]`, ""},
	{arrow.PrimitiveTypes.Uint64, "decimal(20,0)", `[1,2,3,null]`, `["1","2","3",null]`},
	{arrow.PrimitiveTypes.Float32, "float", `[0.5,-1,2,null]`, ""},
	{&arrow.Decimal128Type{Precision: 9, Scale: 2}, "decimal(9,2)", `["-1.25","0.5","7",null]`, ""},
	{&arrow.Decimal128Type{Precision: 38}, "decimal(38,0)", `["-1","36893488147419103232","7",null]`, ""},
	{arrow.BinaryTypes.String, "string", `["","짧은","longer than a view holds",null]`, ""},
	{arrow.BinaryTypes.LargeBinary, "binary", `["/w==","","AAECAwQFBgcICQoLDA0O",null]`, ""},
	{&arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}, "string", `["a","b","a",null]`, ""},
	{arrow.FixedWidthTypes.Date64, "date", `["1969-12-31","2024-02-29","1970-01-01",null]`, ""},
	{arrow.FixedWidthTypes.Timestamp_s, "timestamp", `["1969-12-31 23:59:59Z","2024-02-29 01:02:03Z","1970-01-01 00:00:00Z",null]`, ""},
	{&arrow.TimestampType{Unit: arrow.Nanosecond}, "timestamp_ntz", `[-1,1999,0,null]`,
		`["1969-12-31 23:59:59.999999Z","1970-01-01 00:00:00.000001Z","1970-01-01 00:00:00Z",null]`},
	{arrow.FixedWidthTypes.Time32s, "time(6)", `[1,60,0,null]`, `["00:00:01","00:01:00","00:00:00",null]`},
	{arrow.FixedWidthTypes.Duration_ms, "interval day to second", `[1,-2,0,null]`, `["1000us","-2000us","0us",null]`},
	{arrow.FixedWidthTypes.MonthInterval, "interval year to month", `[{"months":14},{"months":-1},{"months":0},null]`, ""},
	{arrow.FixedWidthTypes.MonthDayNanoInterval, "interval",
		`[{"months":1,"days":2,"nanoseconds":3000},{"months":0,"days":0,"nanoseconds":0},{"months":-1,"days":0,"nanoseconds":0},null]`, ""},
	{arrow.LargeListOf(arrow.ListOf(arrow.BinaryTypes.String)), "array<array<string>>", `[[["a",null],null],[],[["longer than a view holds"]],null]`, ""},
	{arrow.MapOf(arrow.BinaryTypes.String, arrow.PrimitiveTypes.Int32), "map<string,int>", `[[{"key":"a","value":1}],[],[{"key":"b","value":null}],null]`, ""},
	{arrow.StructOf(arrow.Field{Name: "x", Type: arrow.FixedWidthTypes.Boolean, Nullable: true}), "struct<x:boolean>", `[{"x":true},{"x":null},{"x":false},null]`, ""},
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func importArrays(columns ...arrow.Array) (*arrowtable.Table, error) {
	var fields []arrow.Field
	for c, column := range columns {
		fields = append(fields, arrow.Field{Name: string(rune('a' + c)), Type: column.DataType(), Nullable: true})
	}
	schema := arrow.NewSchema(fields, nil)
	return Import(must(array.NewRecordReader(schema, []arrow.Record{array.NewRecord(schema, columns, -1)})))
}

func parse(t arrow.DataType, json string) arrow.Array {
	parsed, _, err := array.FromJSON(memory.DefaultAllocator, t, strings.NewReader(json))
	return must(parsed, err)
}

func TestRoundTrip(t *testing.T) {
	for _, sample := range samples {
		for start := range int64(2) { // a slice has an offset
			table := must(importArrays(array.NewSlice(parse(sample.arrow, sample.json), start, 4)))
			if got := table.Schema().Fields[0].Type.String(); got != sample.sql {
				t.Errorf("%s became %s, want %s", sample.arrow, got, sample.sql)
			}
			json := sample.json
			if sample.exported != "" {
				json = sample.exported
			}
			got := must(Export(table)).Column(0).Data().Chunk(0)
			if want := array.NewSlice(parse(got.DataType(), json), start, 4); !array.Equal(got, want) {
				t.Errorf("%s came back as %v, want %v", sample.arrow, got, want)
			}
		}
	}
}

// writtenTable has a column of each sample, and has been through every kind of write.
func writtenTable() *arrowtable.Table {
	var arrays []arrow.Array
	var ordinals []int
	for c, sample := range samples {
		arrays, ordinals = append(arrays, parse(sample.arrow, sample.json)), append(ordinals, c)
	}
	source := must(importArrays(arrays...))
	var columns []*vector.Vector
	for _, page := range source.Groups()[0].Pages {
		columns = append(columns, page.Values)
	}
	repeated := make([]int32, arrowtable.GroupRows+100)
	for i := range repeated {
		repeated[i] = int32(i % 4)
	}
	builder := arrowtable.NewBuilder(source.Schema().Fields)
	builder.AddRows(columns, vector.Pick(repeated))

	var txn arrowtable.Txn
	table := arrowtable.New(source.Schema())
	txn.AppendGroups(table, builder.Finish())
	txn.Append(table, vector.Chunk{Columns: columns, Rows: 4})
	txn.Update(table, ordinals, []arrowtable.UpdateChunk{{Rows: []int64{3, 2, arrowtable.GroupRows + 1, 0}, Values: columns}})
	txn.Delete(table, []int64{1, 70})
	txn.Commit(func() int64 { return 0 })
	txn.Append(table, vector.Chunk{Columns: columns, Rows: 4})
	txn.Update(table, ordinals, []arrowtable.UpdateChunk{{Rows: []int64{7, 6, 5, arrowtable.GroupRows}, Values: columns}})
	txn.Delete(table, []int64{arrowtable.GroupRows + 2})
	txn.Rollback()
	return table
}

func TestWriteIPC(t *testing.T) {
	table := writtenTable()
	file := must(os.Create(filepath.Join(t.ArtifactDir(), "table.arrow")))
	defer func() { _ = file.Close() }()
	if err := WriteIPC(file, table); err != nil {
		t.Fatal(err)
	}
	reader, want := must(ipc.NewFileReader(file)), must(Export(table))
	var records []arrow.Record
	for i := range reader.NumRecords() {
		records = append(records, must(reader.RecordAt(i)))
	}
	got := array.NewTableFromRecords(reader.Schema(), records)
	if got.NumRows() != arrowtable.GroupRows+102 {
		t.Errorf("the file has %d rows", got.NumRows())
	}
	for c, sample := range samples {
		if !array.ChunkedEqual(got.Column(c).Data(), want.Column(c).Data()) {
			t.Errorf("the file's %s column differs", sample.sql)
		}
	}
}

func TestExportSharesAndFreezes(t *testing.T) {
	var txn arrowtable.Txn
	table := arrowtable.New(&arrowtable.Schema{Fields: []types.Field{{Name: "x", Type: types.BigInt}}})
	txn.Append(table, vector.Chunk{Columns: []*vector.Vector{vector.ScalarOf(types.BigInt, int64(1))}, Rows: 1})
	exported := must(Export(table)).Column(0).Data().Chunk(0).(*array.Int64).Int64Values()
	if &exported[0] != &vector.Values[int64](table.Groups()[0].Pages[0].Values)[0] {
		t.Error("a flat page was copied")
	}
	txn.Update(table, []int{0}, []arrowtable.UpdateChunk{{Rows: []int64{0}, Values: []*vector.Vector{vector.ScalarOf(types.BigInt, int64(2))}}})
	if exported[0] != 1 {
		t.Error("a write reached the export")
	}
}

func TestVariantKeepsItsType(t *testing.T) {
	fields := []types.Field{{Name: "v", Type: types.Map(types.String, types.Array(types.Variant))}, {Name: "b", Type: types.Binary}}
	for i, got := range must(ImportFields(ExportSchema(fields).Fields())) {
		if !got.Type.Equal(fields[i].Type) {
			t.Errorf("%s came back as %s", fields[i].Type, got.Type)
		}
	}
}

func TestRefusals(t *testing.T) {
	if _, err := importArrays(parse(arrow.FixedWidthTypes.Float16, `[1]`)); !errors.As(err, new(*UnsupportedError)) {
		t.Errorf("half floats gave %v", err)
	}
	if _, err := importArrays(parse(arrow.FixedWidthTypes.Duration_s, `[1e15]`)); !errors.Is(err, ErrOverflow) {
		t.Errorf("a huge duration gave %v", err)
	}
	page := arrowtable.ConstantPage(vector.TextScalar(types.String, "\xff"))
	schema := &arrowtable.Schema{Fields: []types.Field{{Name: "s", Type: types.String}}}
	if _, err := Export(arrowtable.FromGroups(schema, []*arrowtable.RowGroup{{Rows: 1, Pages: []*arrowtable.Page{page}}})); !errors.Is(err, ErrInvalidUTF8) {
		t.Errorf("a broken string gave %v", err)
	}
}
