package simd

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT

// bytePositions lists the set bits of each byte, one to a byte.
var bytePositions = func() (table [256]uint64) {
	for b := range table {
		for bit := 7; bit >= 0; bit-- {
			if b>>bit&1 != 0 {
				table[b] = table[b]<<8 | uint64(bit)
			}
		}
	}
	return table
}()

// keepRangeWords returns the number of words that it did.
func keepRangeWords(bitmap []uint64, values unsafe.Pointer, width uintptr, low, span uint64) int {
	if !hasAVX2 || len(bitmap) == 0 {
		return 0
	}
	switch width {
	case 1:
		keepRange8(&bitmap[0], len(bitmap), values, low, span)
	case 2:
		keepRange16(&bitmap[0], len(bitmap), values, low, span)
	case 4:
		keepRange32(&bitmap[0], len(bitmap), values, low, span)
	default:
		// AVX2 compares 64 bits only as signed, so both sides are shifted by the sign bit.
		keepRange64(&bitmap[0], len(bitmap), values, low^1<<63, span^1<<63)
	}
	return len(bitmap)
}

func densePositions(buffer []int32, bitmap []uint64, base int32) bool {
	if hasAVX2 {
		positions(&buffer[0], &bitmap[0], len(bitmap)*8, &bytePositions, uint64(base))
	}
	return hasAVX2
}

//go:noescape
func keepRange8(bitmap *uint64, words int, values unsafe.Pointer, low, span uint64)

//go:noescape
func keepRange16(bitmap *uint64, words int, values unsafe.Pointer, low, span uint64)

//go:noescape
func keepRange32(bitmap *uint64, words int, values unsafe.Pointer, low, span uint64)

//go:noescape
func keepRange64(bitmap *uint64, words int, values unsafe.Pointer, low, span uint64)

//go:noescape
func positions(out *int32, bitmap *uint64, bytes int, table *[256]uint64, base uint64)
