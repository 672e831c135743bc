package session

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"lakescript/engine/sqlerr"
)

// papermillHeader is the first line of the cell that `papermill -l python` injects.
const papermillHeader = "# Parameters"

var (
	// assignment also matches the value that a formatter has put on a line of its own, in parentheses.
	assignment = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^([\w.]+) = (?:\(\s*(.*?)\s*\)|(.*?))\r?$|\S.*`)
	})
	escapeOrQuote = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\x..|\\.|"`) })
)

func isPapermillCell(code string) bool {
	first, _, _ := strings.Cut(code, "\n")
	return strings.TrimSpace(first) == papermillHeader
}

// injectParameters reads the assignments in papermill's cell.
func injectParameters(in *invocation) error {
	source := in.sourceFrom(int32(strings.Index(in.cell.Text, papermillHeader) + len(papermillHeader)))
	for _, place := range assignment().FindAllStringIndex(source.Text, -1) {
		at := sqlerr.Span{Source: source, Start: int32(place[0]), End: int32(place[1])}
		match := assignment().FindStringSubmatch(at.Text())
		value, ok := pythonValue(match[2] + match[3])
		if !ok {
			return sqlerr.InvalidMagic.New("parameter", "expected a name, and a string, a number, True or False").At(at)
		}
		in.session.engine.Parameters().Inject(match[1], value)
	}
	return nil
}

// pythonValue returns the text of a scalar literal.
func pythonValue(literal string) (string, bool) {
	switch n := len(literal); {
	case literal == "True" || literal == "False":
		return strings.ToLower(literal), true
	case n > 1 && strings.ContainsAny(literal[:1], `"'`) && literal[0] == literal[n-1]:
		text, err := strconv.Unquote(`"` + escapeOrQuote().ReplaceAllStringFunc(literal[1:n-1], goEscape) + `"`)
		return text, err == nil
	}
	_, err := strconv.ParseFloat(literal, 64)
	return literal, err == nil
}

// goEscape respells a piece of a Python string for Go, where \x is a byte and not a code point.
func goEscape(piece string) string {
	switch {
	case piece == `"`:
		return `\"`
	case piece == `\'`:
		return "'"
	case strings.HasPrefix(piece, `\x`):
		return `\u00` + piece[2:]
	}
	return piece
}
