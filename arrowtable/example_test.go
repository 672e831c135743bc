package arrowtable_test

import (
	"fmt"
	"time"

	"lakescript/arrowtable"
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
)

func Example() {
	clock := func() int64 { return time.Now().UnixMicro() }
	balance := func(x int64) []*vector.Vector { return []*vector.Vector{vector.ScalarOf(types.BigInt, x)} }
	first := func(t *arrowtable.Table) int64 { return t.Groups()[0].Pages[0].Values.Int(0) }

	var txn arrowtable.Txn
	accounts := arrowtable.New(&arrowtable.Schema{Fields: []types.Field{{Name: "balance", Type: types.BigInt}}})
	txn.Append(accounts, vector.Chunk{Columns: balance(100), Rows: 1})
	txn.Record(accounts, "CREATE TABLE", arrowtable.Metrics{Inserted: 1})
	txn.Commit(clock)

	txn.Update(accounts, []int{0}, []arrowtable.UpdateChunk{{Rows: []arrowtable.RowID{0}, Values: balance(70)}})
	txn.Record(accounts, "UPDATE", arrowtable.Metrics{Updated: 1})
	txn.Commit(clock)

	txn.Truncate(accounts)
	txn.Rollback()

	for _, version := range accounts.History(-1) {
		old, err := accounts.At(version.Number)
		fmt.Println(version.Number, version.Operation, first(old), err)
	}
	// Output:
	// 1 UPDATE 70 <nil>
	// 0 CREATE TABLE 100 <nil>
}
