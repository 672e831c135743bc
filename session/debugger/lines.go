package debugger

import (
	"slices"
	"strings"

	"lakescript/engine/sqlerr"
	"lakescript/engine/syntax"
)

// place is a span in a cell as it was typed, with the line of its start in that cell, counting from 1.
type place struct {
	sqlerr.Span
	line int
}

func placeOf(at sqlerr.Span) place {
	for at.Source.Written != nil {
		at = at.Written()
	}
	return place{at, strings.Count(at.Source.Text[:at.Start], "\n") + 1}
}

// moveToStatements leaves the lines of a text that does not parse where they are.
func moveToStatements(sql string, lines []int) []int {
	moved := slices.Clone(lines)
	statements, err := syntax.Parse(&sqlerr.Source{Text: sql})
	if err != nil {
		return moved
	}
	var found stops
	found.add(statements...)
	for i, line := range lines {
		moved[i] = 0
		if at := slices.IndexFunc(found, func(s stop) bool { return s.first == line }); at >= 0 {
			moved[i] = line
		} else if at := slices.IndexFunc(found, func(s stop) bool { return s.last >= line }); at >= 0 {
			moved[i] = found[at].first
		}
	}
	return moved
}

// stop is the lines of a simple statement or a test, or the first line of a block or a loop.
type stop struct{ first, last int }

type stops []stop

func (s *stops) whole(node syntax.Spanned) {
	if node != nil {
		first := placeOf(node.Span()).line
		*s = append(*s, stop{first, first + strings.Count(node.Span().Text(), "\n")})
	}
}

func (s *stops) head(node syntax.Spanned) {
	line := placeOf(node.Span()).line
	*s = append(*s, stop{line, line})
}

func (s *stops) branches(branches []syntax.Branch, otherwise []syntax.Statement) {
	for _, branch := range branches {
		s.whole(branch.Condition)
		s.add(branch.Body...)
	}
	s.add(otherwise...)
}

func (s *stops) add(statements ...syntax.Statement) {
	for _, statement := range statements {
		switch node := statement.(type) {
		case *syntax.Block:
			s.head(node)
			s.add(node.Body...)
		case *syntax.Loop:
			if node.While != nil { // other loops pass their first line only once
				s.whole(node.While)
			}
			s.add(node.Body...)
			s.whole(node.Until)
		case *syntax.For:
			s.head(node)
			s.add(node.Body...)
		case *syntax.If:
			s.branches(node.Branches, node.Else)
		case *syntax.CaseStatement:
			s.whole(node.Operand)
			s.branches(node.Branches, node.Else)
		case *syntax.DeclareHandler:
			s.add(node.Body)
		case *syntax.CreateProcedure:
			s.add(node.Body.Body...)
		default:
			s.whole(node)
		}
	}
}
