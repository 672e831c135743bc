package script

import (
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
)

// Result is the rows that a statement returned. They alias nothing.
type Result struct {
	Fields []types.Field
	Chunks []vector.Chunk // flat or constant columns; perhaps only the first rows
	Total  int            // the number of rows in the whole result
}

// Event is something that a cell gives. A query has only a Result, and a notice only a Note. A
// write has both: its row of counts, and the same as one line, which is what people are shown.
type Event struct {
	Result *Result
	Note   string
}

func rowResult(fields []types.Field, values ...*vector.Vector) *Result {
	return chunkResult(fields, vector.Chunk{Columns: values, Rows: 1})
}

func chunkResult(fields []types.Field, rows vector.Chunk) *Result {
	return &Result{Fields: fields, Chunks: []vector.Chunk{rows}, Total: rows.Rows}
}

// position walks through the rows of a result.
type position struct {
	chunks []vector.Chunk
	next   int // in the first chunk
}

// advance returns the next row, or false after the last.
func (p *position) advance() (columns []*vector.Vector, row int, ok bool) {
	for len(p.chunks) > 0 && p.next == p.chunks[0].Rows {
		p.chunks, p.next = p.chunks[1:], 0
	}
	if len(p.chunks) == 0 {
		return nil, 0, false
	}
	p.next++
	return p.chunks[0].Columns, p.next - 1, true
}

// KeepAllRows makes results hold every row until restore is called.
func (it *Interpreter) KeepAllRows() (restore func()) {
	before := it.allRows
	it.allRows = true
	return func() { it.allRows = before }
}

// Shown cuts a result down to the rows that it would hold if a query gave it now.
func (it *Interpreter) Shown(whole *Result) *Result {
	left := it.rowsShown()
	if left == everyRow {
		return whole
	}
	shown := &Result{Fields: whole.Fields, Total: whole.Total}
	for _, chunk := range whole.Chunks {
		chunk.Rows = min(chunk.Rows, left)
		shown.Chunks, left = append(shown.Chunks, chunk), left-chunk.Rows
	}
	return shown
}
