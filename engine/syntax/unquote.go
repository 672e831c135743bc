package syntax

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// unquoteName returns the name that a word or a quoted name spells.
func unquoteName(token string) string {
	if token[0] != '`' {
		return token
	}
	return strings.ReplaceAll(token[1:len(token)-1], "``", "`")
}

// unquoteString returns the value of a string token.
func unquoteString(token string) string {
	switch token[0] {
	case 'r', 'R':
		return token[2 : len(token)-1]
	case '$':
		return token[2 : len(token)-2]
	case '\'', '"':
		return unescape(token[1:len(token)-1], token[0])
	}
	_, opening := utf8.DecodeRuneInString(token)
	_, closing := utf8.DecodeLastRuneInString(token)
	return unescape(token[opening:len(token)-closing], '\\')
}

// unescape resolves backslash escapes and doubled quotes.
func unescape(body string, quote byte) string {
	if strings.IndexByte(body, '\\') < 0 && strings.IndexByte(body, quote) < 0 {
		return body
	}
	value := make([]byte, 0, len(body))
	for len(body) > 0 {
		length := 1
		switch c := body[0]; c {
		case '\\':
			value, length = appendEscape(value, body)
		case quote:
			value, length = append(value, c), 2
		default:
			value = append(value, c)
		}
		body = body[length:]
	}
	return string(value)
}

// appendEscape appends what the escape at the start of text means, and returns the escape's length.
func appendEscape(value []byte, text string) ([]byte, int) {
	if r, ok := codePoint(text, `\u`, 4, 16); ok {
		if low, ok := codePoint(text[6:], `\u`, 4, 16); ok && utf16.DecodeRune(r, low) != utf8.RuneError {
			return utf8.AppendRune(value, utf16.DecodeRune(r, low)), 12
		}
		if utf16.IsSurrogate(r) {
			r = '?' // what Java writes for half a pair
		}
		return utf8.AppendRune(value, r), 6
	}
	if r, ok := codePoint(text, `\U`, 8, 16); ok {
		return utf8.AppendRune(value, r), 10
	}
	if r, ok := codePoint(text, `\`, 3, 8); ok && r < utf8.RuneSelf {
		return append(value, byte(r)), 4
	}
	c := text[1]
	if c == '%' || c == '_' { // kept for LIKE
		return append(value, '\\', c), 2
	}
	if i := strings.IndexByte("0bnrtZ", c); i >= 0 {
		c = "\x00\b\n\r\t\x1a"[i]
	}
	return append(value, c), 2
}

func codePoint(text, prefix string, digits, base int) (rune, bool) {
	text, ok := strings.CutPrefix(text, prefix)
	if !ok || len(text) < digits {
		return 0, false
	}
	n, err := strconv.ParseUint(text[:digits], base, 31)
	return rune(n), err == nil
}
