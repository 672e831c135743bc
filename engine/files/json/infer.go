package json

import (
	"bytes"
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/builtin/cast"
)

// exactDigits is how many digits a double is sure to keep.
const exactDigits = 15

// kinds is a set of the kinds of value that were met in one place.
type kinds uint8

const (
	seenBoolean kinds = 1 << iota
	seenShort         // a whole number that a double keeps
	seenLong          // any other BIGINT
	seenWide          // a whole number of up to 38 digits
	seenFraction
	seenString
	seenArray
	seenObject
)

// names finds the members of objects, which mostly come in one order. Case does not count.
type names struct {
	list    []string
	indexes map[string]int // by each spelling met, and by the lower case
	next    int
}

// find returns the index of a name, or -1.
func (n *names) find(name []byte) int {
	i := n.next
	if i >= len(n.list) || n.list[i] != vector.AsText(name) {
		var known bool
		if i, known = n.indexes[string(name)]; !known {
			if i, known = n.indexes[strings.ToLower(vector.AsText(name))]; !known {
				return -1
			}
			n.indexes[string(name)] = i
		}
	}
	if n.next = i + 1; n.next == len(n.list) {
		n.next = 0
	}
	return i
}

func (n *names) add(name string) {
	if n.indexes == nil {
		n.indexes = map[string]int{}
	}
	n.indexes[name], n.indexes[strings.ToLower(name)] = len(n.list), len(n.list)
	n.list = append(n.list, name)
}

// shape is all that was met in one place of the records.
type shape struct {
	seen    kinds
	names   names
	members []*shape
	element *shape
	number  []byte
}

func (s *shape) member(name []byte) *shape {
	if i := s.names.find(name); i >= 0 {
		return s.members[i]
	}
	s.names.add(string(name))
	s.members = append(s.members, &shape{})
	return s.members[len(s.members)-1]
}

func (s *shape) elements() *shape {
	if s.element == nil {
		s.element = &shape{}
	}
	return s.element
}

func (s *shape) observe(value *fastjson.Value) {
	switch value.Type() {
	case fastjson.TypeTrue, fastjson.TypeFalse:
		s.seen |= seenBoolean
	case fastjson.TypeString:
		s.seen |= seenString
	case fastjson.TypeNumber:
		s.number = value.MarshalTo(s.number[:0])
		s.seen |= kindOfNumber(s.number)
	case fastjson.TypeArray:
		s.seen |= seenArray
		for _, element := range value.GetArray() {
			s.elements().observe(element)
		}
	case fastjson.TypeObject:
		s.seen |= seenObject
		value.GetObject().Visit(func(name []byte, member *fastjson.Value) { s.member(name).observe(member) })
	}
}

func kindOfNumber(text []byte) kinds {
	digits := bytes.TrimPrefix(text, []byte("-"))
	switch {
	case slices.ContainsFunc(digits, func(b byte) bool { return b-'0' > 9 }):
		return seenFraction
	case len(digits) > types.MaxPrecision || len(digits) > 1 && digits[0] == '0':
		return seenString
	case len(digits) <= exactDigits:
		return seenShort
	}
	if _, fits := cast.ParseInteger[int64](vector.AsText(text)); fits {
		return seenLong
	}
	return seenWide
}

func (s *shape) merge(other *shape) {
	s.seen |= other.seen
	for i, member := range other.members {
		s.member([]byte(other.names.list[i])).merge(member)
	}
	if other.element != nil {
		s.elements().merge(other.element)
	}
}

// sqlType is STRING wherever no other type would keep every value.
func (s *shape) sqlType(asText bool) types.Type {
	only := func(allowed kinds) bool { return s.seen != 0 && s.seen&^allowed == 0 }
	switch {
	case only(seenArray):
		return types.Array(s.elements().sqlType(asText))
	case only(seenObject) && len(s.members) > 0:
		return types.Struct(s.fields(asText)...)
	case asText:
	case only(seenBoolean):
		return types.Boolean
	case only(seenShort | seenLong):
		return types.BigInt
	case only(seenShort | seenLong | seenWide):
		return types.Decimal(types.MaxPrecision, 0)
	case only(seenShort | seenFraction):
		return types.Double
	}
	return types.String
}

// fields are in the order of their names, as in Spark.
func (s *shape) fields(asText bool) (fields []types.Field) {
	for i, member := range s.members {
		fields = append(fields, types.Field{Name: s.names.list[i], Type: member.sqlType(asText)})
	}
	slices.SortFunc(fields, func(a, b types.Field) int { return strings.Compare(a.Name, b.Name) })
	return fields
}
