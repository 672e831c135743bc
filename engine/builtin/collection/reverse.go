package collection

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
)

var reverseFunctions = []*fn.Function{
	{
		Name: "reverse", Params: []string{"expr"},
		Doc:      "Reverses the elements of an array or the characters of a string.",
		Examples: []fn.Example{{SQL: "reverse(array(1, NULL, 3)), reverse('señor')", Want: "[3, null, 1] | roñes"}},
		Resolve:  resolveReverse,
	},
}

func resolveReverse(site *fn.Site) (fn.Overload, error) {
	t := site.Args[0].Type
	if t.Kind == types.KindArray {
		return rearranging(t, reverseElements), nil
	}
	if site.Expect(0, types.String) != nil {
		return fn.Overload{}, site.Mismatch(0, "STRING or ARRAY")
	}
	text := fn.Of[string]{Type: types.Type{Kind: types.KindString, Collation: t.Collation}}
	return fn.With(func(*fn.Env) fn.Overload {
		var buffer []byte
		return fn.Pure(text, text, func(s string) string { return reverseText(vector.Sized(&buffer, len(s)), s) })
	}), nil
}

func reverseElements(a *arranger) func(int) error {
	return func(row int) error {
		start := len(a.picked)
		a.picked.addRange(a.at(0, row))
		slices.Reverse(a.picked[start:])
		return nil
	}
}

// reverseText fills a buffer that is as long as s.
func reverseText(buffer []byte, s string) string {
	for len(s) > 0 {
		if len(s) >= 8 {
			if word := binary.LittleEndian.Uint64(vector.AsBytes(s)); word&0x8080808080808080 == 0 {
				binary.BigEndian.PutUint64(buffer[len(s)-8:], word)
				s = s[8:]
				continue
			}
		}
		if s[0] < utf8.RuneSelf {
			buffer[len(s)-1], s = s[0], s[1:]
			continue
		}
		_, size := utf8.DecodeRuneInString(s)
		copy(buffer[len(s)-size:], s[:size])
		s = s[size:]
	}
	return vector.AsText(buffer)
}
