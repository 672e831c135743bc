package engine

import (
	"context"

	"lakescript/engine/remote"
	"lakescript/engine/sqlerr"
)

// Pull replaces a local table by the result of a query on the remote server, and returns the number of rows.
func (e *Engine) Pull(ctx context.Context, table []string, query *sqlerr.Source) (rows int, err error) {
	err = e.guard(ctx, func() error {
		rows, err = e.interpreter.Pull(table, query)
		return err
	})
	return rows, err
}

// Push copies a local table or view to a table of the remote server, and returns the number of rows.
func (e *Engine) Push(ctx context.Context, table, to []string, mode remote.Mode) (rows int, err error) {
	err = e.guard(ctx, func() error {
		rows, err = e.interpreter.Push(table, to, mode)
		return err
	})
	return rows, err
}

// FetchNames lets [Engine.WithNames] see what the remote server, if there is one, has for a text.
func (e *Engine) FetchNames(ctx context.Context, text string) error {
	return e.guard(ctx, func() error { return e.interpreter.FetchNames(text) })
}
