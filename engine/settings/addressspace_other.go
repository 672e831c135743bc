//go:build !linux

package settings

// freeAddressSpace finds no limit, since only Linux enforces ulimit -v.
func freeAddressSpace() (bytes uint64, limited bool) { return 0, false }
