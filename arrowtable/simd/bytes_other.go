//go:build !amd64

package simd

func markWords([]uint64, []byte, [4]byte) int { return 0 }
