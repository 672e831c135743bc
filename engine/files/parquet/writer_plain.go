package parquet

import (
	"slices"
	"unsafe"

	pq "github.com/parquet-go/parquet-go"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
)

// rawValue has the layout of a pq.Value. The library's constructors store single bytes and then copy
// the whole, which stalls the processor: they took nearly half the time of writing a file.
type rawValue struct {
	text *byte
	bits uint64 // a number, or the length of the text
	tag  uint64 // the kind, the levels and the column
}

// This compiles only while the two have one size.
var _ [unsafe.Sizeof(pq.Value{})]byte = [unsafe.Sizeof(rawValue{})]byte{}

// addPlain is a quicker add for all rows of a top-level column of the commonest types. It returns false for the others.
func (s *shredder) addPlain(v *vector.Vector) bool {
	layout := v.Layout()
	isText := s.kind == types.KindString || s.kind == types.KindBinary
	if !isText && layout != types.LayoutInt32 && layout != types.LayoutInt64 && layout != types.LayoutFloat64 {
		return false
	}
	s.values = slices.Grow(s.values, v.Len())[:v.Len()]
	s.values[0] = pq.ZeroValue(s.node.Type().Kind()).Level(0, 1, s.column)
	raw := unsafe.Slice((*rawValue)(unsafe.Pointer(&s.values[0])), len(s.values))
	switch tag := raw[0].tag; {
	case isText:
		for i := range raw {
			text := v.Text(i)
			raw[i] = rawValue{unsafe.StringData(text), uint64(len(text)), tag}
		}
	case layout == types.LayoutInt32:
		for i, x := range vector.Values[int32](v) {
			raw[i].bits, raw[i].tag = uint64(x), tag
		}
	default:
		for i, x := range vector.Values[uint64](v) {
			raw[i].bits, raw[i].tag = x, tag
		}
	}
	if v.MayHaveNulls() {
		for i := range s.values {
			if v.IsNull(i) {
				s.values[i] = pq.NullValue().Level(0, 0, s.column)
			}
		}
	}
	return true
}
