package session

import "lakescript/arrowtable/render"

// resultOf returns a result that a magic has put together.
func resultOf(columns []render.Column, rows [][]render.Value) *Result {
	return &Result{Columns: columns, Total: len(rows), Rows: func(yield func([]render.Value, error) bool) {
		for _, row := range rows {
			if !yield(row, nil) {
				return
			}
		}
	}}
}

func texts(values ...string) []render.Value {
	row := make([]render.Value, len(values))
	for i, value := range values {
		row[i].Text = value
	}
	return row
}

// report emits a result with a line under it.
func (in *invocation) report(result *Result, note string) error {
	if err := in.emit(Event{Result: result}); err != nil {
		return err
	}
	return in.emit(Event{Note: note})
}
