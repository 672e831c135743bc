package engine

import "context"

// DryRun calls work, which runs cells, then emits the rows and variables that they changed and undoes it all.
// A statement that could not be undone fails, and so does the dry run.
func (e *Engine) DryRun(ctx context.Context, work func() error, emit func(Event) error) error {
	return e.guard(ctx, func() error { return e.interpreter.DryRun(work, emit) })
}

// Reset forgets all that cells have made. It changes no stored table.
func (e *Engine) Reset() error { return e.interpreter.Reset() }

// ListTables describes the tables and views of every schema.
func (e *Engine) ListTables() (*Result, error) { return e.interpreter.ListTables() }

// ListVariables describes the session's variables.
func (e *Engine) ListVariables() *Result { return e.interpreter.ListVariables() }
