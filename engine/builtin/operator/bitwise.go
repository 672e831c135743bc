package operator

import (
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
)

var (
	bitAnd = arithmetic{"&", integerKinds(and[int8], and[int16], and[int32], and[int64]), nil, types.Int}
	bitOr  = arithmetic{"|", integerKinds(or[int8], or[int16], or[int32], or[int64]), nil, types.Int}
	bitXor = arithmetic{"^", integerKinds(xor[int8], xor[int16], xor[int32], xor[int64]), nil, types.Int}
	bitNot = integerKinds(complement[int8], complement[int16], complement[int32], complement[int64])
)

func and[T vector.Integer](t types.Type) fn.Overload {
	return dyadic(t, func(x, y T) (T, error) { return x & y, nil }).NeverFails()
}

func or[T vector.Integer](t types.Type) fn.Overload {
	return dyadic(t, func(x, y T) (T, error) { return x | y, nil }).NeverFails()
}

func xor[T vector.Integer](t types.Type) fn.Overload {
	return dyadic(t, func(x, y T) (T, error) { return x ^ y, nil }).NeverFails()
}

func complement[T vector.Integer](t types.Type) fn.Overload {
	return fn.Pure(fn.Of[T]{Type: t}, fn.Of[T]{Type: t}, func(x T) T { return ^x })
}

func resolveComplement(site *fn.Site) (fn.Overload, error) {
	t := site.Args[0].Type
	if t.Kind == types.KindNull {
		t = types.Int
	}
	if !t.IsInteger() {
		return fn.Overload{}, site.Mismatch(0, "an integer")
	}
	return bitNot[t.Kind](t), nil
}

// shift resolves a shift of a BIGINT, or else of an INT. As in Java, the count wraps at the width.
func shift(narrow func(x, n int32) int32, wide func(x int64, n int32) int64) func(*fn.Site) (fn.Overload, error) {
	return func(site *fn.Site) (fn.Overload, error) {
		if site.Args[0].Type.Kind == types.KindBigInt {
			return site.Choose(fn.PureDyadic(fn.BigInt, fn.Int, fn.BigInt, wide))
		}
		return site.Choose(fn.PureDyadic(fn.Int, fn.Int, fn.Int, narrow))
	}
}

var bitwiseFunctions = []*fn.Function{
	{
		Name: "&", Params: operands, Resolve: bitAnd.resolve,
		Doc:      "Returns the bits that are set in both integers.",
		Examples: []fn.Example{{SQL: "12 & 10", Want: "8"}},
	},
	{
		Name: "|", Params: operands, Resolve: bitOr.resolve,
		Doc:      "Returns the bits that are set in either integer.",
		Examples: []fn.Example{{SQL: "12 | 10", Want: "14"}},
	},
	{
		Name: "^", Params: operands, Resolve: bitXor.resolve,
		Doc:      "Returns the bits that are set in exactly one of two integers.",
		Examples: []fn.Example{{SQL: "12 ^ 10", Want: "6"}},
	},
	{
		Name: "~", Params: operand, Resolve: resolveComplement,
		Doc:      "Flips every bit of an integer.",
		Examples: []fn.Example{{SQL: "~12", Want: "-13"}},
	},
	{
		Name: "shiftleft", Aliases: []string{"<<"}, Params: []string{"expr", "n"},
		Resolve:  shift(func(x, n int32) int32 { return x << (n & 31) }, func(x int64, n int32) int64 { return x << (n & 63) }),
		Doc:      "Moves the bits of an INT or BIGINT n places up. Bits that leave are lost, and n wraps at the width.",
		Examples: []fn.Example{{SQL: "shiftleft(3, 4), 1 << 33, 1L << 33", Want: "48 | 2 | 8589934592"}},
	},
	{
		Name: "shiftright", Aliases: []string{">>"}, Params: []string{"expr", "n"},
		Resolve:  shift(func(x, n int32) int32 { return x >> (n & 31) }, func(x int64, n int32) int64 { return x >> (n & 63) }),
		Doc:      "Moves the bits of an INT or BIGINT n places down, keeping the sign.",
		Examples: []fn.Example{{SQL: "shiftright(48, 4), -48 >> 4", Want: "3 | -3"}},
	},
	{
		Name: "shiftrightunsigned", Aliases: []string{">>>"}, Params: []string{"expr", "n"},
		Resolve: shift(func(x, n int32) int32 { return int32(uint32(x) >> (n & 31)) },
			func(x int64, n int32) int64 { return int64(uint64(x) >> (n & 63)) }),
		Doc:      "Moves the bits of an INT or BIGINT n places down, filling in zeros.",
		Examples: []fn.Example{{SQL: "shiftrightunsigned(-1, 28)", Want: "15"}},
	},
}
