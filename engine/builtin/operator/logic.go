package operator

import (
	"encoding/binary"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
)

// eightTrues is eight booleans read as one word.
const eightTrues = 0x0101010101010101

var not = fn.Overload{
	Args: []types.Type{types.Boolean}, Result: types.Boolean, Infallible: true,
	NewKernel: fn.Stateless(func(call *fn.Call) error {
		rows := call.CollapseConstants()
		out, xs := call.Out.Bytes()[:rows], call.Args[0].Bytes()[:rows]
		for ; len(out) >= 8 && len(xs) >= 8; out, xs = out[8:], xs[8:] {
			binary.LittleEndian.PutUint64(out, binary.LittleEndian.Uint64(xs)^eightTrues)
		}
		for i, x := range xs {
			out[i] = x ^ 1
		}
		return nil
	}),
	NewStep: func(_ *fn.Env, args []*vector.Vector, out *vector.Vector) fn.Step {
		x, r := vector.SlotOf[bool](args[0]), vector.SlotOf[bool](out)
		return func() error {
			*r.Value, *r.Valid = !*x.Value, *x.Valid
			return nil
		}
	},
}

// nullTest resolves isnotnull if negate is 0, and isnull if it is 1.
func nullTest(negate uint8) func(*fn.Site) (fn.Overload, error) {
	kernel := fn.Stateless(func(call *fn.Call) error {
		rows := call.CollapseConstants()
		spreadBits(call.Out.Bytes()[:rows], call.Args[0].Validity(), negate)
		return nil
	})
	step := func(_ *fn.Env, args []*vector.Vector, out *vector.Vector) fn.Step {
		valid, r := args[0].ValidWord(), vector.SlotOf[uint8](out)
		return func() error {
			*r.Value, *r.Valid = uint8(*valid&1)^negate, 1
			return nil
		}
	}
	return func(site *fn.Site) (fn.Overload, error) {
		return fn.Overload{
			Args: site.Types(), Result: types.Boolean, SeesNulls: true, Infallible: true, NewKernel: kernel, NewStep: step,
		}, nil
	}
}

// spreadBits turns a bitmap, in which nil means all set, into booleans.
func spreadBits(out []uint8, bitmap []uint64, negate uint8) {
	flip, eight := uint64(negate)*eightTrues, uint64(eightTrues)
	for i := 0; i < len(out); i += 8 {
		if bitmap != nil {
			// Copy eight bits to every byte, keep a different one in each, and carry it to the top of its byte.
			kept := bitmap[i>>6] >> (i & 63) & 0xff * eightTrues & 0x8040201008040201
			eight = (kept + 0x7f*eightTrues) >> 7 & eightTrues
		}
		if i+8 <= len(out) {
			binary.LittleEndian.PutUint64(out[i:], eight^flip)
			continue
		}
		for k := range out[i:] {
			out[i+k] = uint8((eight ^ flip) >> (8 * k))
		}
	}
}
