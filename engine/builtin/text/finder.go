package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"lakescript/arrowtable/simd"
	"lakescript/arrowtable/types"
)

// finder searches strings under a collation. A match need not be as long as the needle.
type finder struct{ ignoreCase bool }

func finderFor(collation types.Collation) finder { return finder{collation == types.UTF8Lcase} }

// first returns the bounds of the first match, or a negative start.
func (f finder) first(s, needle string) (start, end int) {
	switch {
	case f.ignoreCase:
	case len(needle) == 1:
		start = strings.IndexByte(s, needle[0])
		return start, start + 1
	default:
		start = simd.Index(s, needle)
		return start, start + len(needle)
	}
	for {
		if n := foldedPrefix(s[start:], needle); n >= 0 {
			return start, start + n
		}
		if start == len(s) {
			return -1, -1
		}
		start += charWidth(s[start:])
	}
}

// last returns the bounds of the last match, or a negative start.
func (f finder) last(s, needle string) (start, end int) {
	if !f.ignoreCase {
		start = strings.LastIndex(s, needle)
		return start, start + len(needle)
	}
	for start = len(s); ; start -= lastCharWidth(s[:start]) {
		if n := foldedPrefix(s[start:], needle); n >= 0 {
			return start, start + n
		}
		if start == 0 {
			return -1, -1
		}
	}
}

func (f finder) contains(s, needle string) bool {
	start, _ := f.first(s, needle)
	return start >= 0
}

// foldedPrefix returns the length of the prefix of s that is needle but for case, or -1.
func foldedPrefix(s, needle string) (n int) {
	for _, wanted := range needle {
		r, width := utf8.DecodeRuneInString(s[n:])
		if width == 0 || r != wanted && unicode.ToLower(r) != unicode.ToLower(wanted) {
			return -1
		}
		n += width
	}
	return n
}
