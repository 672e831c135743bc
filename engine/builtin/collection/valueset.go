package collection

import (
	"math"
	"math/bits"

	"lakescript/arrowtable/hash"
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
)

// valueSet numbers the distinct values among some rows of one flat vector, NULL included. It is
// emptied for every array, which is why it is no [hash.Table].
type valueSet struct {
	env     *fn.Env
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
func (s *valueSet) open(env *fn.Env, values *vector.Vector) {
	s.env, s.values, s.exact = env, values, true
	switch values.Layout() {
	case types.LayoutInt32:
		s.word = wordsOf(vector.Values[int32](values))
	case types.LayoutInt64:
		s.word = wordsOf(vector.Values[int64](values))
	case types.LayoutFloat32:
		s.word = floatWords(vector.Values[float32](values))
	case types.LayoutFloat64:
		s.word = floatWords(vector.Values[float64](values))
	default:
		s.word, s.exact = func(position int32) uint64 { return hash.Value(values, int(position)) }, false
	}
}

func wordsOf[T int32 | int64](values []T) func(int32) uint64 {
	return func(position int32) uint64 { return uint64(values[position]) }
}

// floatWords tells the two zeros apart, as the set operations of Spark's arrays do.
//
//go:noinline
func floatWords[T float32 | float64](values []T) func(int32) uint64 {
	return func(position int32) uint64 {
		if x := float64(values[position]); !math.IsNaN(x) {
			return math.Float64bits(x)
		}
		return math.MaxUint64
	}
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

// restart empties the set and adds the values of a range. There is then room for more others.
func (s *valueSet) restart(within vector.Range, more int32) {
	s.clear(within.Len + more)
	s.addAll(within)
}

// addAll adds the values of a range to the set.
func (s *valueSet) addAll(within vector.Range) {
	for i := within.Offset; i < within.End(); i++ {
		s.add(i)
	}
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
	s.env.AbortIfInterrupted()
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
