package engine

import "lakescript/engine/sqlerr"

// Contain runs work that goes on between statements, such as a magic or the drawing of a result. A panic
// in it ends as one in a statement does: as an error, with the transaction rolled back. So does an interrupt.
func (e *Engine) Contain(work func() error) (err error) {
	defer func() {
		if raised := recover(); raised != nil {
			failure := panicError(raised)
			e.interpreter.Recover(failure)
			err = failure
		} else if sqlerr.Is(err, sqlerr.Interrupted) && e.InTransaction() {
			e.interpreter.Recover(sqlerr.From(err))
		}
	}()
	return work()
}
