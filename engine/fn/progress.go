package fn

import (
	"sync/atomic"

	"lakescript/engine/sqlerr"
)

// The reasons for running code to call [Env.Check].
const (
	interruptAlert uint32 = 1 << iota
	visitAlert
)

// Alerted reports whether [Env.Check] has anything to do. It is one atomic load.
func (e *Env) Alerted() bool { return e.alerts.Load() != 0 }

// Visit has the next [Env.Check] call visit, on whichever goroutine that is. So another goroutine can
// learn the state of running code, which pays nothing until it is asked. Nil withdraws the request.
func (e *Env) Visit(visit func()) {
	if visit == nil {
		e.alerts.And(^visitAlert)
		return
	}
	e.visit.Store(&visit)
	e.alerts.Or(visitAlert)
}

func (e *Env) answerAlerts() error {
	alerts := e.alerts.And(^visitAlert)
	if alerts&visitAlert != 0 {
		(*e.visit.Load())()
	}
	if alerts&interruptAlert != 0 {
		return sqlerr.Interrupted.New()
	}
	return nil
}

// Meter counts what a session has read. Readers add to it once for many rows.
type Meter struct {
	_           [64]byte // keeps the writes off the cache line of the alerts, which every worker reads
	Rows, Bytes atomic.Int64
}
