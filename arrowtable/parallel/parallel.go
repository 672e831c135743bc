// Package parallel spreads work over the cores. The caller's goroutine is always one of the workers,
// and a panic in another is raised again in it, so one recover guards a whole statement.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers returns the number of goroutines worth running at once.
func Workers() int { return runtime.GOMAXPROCS(0) }

// Do runs work once for each worker and waits for all. It returns the error of the lowest worker that failed.
func Do(workers int, work func(worker int) error) error {
	if workers <= 1 {
		return work(0)
	}
	errs, panics := make([]error, workers), make([]any, workers)
	guarded := func(worker int) {
		defer func() { panics[worker] = recover() }()
		errs[worker] = work(worker)
	}
	var group sync.WaitGroup
	for worker := 1; worker < workers; worker++ {
		group.Go(func() { guarded(worker) })
	}
	guarded(0)
	group.Wait()
	for _, value := range panics {
		if value != nil {
			panic(value)
		}
	}
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// For runs work for each i below n. After an error no further item is started.
func For(n int, work func(i int) error) error {
	var next atomic.Int64
	return Do(min(n, Workers()), func(int) error {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			if err := work(i); err != nil {
				next.Store(int64(n))
				return err
			}
		}
		return nil
	})
}
