package simd

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestKeepRangeAndPositions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		checkRange[uint8](t, random)
		checkRange[uint16](t, random)
		checkRange[uint32](t, random)
		checkRange[uint64](t, random)
	}
}

func checkRange[T Unsigned](t *testing.T, random *rand.Rand) {
	t.Helper()
	values := make([]T, random.IntN(300))
	low, span := T(random.Uint64()), T(random.Uint64())>>random.IntN(7)
	want := []int32{}
	for i := range values {
		values[i] = []T{T(random.Uint64()), T(random.Uint64()), low, low - 1, low + span, low + span + 1}[random.IntN(6)]
		if values[i]-low <= span {
			want = append(want, int32(i)+7)
		}
	}
	bitmap := make([]uint64, (len(values)+63)/64)
	Fill(bitmap, len(values))
	KeepRange(bitmap, values, low, span)
	if got := Positions(make([]int32, len(values)+Slack), bitmap, Count(bitmap), 7); !slices.Equal(got, want) {
		t.Fatalf("%T from %d, span %d: got %v, want %v", low, low, span, got, want)
	}
}
