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
	Indent    int // the columns that precede each line of Text in its file

	// Written is set if Text is a part of another source, with values in place of its parameters.
	// Positions are then those in Written. Edits are in order, and the first starts at 0.
	Written *Source
	Edits   []Edit
}

// Edit is a range of a source that stands for another range of the text as it was written.
type Edit struct{ Start, End, WrittenStart, WrittenEnd int32 }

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

// Written returns the span in the text as it was written. A part of a value gives the whole parameter.
func (s Span) Written() Span {
	if s.Source == nil || s.Source.Written == nil {
		return s
	}
	written := Span{Source: s.Source.Written}
	for i, edit := range s.Source.Edits {
		if s.Start >= edit.End {
			written.Start = edit.WrittenEnd + s.Start - edit.End
		} else if s.Start >= edit.Start {
			written.Start = edit.WrittenStart
		}
		if s.End > edit.Start || i == 0 {
			written.End = edit.WrittenEnd + max(s.End-edit.End, 0)
		}
	}
	written.End = max(written.Start, written.End)
	return written
}

// Position returns the line and column of the span's start. Both count from 1, columns in code points.
func (s Span) Position() (line, column int) {
	if s.Source == nil {
		return 0, 0
	}
	s = s.Written()
	before := s.Source.Text[:s.Start]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	return s.Source.LineShift + strings.Count(before, "\n") + 1, s.Source.Indent + utf8.RuneCountInString(before[lineStart:]) + 1
}

// To returns the span from the start of s to the end of last.
func (s Span) To(last Span) Span { return Span{s.Source, s.Start, last.End} }
