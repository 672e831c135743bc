package text

import (
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
)

var replaceFunctions = []*fn.Function{
	{
		Name: "replace", Params: []string{"str", "search", "replace=''"},
		Doc:      "Replaces every occurrence of search in str. Without a replacement, removes them.",
		Examples: []fn.Example{{SQL: "replace('1.250.000', '.', ',')", Want: "1,250,000"}, {SQL: "replace('a-b-c', '-')", Want: "abc"}},
		Resolve: collated(func(collation types.Collation) []fn.Overload {
			return overloads(appending(of(types.String, types.String, types.String), types.String, finderFor(collation).appendReplaced).NeverFails())
		}),
	},
}

func (f finder) appendReplaced(dst []byte, args []*vector.Vector, row int) ([]byte, error) {
	s, search, replacement := args[0].Text(row), args[1].Text(row), args[2].Text(row)
	for search != "" {
		start, end := f.first(s, search)
		if start < 0 {
			break
		}
		dst, s = append(append(grow(dst, start+len(replacement)), s[:start]...), replacement...), s[end:]
	}
	return append(dst, s...), nil
}
