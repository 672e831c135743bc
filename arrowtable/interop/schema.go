// Package interop converts between tables and the arrays of the Apache Arrow library.
//
// It is apart from package arrowtable so that only programs that exchange data link that library.
package interop

import (
	"fmt"

	"github.com/apache/arrow/go/v17/arrow"

	"lakescript/arrowtable/types"
)

// TypeKey is the key, in the metadata of an exported field, of its type in SQL. It tells what Arrow's
// type cannot: a length, a collation, the fields of an interval, or that bytes are a VARIANT.
const TypeKey = "sql_type"

// UnsupportedError says that an Arrow type has no SQL type.
type UnsupportedError struct{ Type arrow.DataType }

func (e *UnsupportedError) Error() string {
	return fmt.Sprintf("the Arrow type %s has no SQL type", e.Type)
}

// ExportSchema returns the Arrow schema that tables with these fields are exported with.
func ExportSchema(fields []types.Field) *arrow.Schema {
	return arrow.NewSchema(exportFields(fields), nil)
}

func exportFields(fields []types.Field) []arrow.Field {
	exported := make([]arrow.Field, len(fields))
	for i, field := range fields {
		exported[i] = arrow.Field{
			Name: field.Name, Type: exportType(field.Type), Nullable: !field.NotNull,
			Metadata: arrow.NewMetadata([]string{TypeKey}, []string{field.Type.SQL()}),
		}
	}
	return exported
}

// plainTypes pairs the types that have no parameters to convert.
var plainTypes = []struct {
	sql   types.Type
	arrow arrow.DataType
}{
	{types.Null, arrow.Null},
	{types.Boolean, arrow.FixedWidthTypes.Boolean},
	{types.TinyInt, arrow.PrimitiveTypes.Int8},
	{types.SmallInt, arrow.PrimitiveTypes.Int16},
	{types.Int, arrow.PrimitiveTypes.Int32},
	{types.BigInt, arrow.PrimitiveTypes.Int64},
	{types.Float, arrow.PrimitiveTypes.Float32},
	{types.Double, arrow.PrimitiveTypes.Float64},
	{types.String, arrow.BinaryTypes.StringView},
	{types.Binary, arrow.BinaryTypes.BinaryView},
	{types.Variant, arrow.BinaryTypes.BinaryView},
	{types.Date, arrow.FixedWidthTypes.Date32},
	{types.Timestamp, arrow.FixedWidthTypes.Timestamp_us},
	{types.TimestampNTZ, &arrow.TimestampType{Unit: arrow.Microsecond}},
	{types.Time, arrow.FixedWidthTypes.Time64us},
	{types.YearMonth, arrow.FixedWidthTypes.MonthInterval},
	{types.DayTime, arrow.FixedWidthTypes.Duration_us},
	{types.Calendar, arrow.FixedWidthTypes.MonthDayNanoInterval},
}

func exportType(t types.Type) arrow.DataType {
	for _, pair := range plainTypes {
		if pair.sql.Kind == t.Kind {
			return pair.arrow
		}
	}
	children := exportFields(t.Fields())
	switch t.Kind {
	case types.KindArray:
		return arrow.ListOfField(children[0])
	case types.KindMap:
		return arrow.MapOfWithMetadata(children[0].Type, children[0].Metadata, children[1].Type, children[1].Metadata)
	case types.KindStruct:
		return arrow.StructOf(children...)
	}
	return &arrow.Decimal128Type{Precision: int32(t.Precision), Scale: int32(t.Scale)}
}

// ImportFields gives Arrow fields their SQL types, or fails with an [*UnsupportedError].
func ImportFields(fields []arrow.Field) ([]types.Field, error) {
	imported := make([]types.Field, len(fields))
	for i, field := range fields {
		t, err := importType(field.Type)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", field.Name, err)
		}
		if name, _ := field.Metadata.GetValue(TypeKey); t.Kind == types.KindBinary && name == types.Variant.SQL() {
			t = types.Variant
		}
		imported[i] = types.Field{Name: field.Name, Type: t, NotNull: !field.Nullable}
	}
	return imported, nil
}

func importType(t arrow.DataType) (types.Type, error) {
	switch t := t.(type) {
	case *arrow.Uint8Type:
		return types.SmallInt, nil
	case *arrow.Uint16Type:
		return types.Int, nil
	case *arrow.Uint32Type:
		return types.BigInt, nil
	case *arrow.Uint64Type:
		return types.Decimal(20, 0), nil
	case *arrow.StringType, *arrow.LargeStringType:
		return types.String, nil
	case *arrow.BinaryType, *arrow.LargeBinaryType, *arrow.FixedSizeBinaryType:
		return types.Binary, nil
	case *arrow.Time32Type:
		return types.Time, nil
	case *arrow.Date64Type:
		return types.Date, nil
	case *arrow.TimestampType:
		if t.TimeZone == "" {
			return types.TimestampNTZ, nil
		}
	case *arrow.Decimal128Type:
		if t.Scale >= 0 && t.Scale <= t.Precision && t.Precision <= types.MaxPrecision {
			return types.Decimal(int(t.Precision), int(t.Scale)), nil
		}
	case *arrow.DictionaryType:
		return importType(t.ValueType)
	case *arrow.StructType:
		fields, err := ImportFields(t.Fields())
		return types.Struct(fields...), err
	case arrow.ListLikeType:
		return importListType(t)
	}
	for _, pair := range plainTypes {
		if pair.arrow.ID() == t.ID() {
			return pair.sql, nil
		}
	}
	return types.Type{}, &UnsupportedError{t}
}

func importListType(t arrow.ListLikeType) (types.Type, error) {
	fields, err := ImportFields([]arrow.Field{t.ElemField()})
	if err != nil {
		return types.Type{}, err
	}
	element := fields[0].Type
	if t.ID() == arrow.MAP {
		return types.Map(element.Fields()[0].Type, element.Fields()[1].Type), nil
	}
	return types.Array(element), nil
}
