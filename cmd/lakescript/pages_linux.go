package main

import (
	"debug/elf"
	"os"

	"golang.org/x/sys/unix"
)

// releaseStartupPages unmaps the program's code and constants, which come back from the page cache as they are used.
//
// The initialisers of the libraries touch a little of everything, and Linux maps 64 KB or more around each
// touch. That leaves half of the file resident in a kernel that may never read a workbook or call a server.
// Nothing depends on the release, so a failure is passed over.
func releaseStartupPages() {
	program, err := elf.Open("/proc/self/exe")
	if err != nil {
		return
	}
	defer program.Close()
	if program.Type != elf.ET_EXEC { // only then are the addresses in the file those in memory
		return
	}
	pageSize := uint64(os.Getpagesize())
	for _, segment := range program.Progs {
		if segment.Type == elf.PT_LOAD && segment.Flags&elf.PF_W == 0 && segment.Vaddr%pageSize == 0 {
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, uintptr(segment.Vaddr), uintptr(segment.Filesz/pageSize*pageSize), unix.MADV_DONTNEED)
		}
	}
}
