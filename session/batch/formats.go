package batch

import (
	"bufio"
	"fmt"
	"strings"

	"lakescript/arrowtable/render"
	"lakescript/session"
)

// tableFormat shows results as a notebook's plain text does.
type tableFormat struct{}

func (tableFormat) event(out *bufio.Writer, event session.Event) (bool, error) {
	if event.Note != "" {
		return false, nil
	}
	table, err := event.Result.Table()
	if err != nil {
		return false, err
	}
	text, err := table.Text()
	if err == nil {
		_, err = fmt.Fprintln(out, text)
	}
	return true, err
}

func (tableFormat) endCell(*bufio.Writer, *session.Failure) error { return nil }

// csvFormat writes every row under a header, with an empty line between results.
type csvFormat struct {
	line    []byte
	started bool
}

func (f *csvFormat) event(out *bufio.Writer, event session.Event) (bool, error) {
	if event.Note != "" {
		return false, nil
	}
	if f.started {
		f.line = append(f.line, '\n')
	}
	f.started = true
	var header []render.Value
	for _, column := range event.Result.Columns {
		header = append(header, render.Value{Text: column.Name})
	}
	if err := f.writeRow(out, header); err != nil {
		return false, err
	}
	for row, err := range event.Result.Rows {
		if err == nil {
			err = f.writeRow(out, row)
		}
		if err != nil {
			return false, err
		}
	}
	return true, nil
}

// writeRow writes NULL as nothing and the empty string as "", which encoding/csv cannot do.
func (f *csvFormat) writeRow(out *bufio.Writer, row []render.Value) error {
	for i, value := range row {
		if i > 0 {
			f.line = append(f.line, ',')
		}
		switch {
		case value.Null:
		case value.Text == "" || strings.ContainsAny(value.Text, ",\"\r\n"):
			f.line = append(f.line, `"`+strings.ReplaceAll(value.Text, `"`, `""`)+`"`...)
		default:
			f.line = append(f.line, value.Text...)
		}
	}
	_, err := out.Write(append(f.line, '\n'))
	f.line = f.line[:0]
	return err
}

func (*csvFormat) endCell(*bufio.Writer, *session.Failure) error { return nil }
