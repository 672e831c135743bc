package engine

import (
	"context"

	"lakescript/engine/sqlerr"
	"lakescript/engine/syntax"
)

// Export is [Engine.Run] for one query whose rows go to a file.
func (e *Engine) Export(ctx context.Context, query *sqlerr.Source, path string, options []syntax.Property, emit func(Event) error) error {
	return e.guard(ctx, func() error { return e.interpreter.Export(query, path, options, emit) })
}
