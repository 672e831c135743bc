// Package numeric declares the functions of numbers: mathematics, rounding, bits, random values, and
// conversion to and from formatted text.
package numeric

import (
	"slices"
	"strings"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
)

// Functions lists the mathematical functions.
var Functions = slices.Concat(mathFunctions, trigonometricFunctions, roundFunctions, choiceFunctions, bitFunctions, randomFunctions)

// Conversions lists the functions that turn a value into another type.
var Conversions = slices.Concat(radixFunctions, formatFunctions, castFunctions)

var oneValue = []string{"expr"}

var castFunctions = []*fn.Function{
	castTo("boolean", "'yes'", "true"),
	castTo("tinyint", "'-7'", "-7"),
	castTo("smallint", "300.9", "300"),
	castTo("int", "' 42 '", "42"),
	castTo("bigint", "3E9", "3000000000"),
	castTo("float", "'0.25'", "0.25"),
	castTo("double", "12345678", "1.2345678E7"),
	castTo("decimal", "2.5", "3"),
	castTo("string", "1.50", "1.50"),
	castTo("binary", "'ab'", "6162"),
	castTo("date", "'2024-2-9'", "2024-02-09"),
	castTo("time", "'7:30'", "07:30:00"),
	castTo("timestamp", "'2024-02-09 7:30'", "2024-02-09 07:30:00"),
}

func castTo(name, argument, want string) *fn.Function {
	cast := "CAST(expr AS " + strings.ToUpper(name) + ")"
	return &fn.Function{
		Name: name, Params: oneValue, Expands: cast,
		Doc:      "Is short for " + cast + ".",
		Examples: []fn.Example{{SQL: name + "(" + argument + ")", Want: want}},
	}
}

// withSetting adds to an overload of one argument the constant arguments that were read while binding.
func withSetting(site *fn.Site, o fn.Overload) fn.Overload {
	o.Args = append(o.Args[:1:1], site.Types()[1:]...)
	return o
}

// decimalFor returns the decimal type that an argument is cast to by a function that takes only decimals.
func decimalFor(site *fn.Site, i int) (types.Type, error) {
	switch t := site.Args[i].Type; {
	case t.Kind == types.KindFloat:
		return types.Decimal(14, 7), nil
	case t.Kind == types.KindDouble:
		return types.Decimal(30, 15), nil
	case t.IsNumeric():
		return fn.AsDecimal(t), nil
	case t.Kind == types.KindString || t.Kind == types.KindNull:
		return types.Decimal(types.MaxPrecision, 18), nil
	}
	return types.Null, site.Mismatch(i, "a number")
}

// appending lifts a function that writes a string or a binary to a buffer.
//
//go:noinline
func appending[A fn.Native](arg fn.Of[A], result fn.Of[string], write func(dst []byte, x A) ([]byte, error)) fn.Overload {
	return fn.Overload{Args: []types.Type{arg.Type}, Result: result.Type, NewKernel: fn.Stateless(func(call *fn.Call) error {
		xs := fn.ColumnOf[A](call.Args[0])
		return call.AppendEach(func(dst []byte, _ []*vector.Vector, row int) ([]byte, error) { return write(dst, xs.At(row)) })
	})}
}

func appendRepeated(dst []byte, c byte, n int) []byte {
	for range n {
		dst = append(dst, c)
	}
	return dst
}
