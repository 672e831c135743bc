package arrowtable

import (
	"math"
	"strconv"
	"strings"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
)

// null is the seed of NULL.
const null = math.MinInt64 + 7

type testColumn struct {
	name string
	typ  types.Type
}

func allColumns() []testColumn {
	return []testColumn{
		{"key", types.BigInt}, {"amount", types.BigInt}, {"text", types.String}, {"day", types.Date},
		{"small", types.SmallInt}, {"tiny", types.TinyInt}, {"flag", types.Boolean}, {"ratio", types.Double},
		{"wide", types.Decimal(30, 2)}, {"tags", types.Array(types.String)},
		{"pair", types.Struct(types.Field{Name: "n", Type: types.Int}, types.Field{Name: "m", Type: types.Map(types.Int, types.String)})},
	}
}

func schemaOf(columns []testColumn) *Schema {
	schema := &Schema{}
	for _, column := range columns {
		schema.Fields = append(schema.Fields, types.Field{Name: column.name, Type: column.typ})
	}
	return schema
}

// vector returns the value that each seed stands for.
func (c testColumn) vector(seeds ...int64) *vector.Vector {
	v := vector.New(c.typ, len(seeds))
	for i, seed := range seeds {
		setFromSeed(v, i, seed)
	}
	return v
}

func setFromSeed(v *vector.Vector, i int, seed int64) {
	if seed == null {
		v.SetNull(i)
		return
	}
	switch v.Layout() {
	case types.LayoutBool:
		vector.Values[bool](v)[i] = seed&1 == 0
	case types.LayoutFloat64:
		vector.Values[float64](v)[i] = float64(seed) / 4
	case types.LayoutInt128:
		vector.Values[types.Int128](v)[i] = types.Int128From(seed)
	case types.LayoutView:
		v.SetText(i, strings.Repeat("long ", int(seed&3))+strconv.FormatInt(seed, 10))
	case types.LayoutList:
		start := v.Children[0].Len()
		for _, child := range v.Children {
			child.Resize(start + int(seed&3))
			for k := start; k < child.Len(); k++ {
				setFromSeed(child, k, seed+int64(k-start))
			}
		}
		v.CloseList(i, start)
	case types.LayoutStruct:
		for _, child := range v.Children {
			setFromSeed(child, i, seed)
		}
	default:
		v.SetInt(i, seed)
	}
}

// show prints a string, or the bits of a value of up to 8 bytes.
func show(v *vector.Vector, row int) string {
	switch v, row = v.Locate(row); {
	case v.IsNull(row):
		return "NULL"
	case v.Layout() == types.LayoutView:
		return v.Text(row)
	case v.Layout() > types.LayoutView || v.Width() > 8:
		return v.Type.String()
	}
	return strconv.FormatInt(v.Int(row), 10)
}

func build(schema *Schema, chunk vector.Chunk) []*RowGroup {
	builder := NewBuilder(schema.Fields)
	builder.Add(chunk)
	return builder.Finish()
}

// generate returns n values, from the seeds that a function gives for 0 to n-1.
func generate(t types.Type, n int, seed func(i int64) int64) *vector.Vector {
	v := vector.New(t, n)
	for i := range n {
		setFromSeed(v, i, seed(int64(i)))
	}
	return v
}

func identity(i int64) int64 { return i }

func stoppedClock() int64 { return 0 }

// committed returns a table whose version 0 has these columns.
func committed(txn *Txn, columns ...*vector.Vector) *Table {
	schema := &Schema{}
	for c, column := range columns {
		schema.Fields = append(schema.Fields, types.Field{Name: "c" + strconv.Itoa(c), Type: column.Type})
	}
	t := New(schema)
	txn.AppendGroups(t, build(schema, vector.Chunk{Columns: columns, Rows: columns[0].Len()}))
	txn.Commit(stoppedClock)
	return t
}
