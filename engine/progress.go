package engine

import (
	"sync/atomic"

	"lakescript/engine/script"
)

// Progress is how far a cell has come.
type Progress struct {
	script.Place
	Rows, Bytes int64 // read so far
}

// Gauge lets another goroutine follow one cell.
type Gauge struct {
	engine      *Engine
	rows, bytes int64
	place       atomic.Pointer[script.Place]
}

// Gauge must be called before the cell starts. It returns nil under an [Observer], which may pause the cell.
func (e *Engine) Gauge() *Gauge {
	if e.interpreter.Observed() {
		return nil
	}
	return &Gauge{engine: e, rows: e.env.Read.Rows.Load(), bytes: e.env.Read.Bytes.Load()}
}

// Ask makes the cell note its place, when it next looks for an interrupt.
func (g *Gauge) Ask() {
	g.engine.env.Visit(func() { g.place.Store(new(g.engine.interpreter.Place())) })
}

// Close withdraws a question that is still unanswered.
func (g *Gauge) Close() { g.engine.env.Visit(nil) }

// Read returns the progress, with the place that was last noted.
func (g *Gauge) Read() Progress {
	read := &g.engine.env.Read
	progress := Progress{Rows: read.Rows.Load() - g.rows, Bytes: read.Bytes.Load() - g.bytes}
	if place := g.place.Load(); place != nil {
		progress.Place = *place
	}
	return progress
}
