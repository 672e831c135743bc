package bind

import (
	"math"
	"strconv"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/datetime"
	"lakescript/engine/decimal"
	"lakescript/engine/plan"
	"lakescript/engine/sqlerr"
	"lakescript/engine/syntax"
)

// literalTypes has the type of each kind of literal whose text does not decide it.
var literalTypes = [...]types.Type{
	syntax.TinyIntLiteral: types.TinyInt, syntax.SmallIntLiteral: types.SmallInt, syntax.BigIntLiteral: types.BigInt,
	syntax.FloatLiteral: types.Float, syntax.DoubleLiteral: types.Double,
	syntax.StringLiteral: types.String, syntax.BinaryLiteral: types.Binary,
	syntax.DateLiteral: types.Date, syntax.TimeLiteral: types.Time, syntax.TimestampLiteral: types.Timestamp,
	syntax.TimestampNTZLiteral: types.TimestampNTZ, syntax.TimestampLTZLiteral: types.Timestamp,
}

func (b *Binder) literal(e *syntax.Literal) *plan.Expr {
	t := literalTypes[e.Kind]
	switch e.Kind {
	case syntax.NullLiteral:
		return plan.Null(types.Null)
	case syntax.BooleanLiteral:
		return plan.Bool(e.Text == "true")
	case syntax.IntegerLiteral:
		return narrowestInteger(e.Text)
	case syntax.DecimalLiteral:
		return decimalLiteral(e.Text)
	case syntax.StringLiteral, syntax.BinaryLiteral:
		return plan.Literal(vector.TextScalar(t, e.Text))
	}
	if t.IsNumeric() {
		return suffixedNumber(e.Text, t)
	}
	parsed := must(datetime.ParseLiteral(t, e.Text, b.Env.Zone, b.now))
	return integerOf(parsed.Type, parsed.Value)
}

// now reads the clock for a value that becomes part of the plan.
func (b *Binder) now() int64 {
	b.singleUse = true
	return b.Env.Now()
}

func narrowestInteger(text string) *plan.Expr {
	x, err := strconv.ParseInt(text, 10, 64)
	switch {
	case err != nil:
		return decimalLiteral(text)
	case x < math.MinInt32 || x > math.MaxInt32:
		return plan.BigInt(x)
	}
	return plan.Int(int32(x))
}

func decimalLiteral(text string) *plan.Expr {
	x, t, err := decimal.ParseLiteral(text)
	check(err)
	value := vector.NewScalar(t)
	decimal.Set(value, 0, x)
	value.SetValid(0)
	return plan.Literal(value)
}

func suffixedNumber(text string, t types.Type) *plan.Expr {
	bits := 8 * t.Layout().Width()
	if t.IsInteger() {
		if x, err := strconv.ParseInt(text, 10, bits); err == nil {
			return integerOf(t, x)
		}
	} else if x, err := strconv.ParseFloat(text, bits); err == nil {
		if t.Kind == types.KindFloat {
			return plan.Literal(vector.ScalarOf(t, float32(x)))
		}
		return plan.Literal(vector.ScalarOf(t, x))
	}
	panic(failure{sqlerr.NumericLiteralRange.New(text, t.SQL())})
}

// integerOf is a literal of any type that is stored as an integer.
func integerOf(t types.Type, x int64) *plan.Expr {
	value := vector.NewScalar(t)
	value.SetInt(0, x)
	value.SetValid(0)
	return plan.Literal(value)
}

func interval(e *syntax.Interval) *plan.Expr {
	var parsed datetime.Literal
	switch {
	case e.Parts != nil:
		parts := mapped(e.Parts, func(part syntax.IntervalPart) datetime.IntervalPart { return datetime.IntervalPart(part) })
		parsed = must(datetime.IntervalOfParts(parts))
	case e.Type.IsInterval():
		parsed = must(datetime.IntervalOfType(e.Text, e.Type))
	default:
		parsed = must(datetime.IntervalOfText(e.Text))
	}
	return integerOf(parsed.Type, parsed.Value)
}

// ordinal returns the position that an INT literal stands for in GROUP BY or ORDER BY.
func ordinal(e syntax.Expr) (position int, ok bool) {
	literal, ok := e.(*syntax.Literal)
	if !ok || literal.Kind != syntax.IntegerLiteral {
		return 0, false
	}
	x, err := strconv.ParseInt(literal.Text, 10, 32)
	return int(x), err == nil
}
