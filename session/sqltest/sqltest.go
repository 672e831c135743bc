// Package sqltest runs SQL files that state, in comments, what their cells must give.
//
// An expectation is a run of lines that start with "-->". It ends the cell before it. An outcome is
// spelled in the same lines, so a failure reads as a diff and can be written back into the file.
package sqltest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"lakescript/session"
	"lakescript/session/notebook"
)

const marker = "-->"

// Mismatch is a cell whose outcome is not the expected one.
type Mismatch struct {
	File      string
	Line      int              // where the expectation starts, or the cell if it has none
	Want, Got []string         // without their markers; Want is empty if the cell has no expectation
	Failure   *session.Failure // nil if the cell succeeded
}

func (m Mismatch) String() string {
	report := fmt.Sprintf("%s:%d:\n%s%s", m.File, m.Line, prefixLines("  want ", m.Want), prefixLines("  got  ", m.Got))
	if m.Failure != nil {
		report += prefixLines("  ", m.Failure.Traceback(session.Palette{})[1:])
	}
	return report
}

func prefixLines(prefix string, lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(prefix + line + "\n")
	}
	return text.String()
}

// Run runs every cell of a file and returns those that miss their expectation. The session must
// have been made with [session.Options.AllRows].
func Run(ctx context.Context, s *session.Session, name, text string) []Mismatch {
	var mismatches []Mismatch
	for _, c := range parse(name, text) {
		var got outcome
		got.failure = s.Run(ctx, c.cell, got.record)
		if !got.meets(c.want, isOrdered(c.cell.Text)) {
			mismatches = append(mismatches, Mismatch{name, c.line, c.want, got.spell(c.want), got.failure})
		}
	}
	return mismatches
}

// Update returns the text of a file with the expectations that were missed replaced by the outcomes.
func Update(text string, mismatches []Mismatch) string {
	lines := strings.SplitAfter(text, "\n")
	for _, m := range slices.Backward(mismatches) {
		if len(m.Want) > 0 {
			lines = slices.Replace(lines, m.Line-1, m.Line-1+len(m.Want), prefixLines(marker+" ", m.Got))
		}
	}
	return strings.Join(lines, "")
}

type testCase struct {
	cell notebook.Cell
	want []string
	line int
}

func parse(name, text string) []testCase {
	var cases []testCase
	lines := strings.SplitAfter(text, "\n")
	for start, end := 0, 0; start < len(lines); start = end {
		for end < len(lines) && !strings.HasPrefix(lines[end], marker) {
			end++
		}
		cells := notebook.Split(name, strings.Join(lines[start:end], ""))
		if len(cells) == 0 && end < len(lines) {
			cells = []notebook.Cell{{Name: name}} // a stray expectation must not pass unchecked
		}
		for _, cell := range cells {
			cell.LineShift += start
			cases = append(cases, testCase{cell: cell, line: cell.LineShift + 1})
		}
		for first := end; end < len(lines) && strings.HasPrefix(lines[end], marker); end++ {
			last := &cases[len(cases)-1]
			last.line, last.want = first+1, append(last.want, strings.TrimSpace(lines[end][len(marker):]))
		}
	}
	return cases
}
