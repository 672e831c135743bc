package misc

import (
	"encoding/binary"
	"math/bits"

	"github.com/cespare/xxhash/v2"
)

// xxHash is XXH64. The library takes a seed only through a Digest, whose set-up costs more than hashing a
// short value, so the steps for less than one stripe are spelled out here.
type xxHash struct{ state xxhash.Digest }

const (
	xxStripe = 32
	xxPrime1 = 0x9E3779B185EBCA87
	xxPrime2 = 0xC2B2AE3D27D4EB4F
	xxPrime3 = 0x165667B19E3779F9
	xxPrime4 = 0x85EBCA77C2B2AE63
	xxPrime5 = 0x27D4EB2F165667C5
)

func xxStart(seed int64, length int) uint64 { return uint64(seed) + xxPrime5 + uint64(length) }

func xxMixLong(h, x uint64) uint64 {
	return bits.RotateLeft64(h^bits.RotateLeft64(x*xxPrime2, 31)*xxPrime1, 27)*xxPrime1 + xxPrime4
}

func xxMixInt(h uint64, x uint32) uint64 {
	return bits.RotateLeft64(h^uint64(x)*xxPrime1, 23)*xxPrime2 + xxPrime3
}

func xxFinish(h uint64) int64 {
	h = (h ^ h>>33) * xxPrime2
	h = (h ^ h>>29) * xxPrime3
	return int64(h ^ h>>32)
}

func (*xxHash) ofInts(values []uint32, seeds []int64) {
	for i, x := range values {
		seeds[i] = xxFinish(xxMixInt(xxStart(seeds[i], 4), x))
	}
}

func (*xxHash) ofLongs(values []uint64, seeds []int64) {
	for i, x := range values {
		seeds[i] = xxFinish(xxMixLong(xxStart(seeds[i], 8), x))
	}
}

func (x *xxHash) ofBytes(b []byte, seed int64) int64 {
	if len(b) >= xxStripe {
		x.state.ResetWithSeed(uint64(seed))
		_, _ = x.state.Write(b) // it cannot fail
		return int64(x.state.Sum64())
	}
	h := xxStart(seed, len(b))
	for ; len(b) >= 8; b = b[8:] {
		h = xxMixLong(h, binary.LittleEndian.Uint64(b))
	}
	if len(b) >= 4 {
		h, b = xxMixInt(h, binary.LittleEndian.Uint32(b)), b[4:]
	}
	for _, c := range b {
		h = bits.RotateLeft64(h^uint64(c)*xxPrime5, 11) * xxPrime1
	}
	return xxFinish(h)
}
