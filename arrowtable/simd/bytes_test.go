package simd

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMarkBytes(t *testing.T) {
	random, wanted := rand.New(rand.NewPCG(1, 2)), [4]byte{0, ',', 0x80, 0xff}
	for n := range 300 {
		data, bitmap := make([]byte, n), make([]uint64, (n+63)/64)
		for i := range data {
			data[i] = wanted[random.IntN(4)] + byte(random.IntN(3)) - 1
		}
		MarkBytes(bitmap, data, wanted)
		for i := range len(bitmap) * 64 {
			if got, want := bitmap[i/64]>>(i%64)&1 != 0, i < n && slices.Contains(wanted[:], data[i]); got != want {
				t.Fatalf("bit %d of %d is %v", i, n, got)
			}
		}
	}
}
