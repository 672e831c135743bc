package parquet

import (
	"slices"

	pq "github.com/parquet-go/parquet-go"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/sqlerr"
)

// maxInt32Precision is that of the widest decimal that is stored in 32 bits.
const maxInt32Precision = 9

// orderedGroup keeps the order of its fields, which a plain group sorts by name.
type orderedGroup struct {
	pq.Group
	names []string
}

func (g orderedGroup) Fields() []pq.Field {
	sorted, fields := slices.Sorted(slices.Values(g.names)), make([]pq.Field, len(g.names))
	byName := g.Group.Fields()
	for i, name := range g.names {
		at, _ := slices.BinarySearch(sorted, name)
		fields[i] = byName[at]
	}
	return fields
}

func (w *Writer) newShredder(t types.Type, id FieldID) (*shredder, error) {
	switch {
	case t.Kind == types.KindCalendar || t.Kind == types.KindStruct && len(t.Fields()) == 0:
		return nil, sqlerr.Unsupported.New("storing values of type " + t.SQL() + " in Parquet files")
	case t.Kind == types.KindVariant:
		return &shredder{kind: t.Kind, node: pq.Variant(), parts: []*shredder{w.variantPart(variantMetadata), w.variantPart(variantValue)}}, nil
	case !t.IsNested():
		leaf := w.newLeaf(t.Kind)
		leaf.node, leaf.convert = leaf.storage(t)
		return leaf, nil
	}
	s, group := &shredder{kind: t.Kind}, orderedGroup{Group: pq.Group{}}
	for i, field := range t.Fields() {
		var partID FieldID
		if i < len(id.Parts) {
			partID = id.Parts[i]
		}
		part, err := w.newShredder(field.Type, partID)
		if err != nil {
			return nil, err
		}
		if group.Group[field.Name] != nil {
			return nil, sqlerr.ColumnAlreadyExists.New(types.QuoteName(field.Name))
		}
		if part.required = t.Kind == types.KindMap && i == 0; !part.required {
			part.node = pq.Optional(part.node)
		}
		if partID.Number != 0 {
			part.node = pq.FieldID(part.node, partID.Number)
		}
		s.parts, group.names, group.Group[field.Name] = append(s.parts, part), append(group.names, field.Name), part.node
	}
	switch s.node = group; t.Kind {
	case types.KindArray:
		s.node = pq.List(s.parts[0].node)
	case types.KindMap:
		s.node = pq.Map(s.parts[0].node, s.parts[1].node)
	}
	return s, nil
}

func (w *Writer) newLeaf(kind types.Kind) *shredder {
	leaf := &shredder{kind: kind, column: len(w.leaves)}
	w.leaves = append(w.leaves, leaf)
	return leaf
}

func (w *Writer) variantPart(convert func(*vector.Vector, int) pq.Value) *shredder {
	leaf := w.newLeaf(types.KindBinary)
	leaf.required, leaf.convert = true, convert
	return leaf
}

// storage returns how a type that is not nested is stored, and the function that converts its values.
func (s *shredder) storage(t types.Type) (pq.Node, func(*vector.Vector, int) pq.Value) {
	precision, scale := int(t.Precision), int(t.Scale)
	switch t.Kind {
	case types.KindNull, types.KindBoolean:
		return pq.Leaf(pq.BooleanType), boolValue
	case types.KindTinyInt, types.KindSmallInt:
		return pq.Int(8 * t.Layout().Width()), int32Value
	case types.KindInt, types.KindYearMonth:
		return pq.Leaf(pq.Int32Type), int32Value
	case types.KindBigInt, types.KindDayTime:
		return pq.Leaf(pq.Int64Type), int64Value
	case types.KindFloat:
		return pq.Leaf(pq.FloatType), floatValue
	case types.KindDouble:
		return pq.Leaf(pq.DoubleType), doubleValue
	case types.KindString:
		return pq.Encoded(pq.String(), &pq.RLEDictionary), textValue
	case types.KindBinary:
		return pq.Encoded(pq.Leaf(pq.ByteArrayType), &pq.Plain), textValue
	case types.KindDate:
		return pq.Date(), int32Value
	case types.KindTimestamp, types.KindTimestampNTZ:
		return pq.TimestampAdjusted(pq.Microsecond, t.Kind == types.KindTimestamp), int64Value
	case types.KindTime:
		return pq.TimeAdjusted(pq.Microsecond, false), int64Value
	}
	switch {
	case precision <= maxInt32Precision:
		return pq.Decimal(scale, precision, pq.Int32Type), int32Value
	case precision <= types.MaxShortPrecision:
		return pq.Decimal(scale, precision, pq.Int64Type), int64Value
	}
	return pq.Decimal(scale, precision, pq.FixedLenByteArrayType(t.Layout().Width())), s.wideDecimalValue
}
