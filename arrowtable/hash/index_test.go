package hash

import (
	"math/rand/v2"
	"slices"
	"testing"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
)

func TestIndexFindsRowsLikeAMap(t *testing.T) {
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 3))
		chosen, index := make([]types.Type, 1+random.IntN(5)/2), Index{Workers: 3}
		for i := range chosen {
			chosen[i], index.NullsEqual = keyTypes[random.IntN(len(keyTypes))], append(index.NullsEqual, random.IntN(3) == 0)
		}
		for range 3 {
			values, spread := 4<<random.IntN(12), []int64{1, 1, 1000, 1 << 55}[random.IntN(4)]
			draw := func(rows int) (keys []*vector.Vector) {
				for _, keyType := range chosen {
					keys = append(keys, randomKeys(random, keyType, rows, values, spread))
				}
				return keys
			}
			rows := random.IntN(300)
			built := new(Scratch).flatten(draw(rows), vector.First(rows))
			checkIndex(t, &index, built, draw(200), 200, random.IntN(2)<<20)
		}
	}
}

// With this many keys, some share a tag.
func TestIndexTellsApartKeysWithOneTag(t *testing.T) {
	const rows = 300_000
	built, sought := vector.New(types.BigInt, rows), vector.New(types.BigInt, rows)
	random := rand.New(rand.NewPCG(1, 4))
	for i := range rows {
		built.SetInt(i, random.Int64())
		sought.SetInt(i, []int64{built.Int(i), random.Int64()}[i%2])
	}
	checkIndex(t, &Index{Workers: 3, NullsEqual: []bool{false}}, []*vector.Vector{built}, []*vector.Vector{sought}, rows, 2*rows)
}

func checkIndex(t *testing.T, index *Index, built, sought []*vector.Vector, soughtRows, lookups int) {
	t.Helper()
	if err := index.Build(built, built[0].Len(), lookups); err != nil {
		t.Fatal(err)
	}
	model, unique := map[string]int32{}, true
	for row, peer := range index.Peers {
		key := keyText(built, row)
		excluded := slices.ContainsFunc(built, func(v *vector.Vector) bool { return v.IsNull(row) && !index.NullsEqual[slices.Index(built, v)] })
		known, seen := model[key]
		if excluded != (peer < 0) || seen && known != peer || peer >= 0 && keyText(built, int(peer)) != key {
			t.Fatalf("row %d of %v has the peer %d", row, built[0].Type, peer)
		}
		if !excluded {
			model[key], unique = peer, unique && !seen
		}
	}
	if index.Unique() != unique {
		t.Fatalf("Unique is %v", !unique)
	}
	for row, found := range index.Find(new(Scratch), sought, soughtRows) {
		if want, known := model[keyText(sought, row)]; known && found != want || !known && found != absent {
			t.Fatalf("row %d of %v finds %d", row, built[0].Type, found)
		}
	}
}
