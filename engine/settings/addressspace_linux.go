package settings

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// freeAddressSpace returns what ulimit -v leaves to the heap, if there is such a limit. The runtime has
// reserved about a gigabyte before the program starts.
func freeAddressSpace() (bytes uint64, limited bool) {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &limit) != nil || limit.Cur == unix.RLIM_INFINITY {
		return 0, false
	}
	var pages uint64
	if status, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(status), &pages) // unknown counts as none
	}
	const reservedHeap = 64 << 20
	return limit.Cur - min(pages*uint64(os.Getpagesize()), limit.Cur) + reservedHeap, true
}
