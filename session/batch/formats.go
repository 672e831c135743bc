package batch

import (
	"bufio"
	"encoding/json"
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

// jsonFormat writes one line for each cell.
type jsonFormat struct {
	cells   int
	results []jsonResult
}

type jsonCell struct {
	Cell    int              `json:"cell"`
	Results []jsonResult     `json:"results"`
	Error   *session.Failure `json:"error"`
}

type jsonResult struct {
	Columns []jsonColumn `json:"columns"`
	Rows    [][]*string  `json:"rows"`
}

type jsonColumn struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

func (f *jsonFormat) event(_ *bufio.Writer, event session.Event) (bool, error) {
	if event.Result == nil {
		return false, nil
	}
	result := jsonResult{Columns: []jsonColumn{}, Rows: [][]*string{}}
	for _, column := range event.Result.Columns {
		result.Columns = append(result.Columns, jsonColumn{column.Name, column.Type})
	}
	for row, err := range event.Result.Rows {
		if err != nil {
			return false, err
		}
		texts := make([]*string, len(row))
		for i, value := range row {
			if !value.Null {
				texts[i] = &value.Text
			}
		}
		result.Rows = append(result.Rows, texts)
	}
	f.results = append(f.results, result)
	return true, nil
}

func (f *jsonFormat) endCell(out *bufio.Writer, failure *session.Failure) error {
	f.cells++
	cell := jsonCell{f.cells, append([]jsonResult{}, f.results...), failure}
	f.results = nil
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(cell)
}
