package fn

import (
	"sync/atomic"
	"time"
)

// Env is what running code may know of its session. Plans are bound again when its exported fields
// change, so kernels may keep what they derive from them.
type Env struct {
	Zone            *time.Location
	Catalog, Schema string
	Clock           func() time.Time
	Mounts          map[string]string // local folders, by the prefix of the paths that they stand for

	now    atomic.Int64
	alerts atomic.Uint32
	visit  atomic.Pointer[func()]
	Read   Meter
}

// NewEnv returns the environment of a new session.
func NewEnv() *Env { return &Env{Zone: time.UTC, Catalog: "main", Schema: "default", Clock: time.Now} }

// Now returns the statement's timestamp in microseconds. The clock is read at the first call.
func (e *Env) Now() int64 {
	if e.now.Load() == 0 {
		e.now.CompareAndSwap(0, e.Clock().UnixMicro())
	}
	return e.now.Load()
}

// ReleaseClock lets the next [Env.Now] read the clock again.
func (e *Env) ReleaseClock() {
	if e.now.Load() != 0 {
		e.now.Store(0)
	}
}

// SetInterrupted asks running code to stop, or withdraws the request. Any goroutine may call it.
func (e *Env) SetInterrupted(interrupted bool) {
	if interrupted {
		e.alerts.Or(interruptAlert)
	} else {
		e.alerts.And(^interruptAlert)
	}
}

// Interrupted reports whether running code should stop. It is one atomic load.
func (e *Env) Interrupted() bool { return e.alerts.Load()&interruptAlert != 0 }

// Check returns the error of an interrupt, if there was one. Long loops call it every few milliseconds.
func (e *Env) Check() error {
	if e.Alerted() {
		return e.answerAlerts()
	}
	return nil
}

// Aborted is the value of the panic of [Env.AbortIfInterrupted].
type Aborted struct{}

// AbortIfInterrupted is [Env.Check] for code that returns no errors and changes no table. It panics,
// and the engine recovers where the cell began.
func (e *Env) AbortIfInterrupted() {
	if e.Interrupted() {
		panic(Aborted{})
	}
}
