package script

import "lakescript/engine/sqlerr"

// Place is where a running cell has got to.
type Place struct {
	At     sqlerr.Span // the innermost statement; zero before the first
	Pass   uint64      // of the outermost loop that is running, or 0
	Passes int         // that the loop has in all, or 0 if that is unknown
}

// lap is the outermost running loop. Its passes are the runs of its first instruction, so a loop counts nothing itself.
type lap struct {
	first  *instruction
	before uint64
	passes int
}

// enterLoop reports whether the loop is the outermost, which must then call leaveLoop.
func (it *Interpreter) enterLoop(first *instruction, passes int) bool {
	if it.lap.first != nil || first == nil {
		return false
	}
	it.lap = lap{first, first.runs, passes}
	return true
}

func (it *Interpreter) leaveLoop() { it.lap = lap{} }

// Place may be called only from the function given to [fn.Env.Visit], while the interpreter stands still.
func (it *Interpreter) Place() (place Place) {
	if it.current != nil {
		place.At = it.current.at
	}
	if it.lap.first != nil {
		place.Pass, place.Passes = it.lap.first.runs-it.lap.before, it.lap.passes
	}
	return place
}

// Observed reports whether there is an [Observer].
func (it *Interpreter) Observed() bool { return it.observed != nil }
