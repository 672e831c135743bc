package sqlerr

import (
	"strings"
	"unicode/utf8"
)

// Source is a text that was parsed: a cell, a file or the string of an EXECUTE IMMEDIATE.
type Source struct {
	Name      string // as a traceback shows it, such as "Cell [3]" or a path
	Text      string
	LineShift int // the number of lines that precede Text in its file
}

// Span is a byte range of a source. It keeps the source, since a procedure outlives its cell.
// The zero Span means that no position is known.
type Span struct {
	Source     *Source
	Start, End int32
}

// Text returns the source text that the span covers.
func (s Span) Text() string {
	if s.Source == nil {
		return ""
	}
	return s.Source.Text[s.Start:s.End]
}

// Position returns the line and column of the span's start. Both count from 1, columns in code points.
func (s Span) Position() (line, column int) {
	if s.Source == nil {
		return 0, 0
	}
	before := s.Source.Text[:s.Start]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	return s.Source.LineShift + strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[lineStart:]) + 1
}

// To returns the span from the start of s to the end of last.
func (s Span) To(last Span) Span { return Span{s.Source, s.Start, last.End} }
