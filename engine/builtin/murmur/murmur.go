// Package murmur is Spark's 32-bit MurmurHash3, which differs from the standard in the last bytes of a string.
package murmur

import (
	"encoding/binary"
	"math/bits"
)

func mix(h, block uint32) uint32 {
	return bits.RotateLeft32(h^bits.RotateLeft32(block*0xcc9e2d51, 15)*0x1b873593, 13)*5 + 0xe6546b64
}

func finish(h, length uint32) uint32 {
	h ^= length
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return h ^ h>>16
}

// Int hashes four bytes.
func Int(x, seed uint32) uint32 { return finish(mix(seed, x), 4) }

// Long hashes eight bytes.
func Long(x uint64, seed uint32) uint32 { return finish(mix(mix(seed, uint32(x)), uint32(x>>32)), 8) }

// Bytes hashes a string. Each byte after the last whole block is a signed block of its own.
func Bytes(b []byte, seed uint32) uint32 {
	length := uint32(len(b))
	for ; len(b) >= 4; b = b[4:] {
		seed = mix(seed, binary.LittleEndian.Uint32(b))
	}
	for _, c := range b {
		seed = mix(seed, uint32(int8(c)))
	}
	return finish(seed, length)
}
