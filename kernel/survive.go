package kernel

import (
	"log"
	"runtime/debug"
)

// survive runs work, and logs and returns its panic if it has one. Every goroutine of the kernel works
// under it, one message at a time, since a kernel that dies takes every table with it.
func survive(work func()) (raised any) {
	defer func() {
		if raised = recover(); raised != nil {
			log.Printf("%v\n%s", raised, debug.Stack())
		}
	}()
	work()
	return nil
}
