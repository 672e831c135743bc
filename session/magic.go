package session

import (
	"context"
	"slices"
	"strings"

	"lakescript/engine/sqlerr"
	"lakescript/session/notebook"
)

// magic is a kind of cell that starts with a percent sign. Each has a file magic_NAME.go.
type magic struct {
	names []string // in lower case, with their percent signs
	run   func(*invocation) error
	// holdsSQL says that all after the name is SQL, which can be parsed without running the cell.
	holdsSQL bool
}

// magics is the one table of magics. It is a function because %run leads back to it.
func magics() []magic {
	return []magic{
		{names: []string{"", "%sql", "%%sql"}, run: runSQL, holdsSQL: true},
		{names: []string{"%%chart"}, run: runChart},
		{names: []string{"%export", "%%export"}, run: runExport},
		{names: []string{"%run"}, run: runNotebook},
		{names: []string{papermillHeader}, run: injectParameters},
		{names: []string{"%md", "%md-sandbox", "%skip"}, run: func(*invocation) error { return nil }},
		{names: []string{"%python", "%py", "%scala", "%r", "%sh", "%fs", "%pip", "%conda", "%environment"}, run: runOtherLanguage},
	}
}

// invocation is a cell with what its magic needs to run it.
type invocation struct {
	session *Session
	ctx     context.Context
	emit    func(Event) error
	cell    notebook.Cell
	name    string      // of the magic; empty for plain SQL
	at      sqlerr.Span // of the name, or empty at the start of the cell if none is written
}

// findMagic returns the magic of a cell, and an invocation that lacks only the means to run.
func findMagic(cell notebook.Cell) (magic, *invocation, error) {
	written := notebook.Magic(cell.Text)
	start := strings.Index(cell.Text, written)
	source := &sqlerr.Source{Name: cell.Name, Text: cell.Text, LineShift: cell.LineShift, Indent: cell.Indent}
	in := &invocation{cell: cell, name: strings.ToLower(written), at: sqlerr.Span{Source: source, Start: int32(start), End: int32(start + len(written))}}
	switch {
	case written != "":
	case cell.Language != "":
		in.name = "%" + cell.Language
	case isPapermillCell(cell.Text):
		in.name = papermillHeader
	}
	for _, m := range magics() {
		if slices.Contains(m.names, in.name) {
			return m, in, nil
		}
	}
	return magic{}, in, sqlerr.Unsupported.New(in.name + " cells").At(in.at)
}

// sourceFrom returns the cell with all before an offset blanked, so that offsets stay true.
func (in *invocation) sourceFrom(offset int32) *sqlerr.Source {
	source := *in.at.Source
	blanks := []byte(source.Text[:offset])
	for i, c := range blanks {
		if c != '\n' {
			blanks[i] = ' '
		}
	}
	source.Text = string(blanks) + source.Text[offset:]
	if offset > 0 {
		source.Written, source.Edits = in.at.Source, []sqlerr.Edit{{}}
	}
	return &source
}

// body returns all that follows the name of the magic.
func (in *invocation) body() *sqlerr.Source { return in.sourceFrom(in.at.End) }

// arguments returns the rest of the line that names the magic.
func (in *invocation) arguments() sqlerr.Span {
	rest, _, _ := strings.Cut(in.at.Source.Text[in.at.End:], "\n")
	return sqlerr.Span{Source: in.at.Source, Start: in.at.End, End: in.at.End + int32(len(rest))}
}
