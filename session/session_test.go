package session

import (
	"context"
	"testing"

	"lakescript/arrowtable/vector"
	"lakescript/session/notebook"
)

// drawn are cells whose results are drawn in different places: within a statement, after it, or with none.
var drawn = []string{"TABLE accounts", "%tables", "%%chart\nTABLE accounts", "%summarize accounts", "%%time\nSET refused = 0"}

func TestPanicWhileDrawingRollsBack(t *testing.T) {
	for state, raised := range map[string]any{"XX000": "no ink", "53200": vector.OverBudget{Limit: 1}} {
		for _, code := range drawn {
			u := newUser(t, bank+"; BEGIN TRANSACTION; DELETE FROM accounts WHERE id = 0")
			failure := u.session.Run(t.Context(), notebook.Cell{Text: code}, func(Event) error { panic(raised) })
			if failure == nil || failure.State != state {
				t.Errorf("%s gave %v, want %s", code, failure, state)
			}
			u.expect("SELECT count(*) FROM accounts", "3")
		}
	}
}

func TestInterruptWhileDrawing(t *testing.T) {
	for _, code := range drawn[:3] {
		u := newUser(t, bank+"; BEGIN TRANSACTION; DELETE FROM accounts WHERE id = 0")
		ctx, interrupt := context.WithCancel(t.Context())
		failure := u.session.Run(ctx, notebook.Cell{Text: code}, func(event Event) error {
			if event.Result == nil {
				return nil
			}
			interrupt()
			_, err := event.Result.Table()
			return err
		})
		interrupt()
		if failure == nil || failure.State != "HY008" {
			t.Errorf("%s gave %v", code, failure)
		}
		u.expect("SELECT count(*) FROM accounts", "3")
	}
}
