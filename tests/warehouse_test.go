package tests

import (
	"bufio"
	"encoding/json"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

var (
	kills     = flag.Int("kills", 6, "times that TestKill kills a session")
	allStored = flag.Bool("stored", false, "run every SQL file with a warehouse, not only the one about stored tables")
)

// cellOutput is a line of lakescript run --format json.
type cellOutput struct {
	Results []struct{ Rows [][]string }
}

func lastRows(t *testing.T, line string) [][]string {
	t.Helper()
	var cell cellOutput
	check(t, json.Unmarshal([]byte(line), &cell))
	return cell.Results[len(cell.Results)-1].Rows
}

// inWarehouse runs SQL in a new process, and returns the rows of its last result.
func inWarehouse(t *testing.T, dir, sql string) [][]string {
	t.Helper()
	stdout, stderr, status := lakescript(t, dir, "", "run", "--warehouse", "house", "--format", "json", "-e", sql)
	if status != 0 {
		t.Fatalf("%s\n%s%s", sql, stdout, stderr)
	}
	return lastRows(t, stdout)
}

const bank = `
	CREATE TABLE checking TBLPROPERTIES (delta.checkpointInterval = 5) AS SELECT id, 1000L AS balance, 0L AS moves FROM range(20);
	CREATE TABLE savings PARTITIONED BY (branch) AS SELECT *, id % 2 AS branch FROM checking;
	CREATE PROCEDURE transfer(amount INT) LANGUAGE SQL SQL SECURITY INVOKER AS BEGIN ATOMIC
		UPDATE checking SET balance = balance - amount, moves = moves + 1 WHERE id = amount % 20;
		UPDATE savings SET balance = balance + amount, moves = moves + 1 WHERE id = amount % 7;
	END;
	SELECT 1`

// TestKill kills a session at random moments while it moves money between two tables.
func TestKill(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	inWarehouse(t, dir, bank)
	var cells strings.Builder
	for amount := range 500 {
		cells.WriteString("CALL transfer(" + strconv.Itoa(amount) + "); SELECT sum(moves) FROM checking\n-- COMMAND ----------\n")
	}
	check(t, os.WriteFile(filepath.Join(dir, "loop.sql"), []byte(cells.String()), 0o666))
	stored, interrupted := 0, 0
	for round := range *kills {
		// A round that waits for no commit kills the session while it starts.
		reported := max(stored, runAndKill(t, dir, random.IntN(4), time.Duration(random.IntN(20_000))*time.Microsecond))
		if pending, _ := os.ReadDir(filepath.Join(dir, "house", "pending")); len(pending) > 0 {
			interrupted++
		}
		got := inWarehouse(t, dir, `SELECT c.total + s.total, c.moves, s.moves
			FROM (SELECT sum(balance) total, sum(moves) moves FROM checking) c, (SELECT sum(balance) total, sum(moves) moves FROM savings) s`)[0]
		if stored, _ = strconv.Atoi(got[1]); got[0] != "40000" || got[1] != got[2] || stored < reported || stored > reported+1 {
			t.Fatalf("round %d: %d transfers were reported; the total and the transfers in each table are %v", round, reported, got)
		}
	}
	t.Logf("%d transfers; %d of %d kills left a commit half done", stored, interrupted, *kills)
}

// runAndKill kills a session some time after it has reported some transfers, and returns the last count that it reported.
func runAndKill(t *testing.T, dir string, transfers int, delay time.Duration) (reported int) {
	child := exec.CommandContext(t.Context(), binary(t), "run", "--warehouse", "house", "--format", "json", "loop.sql")
	child.Dir = dir
	stdout, err := child.StdoutPipe()
	check(t, err)
	check(t, child.Start())
	lines := bufio.NewScanner(stdout)
	for seen := 0; ; seen++ {
		if seen == transfers {
			defer time.AfterFunc(delay, func() { _ = child.Process.Kill() }).Stop()
		}
		if !lines.Scan() {
			break
		}
		reported, err = strconv.Atoi(lastRows(t, lines.Text())[0][0])
		check(t, err)
	}
	_ = child.Wait() // it was killed
	return reported
}

// TestStoredWarehouse opens the warehouse that format version 1 was fixed with, and one that is made in the same way now.
func TestStoredWarehouse(t *testing.T) {
	fixture := filepath.Join(root, "tests", "warehouse")
	for _, fresh := range []bool{false, true} {
		dir := t.TempDir()
		check(t, os.CopyFS(dir, os.DirFS(fixture)))
		if fresh {
			check(t, os.RemoveAll(filepath.Join(dir, "v1")))
			if stdout, stderr, status := lakescript(t, dir, "", "run", "--warehouse", "v1", "--mount", "/Volumes/inbox=inbox", "--param", "least=2", "make.sql"); status != 0 {
				t.Fatal(stdout, stderr)
			}
		}
		settings := map[string]string{"lakescript.warehouse": filepath.Join(dir, "v1"), "lakescript.mount": "/Volumes/inbox=" + filepath.Join(dir, "inbox")}
		checkFile(t, filepath.Join(fixture, "check.sql"), "tests/data", settings)
	}
}

func TestStoredWarehouseKeepsTheNamesOfViewColumns(t *testing.T) {
	fixture, dir := filepath.Join(root, "tests", "warehouse"), t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(filepath.Join(fixture, "names"))))
	checkFile(t, filepath.Join(fixture, "check-names.sql"), "tests/data", map[string]string{"lakescript.warehouse": dir})
}

// TestLakescriptTestOnlyReads runs a test that empties a stored table.
func TestLakescriptTestOnlyReads(t *testing.T) {
	dir := t.TempDir()
	inWarehouse(t, dir, "CREATE TABLE t AS SELECT 7 AS n; TABLE t")
	check(t, os.WriteFile(filepath.Join(dir, "test_t.sql"), []byte("DELETE FROM t;\n--> 1\n\nDROP TABLE t;\n"), 0o666))
	if stdout, stderr, status := lakescript(t, dir, "", "test", "--warehouse", "house", "test_t.sql"); status != 0 {
		t.Fatal(stdout, stderr)
	}
	if rows := inWarehouse(t, dir, "TABLE t"); len(rows) != 1 || !slices.Equal(rows[0], []string{"7"}) {
		t.Errorf("the table now has %v", rows)
	}
}

// TestSQLInWarehouse runs SQL files with every table stored, which must not change what they give.
func TestSQLInWarehouse(t *testing.T) {
	pattern := "tests/sql/delta_tables.sql"
	if *allStored {
		pattern = "tests/sql/*.sql"
	}
	for _, path := range glob(t, pattern) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			if filepath.Base(path) == "table_history.sql" {
				t.Skip("VACUUM forgets versions in memory, but on disk only deletes files")
			}
			checkFile(t, path, "tests/data", map[string]string{"lakescript.warehouse": "house"})
		})
	}
}

// TestMagicsOnlyRead checks that neither a dry run nor a reset reaches the warehouse.
func TestMagicsOnlyRead(t *testing.T) {
	dir := t.TempDir()
	cells := []string{
		"CREATE TABLE t AS SELECT 7 AS n; CREATE TABLE e LOCATION 'e' AS TABLE t",
		"%%dryrun\nUPDATE t SET n = 8; DELETE FROM e; BEGIN ATOMIC INSERT INTO t VALUES (9); END",
		"%reset", "%tables", "INSERT INTO t VALUES (1)",
	}
	check(t, os.WriteFile(filepath.Join(dir, "cells.sql"), []byte(strings.Join(cells, "\n-- COMMAND ----------\n")), 0o666))
	if stdout, stderr, status := lakescript(t, dir, "", "run", "--warehouse", "house", "cells.sql"); status != 0 {
		t.Fatal(stdout, stderr)
	}
	if got := inWarehouse(t, dir, "SELECT sum(n), (TABLE e), (SELECT count(*) FROM (DESCRIBE HISTORY t)) FROM t")[0]; !slices.Equal(got, []string{"8", "7", "2"}) {
		t.Errorf("the sum, the external table and the number of versions are %v", got)
	}
}
