package debugger

import (
	"errors"
	"strings"

	"lakescript/arrowtable/render"
	"lakescript/engine"
	"lakescript/engine/sqlerr"
)

// Pause is a cell standing still. Its methods fail once the cell has run on.
type Pause struct {
	run    *run
	stack  *engine.Stack
	raised *sqlerr.Error // if that is why it paused
	tasks  chan func()
	resume chan Motion
	over   chan struct{}
}

// ErrNotPaused is the answer to a question that needs a paused cell.
var ErrNotPaused = errors.New("no cell is paused")

// Frame is one level of the calls that are under way.
type Frame struct {
	Routine      string
	Source, Text string // the name and the whole text of the cell in which the routine was written
	Line, Column int    // from 1, within that text
}

// Scope is a group of variables.
type Scope struct {
	Name      string
	Variables []Variable
}

// ask runs work on the cell's goroutine, if the stack has that level. A nil pause has none.
func (p *Pause) ask(level int, work func() error) error {
	if p == nil {
		return ErrNotPaused
	}
	answer := make(chan error)
	task := func() {
		if level < 0 || level > p.stack.Depth() {
			answer <- errors.New("there is no such frame")
			return
		}
		answer <- engine.Safely(work)
	}
	select {
	case p.tasks <- task:
		return <-answer
	case <-p.over:
		return ErrNotPaused
	}
}

// Frames returns the call stack by level, so the cell itself is first.
func (p *Pause) Frames() (frames []Frame, err error) {
	err = p.ask(0, func() error {
		for level := range p.stack.Depth() + 1 {
			at := placeOf(p.stack.At(level))
			_, column := at.Position()
			frames = append(frames, Frame{p.stack.Routine(level), at.Source.Name, at.Source.Text, at.line, column - at.Source.Indent})
		}
		return nil
	})
	return frames, err
}

// Scopes returns the variables that a level sees: its own, if it has any, and the session's. The
// error that caused the pause comes with the first.
func (p *Pause) Scopes(level int) (scopes []Scope, err error) {
	err = p.ask(level, func() error {
		e := p.run.engine
		if locals := p.stack.Locals(level); locals != nil {
			scopes = append(scopes, Scope{"Locals", describe(e, locals)})
		}
		scopes = append(scopes, Scope{"Session", SessionVariables(e)})
		if p.raised != nil {
			scopes[0].Variables = append([]Variable{describeError(p.raised)}, scopes[0].Variables...)
		}
		return nil
	})
	return scopes, err
}

// Evaluate computes a query or an expression at a level, inside the cell's transaction. One value
// comes as it is, and any other result as a table.
func (p *Pause) Evaluate(level int, sql string) (text string, err error) {
	err = p.ask(level, func() error {
		result, err := p.stack.Evaluate(level, &sqlerr.Source{Name: "Expression", Text: strings.TrimRight(sql, "; \t\r\n")})
		if err != nil {
			return err
		}
		table, err := p.run.tabulate(result)
		switch {
		case err != nil:
		case table.Total == 1 && len(table.Columns) == 1:
			text = render.Printable(table.Rows[0][0].String())
		default:
			text, err = table.Text()
		}
		return err
	})
	return text, err
}
