package order_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"lakescript/arrowtable/order"
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
)

var keyTypes = []types.Type{
	types.Boolean, types.TinyInt, types.SmallInt, types.Int, types.BigInt, types.Decimal(38, 0), types.Float, types.Double,
	types.String, types.String, {Kind: types.KindString, Collation: types.UTF8Lcase},
	types.Array(types.String), types.Struct(types.Field{Name: "a", Type: types.Double}, types.Field{Name: "b", Type: types.Decimal(38, 0)}),
}

// randomColumn has values of a random spread, so that some columns are full of ties and others have none.
func randomColumn(r *rand.Rand, t types.Type, n int) *vector.Vector {
	v, shift, hasNulls := vector.New(t, n), []int{0, 30, 52, 62}[r.IntN(4)], r.IntN(2) == 0
	prefix := strings.Repeat("shared ", r.IntN(3))
	for i := range v.Children {
		v.Children[i] = randomColumn(r, t.Fields()[i].Type, n+2)
	}
	for row := range n {
		x := int64(r.Uint64()) >> shift
		f := []float64{float64(x) / 8, float64(x), math.NaN(), math.Inf(-1), math.Inf(1), 0, math.Copysign(0, -1)}[max(0, r.IntN(40)-33)]
		switch t.Layout() {
		case types.LayoutBool:
			vector.Values[bool](v)[row] = x > 0
		case types.LayoutInt128:
			vector.Values[types.Int128](v)[row] = types.Int128{Lo: uint64(x), Hi: int64(r.Uint64()) >> 2 >> shift}
		case types.LayoutFloat32:
			vector.Values[float32](v)[row] = float32(f)
		case types.LayoutFloat64:
			vector.Values[float64](v)[row] = f
		case types.LayoutView:
			s := prefix
			for range r.IntN(66-shift) / 2 {
				s += []string{"\x00", "a", "A", "é"}[r.IntN(4)]
			}
			v.SetText(row, s)
		case types.LayoutList:
			vector.Values[vector.Range](v)[row] = vector.Range{Offset: int32(row), Len: r.Int32N(3)}
		case types.LayoutStruct:
		default:
			v.SetInt(row, x)
		}
		if hasNulls && r.IntN(5) == 0 {
			v.SetNull(row)
		}
	}
	return v
}

func randomKeys(r *rand.Rand, n int) []order.Key {
	keys := make([]order.Key, 1+r.IntN(3))
	for k := range keys {
		keys[k] = order.Key{Column: randomColumn(r, keyTypes[r.IntN(len(keyTypes))], n), Descending: r.IntN(2) == 0, NullsFirst: r.IntN(2) == 0}
	}
	return keys
}

func checkSort(t *testing.T, sorter *order.Sorter, keys []order.Key, n int) {
	t.Helper()
	rows, err := sorter.Sort(keys, n)
	if err != nil || len(rows) != n {
		t.Fatalf("got %d of %d rows, and %v", len(rows), n, err)
	}
	for i := 1; i < n; i++ {
		if sign := order.Compare(keys, int(rows[i-1]), keys, int(rows[i])); sign > 0 || sign == 0 && rows[i-1] >= rows[i] {
			t.Fatalf("of %d rows with a first key of %v, place %d is out of order", n, keys[0].Column.Type, i)
		}
	}
}

func TestSortIsStableAndAgreesWithCompare(t *testing.T) {
	r, sorter := rand.New(rand.NewPCG(1, 2)), new(order.Sorter)
	for range 600 {
		n := r.IntN(1 << r.IntN(12))
		checkSort(t, sorter, randomKeys(r, n), n)
	}
}

func TestLargeSortOnSeveralWorkers(t *testing.T) {
	const n = 300_000
	r, sorter := rand.New(rand.NewPCG(3, 4)), &order.Sorter{Workers: 3}
	tied := vector.New(types.String, n)
	tied.SetText(7, "all other rows tie")
	checkSort(t, sorter, []order.Key{{Column: tied}, {Column: randomColumn(r, types.Double, n)}}, n)
	checkSort(t, sorter, randomKeys(r, n), n)

	stop := errors.New("stop")
	sorter.Check = func() error { return stop }
	if _, err := sorter.Sort([]order.Key{{Column: tied}}, n); !errors.Is(err, stop) {
		t.Errorf("an interrupted sort gave %v", err)
	}
}

func TestScansAgreeWithCompare(t *testing.T) {
	const n = 60
	r := rand.New(rand.NewPCG(5, 6))
	for range 500 {
		keys, bound := randomKeys(r, n), r.IntN(n)
		changes := make([]bool, n)
		for _, key := range keys {
			order.MarkChanges(changes, key.Column)
		}
		before := order.Before(keys, n, keys, bound, new([]int32))
		for row := range n {
			if slices.Contains(before, int32(row)) != (order.Compare(keys, row, keys, bound) < 0) {
				t.Fatalf("Before is wrong about row %d of %v", row, keys[0].Column.Type)
			}
			if changes[row] != (row > 0 && order.Compare(keys, row-1, keys, row) != 0) {
				t.Fatalf("MarkChanges is wrong about row %d of %v", row, keys[0].Column.Type)
			}
		}
	}
}
