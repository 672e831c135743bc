package collection

import (
	"cmp"
	"math/bits"
	"strings"

	"lakescript/arrowtable/hash"
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

func isPlainText(v *vector.Vector) bool {
	return v.Layout() == types.LayoutView && v.Type.Collation == types.UTF8Binary
}

// comparer returns [vector.Compare] for two rows of a flat vector that are not NULL.
func comparer(v *vector.Vector) func(i, j int32) int {
	switch {
	case v.Layout() == types.LayoutInt32:
		return compareIn(vector.Values[int32](v))
	case v.Layout() == types.LayoutInt64:
		return compareIn(vector.Values[int64](v))
	case v.Layout() == types.LayoutFloat64:
		values := vector.Values[float64](v)
		return func(i, j int32) int { return vector.CompareFloats(values[i], values[j]) }
	case isPlainText(v):
		views := vector.Values[vector.View](v)
		return func(i, j int32) int { return strings.Compare(v.TextOf(&views[i]), v.TextOf(&views[j])) }
	}
	return func(i, j int32) int { return vector.Compare(v, int(i), v, int(j)) }
}

func compareIn[T int32 | int64](values []T) func(i, j int32) int {
	return func(i, j int32) int { return cmp.Compare(values[i], values[j]) }
}

// finder returns the first position in a range that equals row of the needles, or -1. The needle is not NULL.
type finder func(within vector.Range, row int) int32

func newFinder(elements, needles *vector.Vector) finder {
	switch {
	case elements.Layout() == types.LayoutInt32:
		return findIn[int32](elements, needles)
	case elements.Layout() == types.LayoutInt64:
		return findIn[int64](elements, needles)
	case isPlainText(elements):
		return findText(elements, needles)
	}
	return func(within vector.Range, row int) int32 {
		for i := within.Offset; i < within.End(); i++ {
			if vector.Compare(elements, int(i), needles, row) == 0 {
				return i
			}
		}
		return -1
	}
}

func findIn[T int32 | int64](elements, needles *vector.Vector) finder {
	values, wanted, mask := vector.Values[T](elements), vector.Values[T](needles), needles.Mask()
	return func(within vector.Range, row int) int32 {
		needle := wanted[row&mask]
		for i, value := range values[within.Offset:within.End()] {
			if value == needle && !elements.IsNull(int(within.Offset)+i) {
				return within.Offset + int32(i)
			}
		}
		return -1
	}
}

func findText(elements, needles *vector.Vector) finder {
	views, wanted, mask := vector.Values[vector.View](elements), vector.Values[vector.View](needles), needles.Mask()
	return func(within vector.Range, row int) int32 {
		needle := &wanted[row&mask]
		for i := within.Offset; i < within.End(); i++ {
			view := &views[i]
			if view.Head != needle.Head || elements.IsNull(int(i)) {
				continue
			}
			if needle.IsInline() && view.Tail == needle.Tail || elements.TextOf(view) == needles.TextOf(needle) {
				return i
			}
		}
		return -1
	}
}

// firstNull returns the first position in a range that is NULL, or -1.
func firstNull(elements *vector.Vector, within vector.Range) int32 {
	if valid := elements.Validity(); valid != nil {
		for i := within.Offset; i < within.End(); i++ {
			if !vector.Bit(valid, int(i)) {
				return i
			}
		}
	}
	return -1
}

// valueSet numbers the distinct values among some rows of one flat vector, NULL included. It is
// emptied for every array, which is why it is no [hash.Table].
type valueSet struct {
	values  *vector.Vector
	word    func(position int32) uint64
	exact   bool // equal words mean equal values
	members []setMember
	null    int     // the number of NULL, or -1
	slots   []int32 // member numbers plus 1; empty while the members are few enough to scan
}

type setMember struct {
	word     uint64
	position int32
}

const scannedMembers = 16

// open points the set at the vector of a batch.
func (s *valueSet) open(values *vector.Vector) {
	s.values, s.exact = values, true
	switch values.Layout() {
	case types.LayoutInt32:
		s.word = wordsOf(vector.Values[int32](values))
	case types.LayoutInt64:
		s.word = wordsOf(vector.Values[int64](values))
	default:
		s.word, s.exact = func(position int32) uint64 { return hash.Value(values, int(position)) }, false
	}
}

func wordsOf[T int32 | int64](values []T) func(int32) uint64 {
	return func(position int32) uint64 { return uint64(values[position]) }
}

// clear empties the set and makes room for that many members.
func (s *valueSet) clear(room int32) {
	s.members, s.slots, s.null = vector.Sized(&s.members, int(room))[:0], s.slots[:0], -1
	if room > scannedMembers {
		clear(vector.Sized(&s.slots, 2<<bits.Len32(uint32(room))))
	}
}

// find returns the number of the value at a position, or -1.
func (s *valueSet) find(position int32) int {
	if s.values.IsNull(int(position)) {
		return s.null
	}
	number, _ := s.probe(setMember{s.word(position), position})
	return number
}

// add returns the number of the value at a position, and whether it is new.
func (s *valueSet) add(position int32) (number int, added bool) {
	member := setMember{position: position}
	if s.values.IsNull(int(position)) {
		if s.null >= 0 {
			return s.null, false
		}
		s.null = len(s.members)
	} else {
		member.word = s.word(position)
		number, free := s.probe(member)
		if number >= 0 {
			return number, false
		}
		if len(s.slots) > 0 {
			s.slots[free] = int32(len(s.members)) + 1
		}
	}
	s.members = append(s.members, member)
	return len(s.members) - 1, true
}

// probe returns the number of a value that is not NULL, or -1 and the slot where it would go.
func (s *valueSet) probe(wanted setMember) (number, free int) {
	if len(s.slots) == 0 {
		for i, member := range s.members {
			if member.word == wanted.word && i != s.null && (s.exact || s.same(member, wanted)) {
				return i, 0
			}
		}
		return -1, 0
	}
	mask := len(s.slots) - 1
	for free = int(hash.Mix(0, wanted.word)>>32) & mask; s.slots[free] != 0; free = (free + 1) & mask {
		number = int(s.slots[free]) - 1
		if member := s.members[number]; member.word == wanted.word && (s.exact || s.same(member, wanted)) {
			return number, 0
		}
	}
	return -1, free
}

func (s *valueSet) same(a, b setMember) bool {
	return vector.Compare(s.values, int(a.position), s.values, int(b.position)) == 0
}

// checkKeys fails if one of the first rows of the result, which is a map, has a NULL key or a key twice.
func (s *valueSet) checkKeys(env *fn.Env, maps *vector.Vector, rows int) error {
	keys := maps.Children[0]
	s.open(keys)
	for row, entries := range ranges(maps)[:rows] {
		if maps.IsNull(row) {
			continue
		}
		s.clear(entries.Len)
		for i := entries.Offset; i < entries.End(); i++ {
			if keys.IsNull(int(i)) {
				return sqlerr.NullMapKey.New()
			}
			if _, added := s.add(i); !added {
				return sqlerr.DuplicateMapKey.New(textOf(env, keys, int(i)))
			}
		}
		if err := env.Check(); err != nil {
			return err
		}
	}
	return nil
}

// WithCheckedKeys makes an overload that returns a flat map fail on a NULL key or a repeated one.
func WithCheckedKeys(o fn.Overload) fn.Overload {
	build := o.NewKernel
	o.Infallible, o.NewKernel = false, func(env *fn.Env) fn.Kernel {
		kernel, keys := build(env), new(valueSet)
		return func(call *fn.Call) error {
			if err := kernel(call); err != nil {
				return err
			}
			return keys.checkKeys(env, call.Out, call.Out.Len())
		}
	}
	return o
}
