package text

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"lakescript/arrowtable/vector"
)

// Masks for treating a word as eight bytes.
const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

func wordAt(s string, i int) uint64 { return binary.LittleEndian.Uint64([]byte(s[i : i+8])) }

// marksOf returns a word with a high bit for each of up to eight bytes of s, from start on, that is c.
func marksOf(s string, start int, c byte) (marks uint64) {
	if len(s) < 8 {
		for i := range len(s) {
			marks |= uint64(vector.BoolToInt(s[i] == c)) << (8*i + 7)
		}
		return marks
	}
	at := min(start, len(s)-8)
	differences := wordAt(s, at) ^ lowBits*uint64(c)
	return ^(differences&^highBits + ^uint64(highBits) | differences) & highBits >> (8 * (start - at) & 63)
}

// isASCII reads words that overlap, so that the usual lengths need no loop.
func isASCII(s string) bool {
	var seen uint64
	switch n, b := len(s), vector.AsBytes(s); {
	case n >= 16:
		for i := 16; i < n-16; i += 16 {
			seen |= wordAt(s, i) | wordAt(s, i+8)
		}
		seen |= wordAt(s, 0) | wordAt(s, 8) | wordAt(s, n-16) | wordAt(s, n-8)
	case n >= 8:
		seen = wordAt(s, 0) | wordAt(s, n-8)
	case n >= 4:
		seen = uint64(binary.LittleEndian.Uint32(b) | binary.LittleEndian.Uint32(b[n-4:]))
	case n > 0:
		seen = uint64(s[0] | s[n/2] | s[n-1])
	}
	return seen&highBits == 0
}

// charWidth returns the bytes in the first character of s, going by its first byte alone as Spark does.
func charWidth(s string) int {
	if lead := s[0]; lead >= 0xC2 && lead <= 0xF4 {
		return min(bits.LeadingZeros8(^lead), len(s))
	}
	return 1
}

func charCount(s string) (count int) {
	if isASCII(s) {
		return len(s)
	}
	for ; s != ""; count++ {
		s = s[charWidth(s):]
	}
	return count
}

// javaLength counts UTF-16 units, of which a character of four bytes has two.
func javaLength(s string) int {
	length := charCount(s)
	if length < len(s) {
		for i := range len(s) {
			length += vector.BoolToInt(s[i] >= 0xF0)
		}
	}
	return length
}

// charOffset returns the bytes in the first n characters of s, or in all if it has fewer.
func charOffset(s string, n int) (offset int) {
	if n >= len(s) {
		return len(s)
	}
	if n <= 0 || isASCII(s[:n]) {
		return max(n, 0)
	}
	for ; n > 0 && offset < len(s); n-- {
		offset += charWidth(s[offset:])
	}
	return offset
}

// lastCharWidth returns the bytes in the last character of s.
func lastCharWidth(s string) int {
	_, width := utf8.DecodeLastRuneInString(s)
	return width
}

// unit is what positions count: the bytes of a BINARY or the characters of a STRING.
type unit bool

const (
	inBytes unit = true
	inChars unit = false
)

func (u unit) count(s string) int {
	if u == inBytes {
		return len(s)
	}
	return charCount(s)
}

func (u unit) offset(s string, n int) int {
	if u == inBytes {
		return max(min(n, len(s)), 0)
	}
	return charOffset(s, n)
}
