//go:build !amd64

package simd

import "unsafe"

func keepRangeWords([]uint64, unsafe.Pointer, uintptr, uint64, uint64) int { return 0 }

func densePositions([]int32, []uint64, int32) bool { return false }
