package vector

import (
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Go maps its heap in chunks of this size, and does not ask for huge pages. Without them, touching a
// new buffer costs more than filling it, and a large hash table misses the TLB on every probe.
const heapChunk = 4 << 20

// smallHeap is how much is allocated before huge pages are asked for, so that an idle kernel stays small.
const smallHeap = 8 << 20

var hugePages struct {
	allocated atomic.Int64
	advised   [1 << 14]atomic.Uintptr // the chunk that was last advised, by its low bits
}

// adviseHugePages covers the chunks of a new buffer, which the runtime has not touched if they are fresh.
func adviseHugePages(buffer unsafe.Pointer, bytes int) {
	if hugePages.allocated.Load() < smallHeap && hugePages.allocated.Add(int64(bytes)) < smallHeap {
		return
	}
	for chunk := uintptr(buffer) / heapChunk; chunk*heapChunk < uintptr(buffer)+uintptr(bytes); chunk++ {
		if known := &hugePages.advised[chunk%uintptr(len(hugePages.advised))]; known.Load() != chunk {
			known.Store(chunk)
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, chunk*heapChunk, heapChunk, unix.MADV_HUGEPAGE) // only advice
		}
	}
}
