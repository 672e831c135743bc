package engine

import (
	"context"

	"lakescript/engine/complete"
)

// WithNames lends all that a cell could name to work such as completion, which ctx may interrupt.
func (e *Engine) WithNames(ctx context.Context, work func(complete.Names)) error {
	return e.guard(ctx, func() error {
		return Safely(func() error {
			names, values := e.interpreter.Names()
			work(complete.Names{Context: names, Variables: e.Variables(), Settings: values})
			return nil
		})
	})
}

// Safely turns a panic into an error without ending the transaction. It is for work that changes nothing.
func Safely(work func() error) (err error) {
	defer func() {
		if raised := recover(); raised != nil {
			err = panicError(raised)
		}
	}()
	return work()
}
