package session

import "lakescript/engine"

// runSQL runs a cell that has no magic, or %sql.
func runSQL(in *invocation) error { return in.session.engine.Run(in.ctx, in.body(), in.show) }

// show passes on what a statement gave.
func (in *invocation) show(event engine.Event) error {
	return in.emit(Event{Result: in.session.describe(in.ctx, event.Result), Note: event.Note})
}
