// Package batch runs cells without a notebook and prints their results as tables, CSV or JSON.
//
// Only results go to the output. Notes and tracebacks go to the log, so a pipe carries only data.
package batch

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"lakescript/arrowtable/render"
	"lakescript/session"
	"lakescript/session/notebook"
)

// Printer writes what cells give in one format.
type Printer struct {
	format format
	out    *bufio.Writer
	log    io.Writer
	colors session.Palette

	// OutIsTerminal has control characters spelled out in CSV and JSON too, as they always are in tables.
	OutIsTerminal bool
	// LogIsTerminal has progress shown in place.
	LogIsTerminal bool
}

// format writes to a buffer, which keeps the first write error for the next flush.
type format interface {
	// event reports whether it has shown the event.
	event(out *bufio.Writer, event session.Event) (bool, error)
	endCell(out *bufio.Writer, failure *session.Failure) error
}

// NewPrinter returns a printer for the format "table", "csv" or "json".
func NewPrinter(name string, out, log io.Writer, colors session.Palette) (*Printer, error) {
	chosen, ok := map[string]format{"table": tableFormat{}, "csv": &csvFormat{}, "json": &jsonFormat{}}[name]
	if !ok {
		return nil, fmt.Errorf("the format must be table, csv or json, not %q", name)
	}
	return &Printer{format: chosen, out: bufio.NewWriterSize(out, 64<<10), log: log, colors: colors}, nil
}

// NeedsAllRows reports whether the format prints every row of a result.
func (p *Printer) NeedsAllRows() bool { return p.format != tableFormat{} }

// Run runs the cells until one fails, or all of them if keepGoing, and then closes the session.
// It reports whether all went well. An error means that the output could not be written.
func Run(ctx context.Context, s *session.Session, cells []notebook.Cell, p *Printer, keepGoing bool) (ok bool, err error) {
	ok = true
	for _, cell := range cells {
		failure := p.run(ctx, s, cell)
		if err := errors.Join(p.endCell(failure), p.out.Flush()); err != nil {
			return false, err
		}
		if failure == nil {
			continue
		}
		ok = false
		if err := p.traceback(failure); err != nil {
			return false, err
		}
		if !keepGoing || ctx.Err() != nil {
			break
		}
	}
	if failure := s.Close(); failure != nil {
		return false, p.traceback(failure)
	}
	return ok, nil
}

func (p *Printer) run(ctx context.Context, s *session.Session, cell notebook.Cell) *session.Failure {
	if !p.LogIsTerminal {
		return s.Run(ctx, cell, p.event)
	}
	return s.RunWithProgress(ctx, cell, p.event, func(line string) {
		// Wrapping is off meanwhile, since only the cursor's own row can be erased. Progress is not worth an error.
		_, _ = fmt.Fprint(p.log, "\r\x1b[K\x1b[?7l", line, "\x1b[?7h")
	})
}

func (p *Printer) endCell(failure *session.Failure) error {
	if failure != nil && p.OutIsTerminal {
		failure = new(*failure)
		failure.Condition, failure.Message = render.Printable(failure.Condition), render.Printable(failure.Message)
	}
	return p.format.endCell(p.out, failure)
}

func (p *Printer) event(event session.Event) error {
	if event.Result != nil && p.OutIsTerminal && p.NeedsAllRows() {
		event.Result = printable(event.Result)
	}
	shown, err := p.format.event(p.out, event)
	if err == nil && !shown {
		_, err = fmt.Fprintln(p.log, render.Printable(event.Note))
	}
	return errors.Join(err, p.out.Flush())
}

func (p *Printer) traceback(failure *session.Failure) error {
	_, err := fmt.Fprintln(p.log, strings.Join(failure.Traceback(p.colors), "\n"))
	return err
}

func printable(result *session.Result) *session.Result {
	safe := *result
	safe.Columns = slices.Clone(result.Columns)
	for i, column := range safe.Columns {
		safe.Columns[i].Name, safe.Columns[i].Type = render.Printable(column.Name), render.Printable(column.Type)
	}
	safe.Rows = func(yield func([]render.Value, error) bool) {
		for row, err := range result.Rows {
			for i, value := range row {
				row[i].Text = render.Printable(value.Text)
			}
			if !yield(row, err) {
				return
			}
		}
	}
	return &safe
}
