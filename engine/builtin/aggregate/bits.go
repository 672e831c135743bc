package aggregate

import (
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

var bitFunctions = []*fn.Function{
	{
		Name: "bool_and", Aliases: []string{"every"}, Kind: fn.Aggregate, Params: oneValue,
		Doc:       "Returns whether every value that is not NULL is true.",
		Examples:  []fn.Example{over("bool_and(x > 1)", "(2), (NULL), (1)", "false")},
		Overloads: []fn.Overload{extremeOverload(types.Boolean, false)},
	},
	{
		Name: "bool_or", Aliases: []string{"any", "some"}, Kind: fn.Aggregate, Params: oneValue,
		Doc:       "Returns whether any value is true.",
		Examples:  []fn.Example{over("bool_or(x > 1)", "(2), (NULL), (1)", "true")},
		Overloads: []fn.Overload{extremeOverload(types.Boolean, true)},
	},
	bitwise("bit_and", "all the integers", "4", func(x, y int64) int64 { return x & y }),
	bitwise("bit_or", "any of the integers", "14", func(x, y int64) int64 { return x | y }),
	bitwise("bit_xor", "an odd number of the integers", "10", func(x, y int64) int64 { return x ^ y }),
	{
		Name: "bitmap_construct_agg", Kind: fn.Aggregate, Params: []string{"position"},
		Doc:       "Returns a bitmap of 32768 bits in which those at the positions are set. See bitmap_bit_position.",
		Examples:  []fn.Example{over("bitmap_count(bitmap_construct_agg(x))", "(0), (9), (9)", "2")},
		Overloads: bitmapOverload(types.BigInt, 0, setBit),
	},
	{
		Name: "bitmap_or_agg", Kind: fn.Aggregate, Params: []string{"bitmap"},
		Doc:       "Returns the union of bitmaps.",
		Examples:  []fn.Example{over("bitmap_count(bitmap_or_agg(x))", "(X'0C'), (X'06')", "3")},
		Overloads: bitmapOverload(types.Binary, 0, uniteWith(0)),
	},
	{
		Name: "bitmap_and_agg", Kind: fn.Aggregate, Params: []string{"bitmap"},
		Doc:       "Returns the intersection of bitmaps.",
		Examples:  []fn.Example{over("bitmap_count(bitmap_and_agg(x))", "(X'0C'), (X'06')", "1")},
		Overloads: bitmapOverload(types.Binary, 0xFF, uniteWith(0xFF)),
	},
}

func bitwise(name, which, want string, combine func(x, y int64) int64) *fn.Function {
	return &fn.Function{
		Name: name, Kind: fn.Aggregate, Params: oneValue,
		Doc:      "Returns the bits that are set in " + which + ".",
		Examples: []fn.Example{over(name+"(x)", "(12), (NULL), (6)", want)},
		Resolve: func(site *fn.Site) (fn.Overload, error) {
			switch site.Args[0].Type.Kind {
			case types.KindTinyInt:
				return bitwiseOverload(fn.TinyInt, combine), nil
			case types.KindSmallInt:
				return bitwiseOverload(fn.SmallInt, combine), nil
			case types.KindInt, types.KindNull:
				return bitwiseOverload(fn.Int, combine), nil
			case types.KindBigInt:
				return bitwiseOverload(fn.BigInt, combine), nil
			}
			return fn.Overload{}, site.Mismatch(0, "an integer")
		},
	}
}

type bitCell struct {
	bits int64
	seen bool
}

func bitwiseOverload[T vector.Integer](of fn.Of[T], combine func(x, y int64) int64) fn.Overload {
	merge := func(a, b bitCell) bitCell {
		if a.seen && b.seen {
			return bitCell{combine(a.bits, b.bits), true}
		}
		return bitCell{a.bits | b.bits, a.seen || b.seen}
	}
	add := func(cells []bitCell, args []*vector.Vector, groups []int32, rows int) {
		for row, x := range vector.Values[T](args[0])[:rows] {
			cell := &cells[groupOf(groups, row)]
			*cell = merge(*cell, bitCell{int64(x), true})
		}
	}
	result := func(cell bitCell) (T, error) {
		if !cell.seen {
			return 0, fn.ErrNull
		}
		return T(cell.bits), nil
	}
	return overload(of.Type, func() fn.Accumulator { return &folds[bitCell, T]{add: add, merge: merge, result: result} }, of.Type)
}

// registers is an aggregate whose state is a fixed number of bytes, at first zero. It ignores NULLs.
type registers struct {
	states[byte]
	size   int
	add    func(state []byte, arg *vector.Vector, row int) error
	merge  func(state, other []byte)
	result func(state []byte, out *vector.Vector, row int)
}

func (r *registers) Grow(groups int) { r.states.Grow(groups * r.size) }

func (r *registers) of(group int32) []byte { return r.cells[int(group)*r.size:][:r.size] }

func (r *registers) Update(args []*vector.Vector, groups []int32, rows int) (err error) {
	for row := 0; row < rows && err == nil; row++ {
		if !args[0].IsNull(row) {
			err = r.add(r.of(groupOf(groups, row)), args[0], row)
		}
	}
	return err
}

func (r *registers) Merge(other fn.Accumulator, from, into []int32) error {
	for i, g := range from {
		r.merge(r.of(into[i]), other.(*registers).of(g))
	}
	return nil
}

func (r *registers) Result(first int, out *vector.Vector) error {
	for i := range out.Len() {
		r.result(r.of(int32(first+i)), out, i)
	}
	return nil
}

const bitmapBytes = 4096

// bitmapOverload keeps a union of bits. An intersection is the union of the flipped bitmaps, flipped.
func bitmapOverload(arg types.Type, flip byte, add func([]byte, *vector.Vector, int) error) []fn.Overload {
	merge := func(state, other []byte) {
		for i, b := range other {
			state[i] |= b
		}
	}
	result := func(state []byte, out *vector.Vector, row int) {
		var bitmap [bitmapBytes]byte
		for i, b := range state {
			bitmap[i] = b ^ flip
		}
		out.SetBytes(row, bitmap[:])
	}
	return []fn.Overload{overload(types.Binary, func() fn.Accumulator {
		return &registers{size: bitmapBytes, add: add, merge: merge, result: result}
	}, arg)}
}

func setBit(state []byte, arg *vector.Vector, row int) error {
	position := vector.At[int64](arg, row)
	if position < 0 || position >= 8*bitmapBytes {
		return sqlerr.BitmapPosition.New(position, 8*bitmapBytes)
	}
	state[position/8] |= 1 << (position % 8)
	return nil
}

func uniteWith(flip byte) func([]byte, *vector.Vector, int) error {
	return func(state []byte, arg *vector.Vector, row int) error {
		var padded [bitmapBytes]byte
		copy(padded[:], arg.Text(row))
		for i := range state {
			state[i] |= padded[i] ^ flip
		}
		return nil
	}
}
