//go:build !amd64

package simd

import "unsafe"

const hasAVX2 = false

func keepRangeWords([]uint64, unsafe.Pointer, uintptr, uint64, uint64) int { return 0 }

func keepMemberWords([]uint64, unsafe.Pointer, uintptr, uint64, []uint64) int { return 0 }

func densePositions([]int32, []uint64, int32) bool { return false }

func widenBlocks(_, _ unsafe.Pointer, _ int, _ int64, _, _ uintptr, _ bool) int { return 0 }

func boundBlocks(*[2][8]int32, unsafe.Pointer, int, uintptr) int { return 0 }

func indexEnds(*byte, int, int, byte, byte) int { return -1 }
