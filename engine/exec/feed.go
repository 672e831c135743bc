package exec

import (
	"errors"
	"sync/atomic"

	"lakescript/arrowtable/parallel"
	"lakescript/engine/eval"
)

// feed pours an operator's rows into one sink for each worker.
type feed[S sink] struct {
	program *program
	input   operator
	newSink func(*eval.Batch) S
	serial  bool // the rows must arrive in order

	streams []stream
	all     []S
	sinks   []S // those of the current run
	stopped atomic.Bool
}

type sink interface {
	// begin empties the sink, which will get its share of that input.
	begin(size extent)
	// take consumes the batch that the sink was made for.
	take(part int) error
}

// errEnough is how a sink says that no more rows are needed, by it or by any other.
var errEnough = errors.New("enough rows")

// largeRun is the number of rows above which making new buffers costs little beside filling them.
const largeRun = 1 << 16

func (f *feed[S]) run() error {
	size, err := f.input.open()
	if err != nil {
		return err
	}
	workers := 1
	if !f.serial {
		workers = f.program.workersFor(size)
	}
	if size.rows > largeRun {
		f.program.markLarge()
	}
	for len(f.streams) < workers {
		s := f.input.newStream()
		f.streams, f.all = append(f.streams, s), append(f.all, f.newSink(s.batch()))
	}
	f.sinks = f.all[:workers]
	for worker, sink := range f.sinks {
		f.streams[worker].start()
		sink.begin(size)
	}
	if workers == 1 {
		return f.pour(0, nil)
	}
	return f.pourAll()
}

func (f *feed[S]) pourAll() error {
	f.stopped.Store(false)
	return parallel.Do(len(f.sinks), func(worker int) error {
		done := false
		defer func() { f.stopped.CompareAndSwap(false, !done) }()
		err := f.pour(worker, &f.stopped)
		done = err == nil
		return err
	})
}

func (f *feed[S]) pour(worker int, stop *atomic.Bool) error {
	source, sink := f.streams[worker], f.sinks[worker]
	for stop == nil || !stop.Load() {
		part, err := source.next()
		if part == finished || err != nil {
			return err
		}
		if err := sink.take(part); errors.Is(err, errEnough) {
			f.stopped.Store(true)
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

// workersFor keeps a small input on the caller's goroutine.
func (p *program) workersFor(size extent) int {
	if size.rows <= 4*p.BatchRows {
		return 1
	}
	return max(1, min(p.Workers, size.parts))
}
