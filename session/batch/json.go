package batch

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"unicode/utf8"

	"lakescript/arrowtable/render"
	"lakescript/session"
)

// pieceSize keeps a large result from being copied as it grows.
const pieceSize = 256 << 10

// jsonFormat writes one line for each cell. A result is encoded in full before any of it is written, so
// one that fails halfway is left out. Rows are encoded here, since encoding/json would need them all as values.
type jsonFormat struct {
	cells   int
	results [][]byte // the pieces of the cell's list
}

type jsonColumn struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

func (f *jsonFormat) event(_ *bufio.Writer, event session.Event) (bool, error) {
	if event.Result == nil {
		return false, nil
	}
	columns := make([]jsonColumn, len(event.Result.Columns))
	for i, column := range event.Result.Columns {
		columns[i] = jsonColumn{column.Name, column.Type}
	}
	var piece []byte
	if f.results != nil {
		piece = append(piece, ',')
	}
	piece = append(appendJSON(append(piece, `{"columns":`...), columns), `,"rows":[`...)
	pieces, separator := f.results, ""
	for row, err := range event.Result.Rows {
		if err != nil {
			return false, err
		}
		piece, separator = appendRow(append(piece, separator...), row), ","
		if len(piece) >= pieceSize {
			pieces, piece = append(pieces, slices.Clone(piece)), piece[:0]
		}
	}
	f.results = append(pieces, append(piece, "]}"...))
	return true, nil
}

func (f *jsonFormat) endCell(out *bufio.Writer, failure *session.Failure) error {
	f.cells++
	head := fmt.Appendf(nil, `{"cell":%d,"results":[`, f.cells)
	tail := append(appendJSON([]byte(`],"error":`), failure), "}\n"...)
	pieces := slices.Concat([][]byte{head}, f.results, [][]byte{tail})
	f.results = nil
	for _, piece := range pieces {
		if _, err := out.Write(piece); err != nil {
			return err
		}
	}
	return nil
}

func appendRow(out []byte, row []render.Value) []byte {
	out = append(out, '[')
	for i, value := range row {
		if i > 0 {
			out = append(out, ',')
		}
		switch {
		case value.Null:
			out = append(out, "null"...)
		case needsNoEscape(value.Text):
			out = append(append(append(out, '"'), value.Text...), '"')
		default:
			out = appendJSON(out, value.Text)
		}
	}
	return append(out, ']')
}

func needsNoEscape(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c >= utf8.RuneSelf || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}

// appendJSON leaves < and > alone.
func appendJSON[T string | []jsonColumn | *session.Failure](out []byte, value T) []byte {
	buffer := bytes.NewBuffer(out)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // these types always encode, and a buffer takes everything
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}
