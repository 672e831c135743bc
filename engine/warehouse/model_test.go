package warehouse_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

var seeds = flag.Int("seeds", 1, "random histories for each kind of table")

// randomWrite returns a statement about the table $t, with a few rows or many.
func randomWrite(r *rand.Rand, step int) string {
	some := []string{
		fmt.Sprintf("id %% 5000 = %d", r.IntN(50)), fmt.Sprintf("id %% 7 = %d", r.IntN(7)),
		fmt.Sprintf("id < %d", r.IntN(9000)), fmt.Sprintf("id %% 10 != %d", r.IntN(10)),
	}[r.IntN(4)]
	rows := fmt.Sprintf("SELECT id + %d AS id, id %% 2 AS p, 'row ' || id AS s FROM range(%d)", step*100_000, []int{1, 40, 20_000}[r.IntN(3)])
	insert, update, remove := "INSERT INTO $t (id, p, s) "+rows, fmt.Sprintf("UPDATE $t SET s = 'step %d', p = id %% 3 WHERE %s", step, some), "DELETE FROM $t WHERE "+some
	choices := []string{
		insert, insert, insert, update, update, update, remove, remove,
		"BEGIN ATOMIC " + insert + "; " + update + "; DELETE FROM $t WHERE id % 11 = 0; END",
		"BEGIN ATOMIC " + remove + "; " + insert + "; END",
		"BEGIN TRANSACTION; " + update + "; " + insert + "; ROLLBACK",
		"MERGE INTO $t t USING (SELECT id * 900 AS id FROM range(30)) n ON t.id = n.id WHEN MATCHED AND n.id % 7 = 0 THEN DELETE " +
			"WHEN MATCHED THEN UPDATE SET s = NULL WHEN NOT MATCHED THEN INSERT (id, p) VALUES (n.id, 1)",
		fmt.Sprintf("ALTER TABLE $t ADD COLUMN c%d INT", step),
		"INSERT OVERWRITE $t (id, p, s) " + rows,
		"OPTIMIZE $t",
	}
	return choices[r.IntN(len(choices))]
}

func digest(from string) string { return "SELECT count(*), bit_xor(xxhash64(*)) FROM " + from }

// TestStoredTablesMatchMemory gives a stored table and one in memory the same random writes, with restarts between
// some, and then compares every version and every change as a new session reads them.
func TestStoredTablesMatchMemory(t *testing.T) {
	for name, clauses := range map[string]string{
		"plain":       "TBLPROPERTIES (delta.checkpointInterval = 4",
		"partitioned": "PARTITIONED BY (p) TBLPROPERTIES (delta.columnMapping.mode = 'id'",
		"deletions":   "TBLPROPERTIES (delta.enableDeletionVectors = true, delta.checkpointInterval = 3",
	} {
		for seed := range *seeds {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				t.Parallel()
				compareHistories(t, rand.New(rand.NewPCG(uint64(seed), uint64(len(name)))), clauses+", delta.enableChangeDataFeed = true)")
			})
		}
	}
}

func compareHistories(t *testing.T, r *rand.Rand, clauses string) {
	folder := t.TempDir()
	memory, stored := plain(t, ""), plain(t, folder)
	const latest = "SELECT max(version) FROM (DESCRIBE HISTORY t)"
	expected := map[string]string{}
	sql := "CREATE TABLE $t " + clauses + " AS SELECT id, id % 2 AS p, 'first' AS s FROM range(20000)"
	for step := 1; step <= 16; step, sql = step+1, randomWrite(r, step) {
		t.Log(sql)
		memory.run(strings.ReplaceAll(sql, "$t", "t"))
		stored.run(strings.ReplaceAll(sql, "$t", "t"))
		inMemory, onDisk := memory.run(latest), stored.run(latest)
		expected[digest("t VERSION AS OF "+onDisk)] = memory.run(digest("t"))
		changes := "(SELECT * EXCEPT (_commit_version, _commit_timestamp) FROM table_changes('t', %s, %[1]s))"
		if query := digest(fmt.Sprintf(changes, onDisk)); expected[query] == "" && sql != "OPTIMIZE $t" {
			expected[query] = memory.run(digest(fmt.Sprintf(changes, inMemory)))
		} else if expected[query] == "" {
			expected[query] = "0,NULL"
		}
		if r.IntN(5) == 0 {
			stored.close()
			stored = plain(t, folder)
		}
	}
	stored.close()
	stored = plain(t, folder)
	for query, want := range expected {
		stored.expect(query, want)
	}
	stored.run("SET spark.databricks.delta.retentionDurationCheck.enabled = false; VACUUM t RETAIN 0 HOURS")
	stored.close()
	plain(t, folder).expect(digest("t"), memory.run(digest("t")))
}
