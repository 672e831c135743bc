package session

import "lakescript/engine"

// runSQL runs a cell that has no magic, or %sql.
func runSQL(in *invocation) error {
	return in.session.engine.Run(in.ctx, in.body(), func(event engine.Event) error {
		return in.emit(Event{in.session.describe(in.ctx, event.Result), event.Note})
	})
}
