package fn

import (
	"math"
	"slices"
	"strings"

	"lakescript/arrowtable/types"
)

// Impossible is the cost of a cast that is not implicit.
const Impossible = math.MaxInt32

// The costs of implicit casts. Widening costs the distance between the kinds, which is less than all but the first.
const (
	costRelabel    = 1
	costParseFirst = 19 // a string used as a number is a DOUBLE
	costParse      = 20
	costNarrow     = 30
	costPrint      = 40
)

// CastCost ranks the implicit cast of a function's argument, by Spark's ANSI rules.
func CastCost(from, to types.Type) int {
	switch {
	case from.Equal(to):
		return 0
	case from.Kind == types.KindNull, from.Kind == to.Kind && !from.IsNested():
		return costRelabel
	case from.IsNested() || to.IsNested():
		return nestedCost(from, to)
	case to.Kind == types.KindVariant || to.Kind == types.KindNull:
		return Impossible
	case from.Kind == types.KindString && (to.Kind == types.KindDouble || to.Kind == types.KindTimestamp):
		return costParseFirst
	case from.Kind == types.KindString && to.Kind != types.KindCalendar:
		return costParse
	case to.Kind == types.KindString:
		return costPrint
	case from.IsNumeric() && to.IsNumeric(), from.IsDatetime() && to.IsDatetime():
		return widenCost(from.Kind, to.Kind)
	}
	return Impossible
}

func widenCost(from, to types.Kind) int {
	switch {
	case to < from:
		return costNarrow + int(from-to)
	case to == types.KindFloat, to == types.KindTimestampNTZ:
		return int(to-from) + 3 // DOUBLE and TIMESTAMP, one step further, are preferred
	}
	return int(to-from) + 1
}

func nestedCost(from, to types.Type) int {
	if from.Kind != to.Kind || len(from.Fields()) != len(to.Fields()) {
		return Impossible
	}
	worst := costRelabel
	for i, field := range from.Fields() {
		worst = max(worst, CastCost(field.Type, to.Fields()[i].Type))
	}
	return worst
}

// CommonType returns the type that CASE, UNION, coalesce and array give to values of all these types.
func CommonType(all ...types.Type) (types.Type, bool) {
	common := types.Null
	for _, t := range all {
		var ok bool
		if common, ok = wider(common, t); !ok {
			return common, false
		}
	}
	return common, true
}

func wider(a, b types.Type) (types.Type, bool) {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a.Kind == types.KindNull || a.Equal(b):
		return b, true
	case a.Kind == b.Kind:
		return widerOfKind(a, b)
	case a.IsNumeric() && b.IsNumeric():
		return widerNumber(a, b), true
	case a.IsDatetime() && b.IsDatetime():
		return b, true
	case a.Kind == types.KindString:
		return widerThanString(b)
	case b.Kind == types.KindString:
		return widerThanString(a)
	}
	return b, false
}

func widerOfKind(a, b types.Type) (types.Type, bool) {
	switch {
	case a.Kind == types.KindDecimal:
		return widerNumber(a, b), true
	case a.IsInterval():
		return types.Interval(min(a.From, b.From), max(a.To, b.To)), true
	case a.IsNested():
		return widerNested(a, b)
	}
	return types.Type{Kind: a.Kind, Precision: max(a.Precision, b.Precision), Collation: max(a.Collation, b.Collation)}, true
}

func widerNested(a, b types.Type) (types.Type, bool) {
	if len(a.Fields()) != len(b.Fields()) {
		return a, false
	}
	fields := slices.Clone(a.Fields())
	for i, other := range b.Fields() {
		common, ok := wider(fields[i].Type, other.Type)
		if !ok || !strings.EqualFold(fields[i].Name, other.Name) {
			return a, false
		}
		fields[i].Type, fields[i].NotNull = common, fields[i].NotNull && other.NotNull
	}
	switch a.Kind {
	case types.KindArray:
		return types.Array(fields[0].Type), true
	case types.KindMap: // a string that is no valid number or date would leave a NULL key
		key := fields[0].Type
		parses := key.Kind != types.KindString && (a.Key().Kind == types.KindString || b.Key().Kind == types.KindString)
		return types.Map(key, fields[1].Type), !parses
	}
	return types.Struct(fields...), true
}

// widerNumber takes the narrower kind first.
func widerNumber(a, b types.Type) types.Type {
	switch {
	case b.IsFloating():
		return types.Double
	case b.IsInteger():
		return b
	}
	a = AsDecimal(a)
	whole := int(max(a.Precision-a.Scale, b.Precision-b.Scale))
	// Past 38 digits, the fraction gives way.
	scale := min(int(max(a.Scale, b.Scale)), types.MaxPrecision-whole)
	return types.Decimal(whole+scale, scale)
}

func widerThanString(t types.Type) (types.Type, bool) {
	switch {
	case t.IsInteger():
		return types.BigInt, true
	case t.IsNumeric():
		return types.Double, true
	}
	return t, t.Kind <= types.KindTime || t.Kind == types.KindVariant
}

// AsDecimal returns the decimal type that holds every value of an integer type. It passes others through.
func AsDecimal(t types.Type) types.Type {
	if !t.IsInteger() {
		return t
	}
	return types.Decimal([...]int{3, 5, 10, 20}[t.Kind-types.KindTinyInt], 0)
}
