// Package simd has the few loops that are worth assembly, since Go does not vectorise. Each has a Go
// form, which also finishes whatever does not fill a whole word of the bitmap.
package simd

import (
	"math/bits"
	"unsafe"
)

// Unsigned is a value that [KeepRange] can test.
type Unsigned interface {
	uint8 | uint16 | uint32 | uint64
}

// KeepRange clears bit i of the bitmap unless values[i]-low <= span. The subtraction wraps, so signed
// values can be tested through their bits, and so can the outside of a range.
func KeepRange[T Unsigned](bitmap []uint64, values []T, low, span T) {
	whole := len(values) / 64
	done := keepRangeWords(bitmap[:whole], unsafe.Pointer(unsafe.SliceData(values)), unsafe.Sizeof(low), uint64(low), uint64(span))
	for w := done; w*64 < len(values); w++ {
		var word uint64
		for i, x := range values[w*64 : min(w*64+64, len(values))] {
			if x-low <= span {
				word |= 1 << (uint(i) & 63)
			}
		}
		bitmap[w] &= word
	}
}

// KeepEqual clears bit i of the bitmap unless values[i] is the wanted one.
func KeepEqual(bitmap []uint64, values []bool, wanted bool) {
	bytes := unsafe.Slice((*uint8)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
	KeepRange(bitmap, bytes, *(*uint8)(unsafe.Pointer(&wanted)), 0)
}

// Fill sets the first n bits of a bitmap that has just enough words for them, and clears the rest.
func Fill(bitmap []uint64, n int) {
	for w := range bitmap {
		bitmap[w] = ^uint64(0)
	}
	if rest := uint(n) & 63; rest != 0 {
		bitmap[len(bitmap)-1] = 1<<rest - 1
	}
}

// Count returns the number of set bits.
func Count(bitmap []uint64) (n int) {
	for _, word := range bitmap {
		n += bits.OnesCount64(word)
	}
	return n
}

// Slack is the room that [Positions] needs beyond its result.
const Slack = 16

// Positions writes base plus the position of each set bit to the buffer, and returns them.
func Positions(buffer []int32, bitmap []uint64, count int, base int32) []int32 {
	buffer = buffer[:count+Slack]
	if count > 2*len(bitmap) && densePositions(buffer, bitmap, base) {
		return buffer[:count]
	}
	n := 0
	for _, word := range bitmap {
		for ; word != 0; word &= word - 1 {
			buffer[n] = base + int32(bits.TrailingZeros64(word))
			n++
		}
		base += 64
	}
	return buffer[:n]
}
