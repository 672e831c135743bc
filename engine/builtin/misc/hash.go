package misc

import (
	"encoding/binary"
	"math"

	"github.com/cespare/xxhash/v2"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/builtin/murmur"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

var hashFunctions = []*fn.Function{
	{
		Name: "hash", Params: []string{"expr", "exprs..."},
		Doc:      "Returns Spark's 32-bit Murmur3 hash of the arguments. It depends on their types, and skips NULLs.",
		Examples: []fn.Example{{SQL: "hash(1, 'a')", Want: "-936062819"}},
		Resolve:  hashing(types.Int, func() algorithm[int32] { return murmurHash{} }),
	},
	XXHash64,
}

// XXHash64 is exported because approx_count_distinct must hash as it does.
var XXHash64 = &fn.Function{
	Name: "xxhash64", Params: []string{"expr", "exprs..."},
	Doc:      "Returns Spark's 64-bit xxHash of the arguments. It depends on their types, and skips NULLs.",
	Examples: []fn.Example{{SQL: "xxhash64(1.5)", Want: "3132713209420183794"}},
	Resolve:  hashing(types.BigInt, func() algorithm[int64] { return new(xxHash) }),
}

// The seed, and the bits of Java's one NaN.
const (
	firstSeed = 42
	floatNaN  = 0x7fc00000
	doubleNaN = 0x7ff8 << 48
)

type hashCode interface{ int32 | int64 }

// algorithm hashes the three kinds of value to which Spark reduces all others.
type algorithm[H hashCode] interface {
	ofInt(x uint32, seed H) H
	ofLong(x uint64, seed H) H
	ofBytes(b []byte, seed H) H
}

type murmurHash struct{}

func (murmurHash) ofInt(x uint32, seed int32) int32   { return int32(murmur.Int(x, uint32(seed))) }
func (murmurHash) ofLong(x uint64, seed int32) int32  { return int32(murmur.Long(x, uint32(seed))) }
func (murmurHash) ofBytes(b []byte, seed int32) int32 { return int32(murmur.Bytes(b, uint32(seed))) }

type xxHash struct {
	state xxhash.Digest
	word  [8]byte
}

func (h *xxHash) ofInt(x uint32, seed int64) int64 {
	return h.ofBytes(binary.LittleEndian.AppendUint32(h.word[:0], x), seed)
}

func (h *xxHash) ofLong(x uint64, seed int64) int64 {
	return h.ofBytes(binary.LittleEndian.AppendUint64(h.word[:0], x), seed)
}

func (h *xxHash) ofBytes(b []byte, seed int64) int64 {
	h.state.ResetWithSeed(uint64(seed))
	_, _ = h.state.Write(b) // it cannot fail
	return int64(h.state.Sum64())
}

func hashing[H hashCode](result types.Type, newAlgorithm func() algorithm[H]) func(*fn.Site) (fn.Overload, error) {
	return func(site *fn.Site) (fn.Overload, error) {
		for _, arg := range site.Args {
			if arg.Type.Contains(func(t types.Type) bool { return t.Kind == types.KindMap }) {
				return fn.Overload{}, sqlerr.HashOfMap.New(site.Name)
			}
			if arg.Type.Contains(func(t types.Type) bool { return t.Kind == types.KindVariant }) {
				return fn.Overload{}, sqlerr.HashOfVariant.New(site.Name)
			}
		}
		return fn.Overload{Args: site.Types(), Result: result, SeesNulls: true, Infallible: true, NewKernel: func(*fn.Env) fn.Kernel {
			return (&hasher[H]{algorithm: newAlgorithm()}).run
		}}, nil
	}
}

// hasher makes the hash of each value the seed of the next.
type hasher[H hashCode] struct {
	algorithm[H]
	wide [16]byte
}

func (h *hasher[H]) run(call *fn.Call) error {
	out := vector.Values[H](call.Out)
	for row := range out {
		out[row] = firstSeed
	}
	for _, arg := range call.Args {
		for row, seed := range out {
			out[row] = h.value(arg, row, seed)
		}
	}
	return nil
}

func (h *hasher[H]) value(v *vector.Vector, row int, seed H) H {
	if v.Type.Kind == types.KindNull || v.IsNull(row) {
		return seed
	}
	switch v.Layout() {
	case types.LayoutBool:
		return h.ofInt(uint32(vector.BoolToInt(vector.At[bool](v, row))), seed)
	case types.LayoutInt8, types.LayoutInt16, types.LayoutInt32:
		return h.ofInt(uint32(v.Int(row)), seed)
	case types.LayoutInt64:
		if v.Type.Kind == types.KindTime { // Spark counts nanoseconds
			return h.ofLong(uint64(v.Int(row)*1000), seed)
		}
		return h.ofLong(vector.At[uint64](v, row), seed)
	case types.LayoutInt128:
		return h.ofBytes(h.shortestBytes(vector.At[types.Int128](v, row)), seed)
	case types.LayoutFloat32:
		x := vector.At[float32](v, row)
		return h.ofInt(canonical(float64(x), math.Float32bits(x), floatNaN), seed)
	case types.LayoutFloat64:
		x := vector.At[float64](v, row)
		return h.ofLong(canonical(x, math.Float64bits(x), doubleNaN), seed)
	case types.LayoutCalendar:
		x := vector.At[types.CalendarInterval](v, row)
		return h.ofInt(uint32(x.Months), h.ofInt(uint32(x.Days), h.ofLong(uint64(x.Micros), seed)))
	case types.LayoutView:
		return h.ofBytes(vector.AsBytes(v.Text(row)), seed)
	case types.LayoutList:
		elements := v.Range(row)
		for i := elements.Offset; i < elements.End(); i++ {
			seed = h.value(v.Children[0], int(i), seed)
		}
	case types.LayoutStruct:
		for _, field := range v.Children {
			seed = h.value(field, row&v.Mask(), seed)
		}
	}
	return seed
}

// canonical gives both zeros the same bits, and all NaNs too.
func canonical[B uint32 | uint64](x float64, bits, nan B) B {
	switch {
	case x == 0:
		return 0
	case math.IsNaN(x):
		return nan
	}
	return bits
}

// shortestBytes returns x in big-endian two's complement, without the bytes that only repeat the sign.
func (h *hasher[H]) shortestBytes(x types.Int128) []byte {
	b := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(h.wide[:0], uint64(x.Hi)), x.Lo)
	for len(b) > 1 && int8(b[0]) == int8(b[1])>>7 {
		b = b[1:]
	}
	return b
}
