package tests

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"lakescript/session"
)

const (
	beforeLimit = "CREATE TABLE t AS SELECT * FROM VALUES (1), (2), (3) AS v(a); DECLARE kept = 36"
	afterLimit  = "(SELECT sum(a) FROM t) + kept"
	endlessRows = "range(1000000000000)"
	deep        = 20_000
	underUlimit = `ulimit -v 2000000 && exec "$0" "$@"`
)

// series joins n copies of a text, in which # counts from 1 and @ from 0.
func series(n int, text, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.ReplaceAll(strings.ReplaceAll(text, "#", strconv.Itoa(i+1)), "@", strconv.Itoa(i))
	}
	return strings.Join(parts, separator)
}

func nested(n int, opening, middle, closing string) string {
	return strings.Repeat(opening, n) + middle + strings.Repeat(closing, n)
}

// runaways would take all the memory there is.
var runaways = map[string]string{
	"join":           "CREATE TABLE x AS SELECT a.id, hash(b.id) h FROM range(1000000) a, range(1000000) b",
	"join build":     "SELECT count(*) FROM " + endlessRows + " a JOIN " + endlessRows + " b ON a.id * 7 = b.id * 3",
	"aggregate":      "SELECT count(DISTINCT 'key ' || id) FROM " + endlessRows,
	"sort":           "CREATE TABLE x AS SELECT id FROM " + endlessRows + " ORDER BY hash(id)",
	"window":         "SELECT max(r) FROM (SELECT rank() OVER (ORDER BY hash(id)) r FROM " + endlessRows + ")",
	"recursion":      "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r, range(1000)) SELECT max(n) FROM r",
	"repeat":         "SELECT repeat('abcdefgh', 250000000)",
	"sequence":       "SELECT sequence(1, 2000000000)",
	"separator":      "SELECT concat_ws(repeat('x', 100000), array_repeat('x', 100000))",
	"array as text":  "SELECT string(array_repeat(sequence(1, 100000), 100000))",
	"array as JSON":  "SELECT to_json(array_repeat(repeat('x', 100000), 100000))",
	"array cast":     "SELECT CAST(array_repeat(sequence(1, 10000), 100000) AS ARRAY<ARRAY<BIGINT>>)",
	"doubling":       "BEGIN DECLARE s = 'ab'; LOOP SET s = s || s; END LOOP; END",
	"collect_list":   "SELECT collect_list(id) FROM " + endlessRows,
	"inserts":        "CREATE TABLE x (s STRING); LOOP INSERT INTO x VALUES (repeat(uuid(), 50)); END LOOP",
	"shared inserts": "CREATE TABLE x AS SELECT id FROM range(100000); LOOP INSERT INTO x SELECT * FROM x; END LOOP",
	"transaction":    "BEGIN TRANSACTION; DELETE FROM t; SELECT collect_list(id) FROM " + endlessRows,
	"result":         "SET lakescript.rows = 0; SELECT id, 'row ' || id FROM " + endlessRows,
	"load":           "CREATE TABLE x AS SELECT * FROM read_files('large.csv')",
}

// folderWithLargeCSV returns one that has the file which the runaway load reads.
func folderWithLargeCSV(t *testing.T, megabytes int) string {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "large.csv"), []byte("a,b\n"+series(1000*megabytes, "#,"+strings.Repeat("x", 1000)+"#", "\n")), 0o644))
	return dir
}

func TestMemoryLimit(t *testing.T) {
	dir := folderWithLargeCSV(t, 40)
	for name, code := range runaways {
		t.Run(name, func(t *testing.T) { expectOutOfMemory(t, dir, code, binary(t), "run", "--memory-limit", "32MB") })
	}
	if runtime.GOOS == "linux" {
		t.Run("ulimit", func(t *testing.T) {
			expectOutOfMemory(t, dir, runaways["doubling"], "sh", "-c", underUlimit, binary(t), "run")
		})
	}
}

// The groups fit in memory, although the rows that they are made of would not.
func TestLongKeysUnderTheMemoryLimit(t *testing.T) {
	const key = "repeat('x', 300) || pmod(hash(id), 40000)"
	output, log, _ := lakescript(t, t.TempDir(), "", "run", "--format", "csv", "--memory-limit", "160MB", "--workers", "2", "--batch-rows", "128",
		"-e", "SELECT count(DISTINCT "+key+") AS keys FROM range(800000)",
		"-e", "SELECT count(*) AS keys, sum(n) AS n FROM (SELECT count(*) AS n FROM range(800000) GROUP BY "+key+")")
	if want := "keys\n40000\n\nkeys,n\n40000,800000\n"; output != want {
		t.Errorf("got %q\n%s", output, log)
	}
}

func TestWorkbookOverTheMemoryLimit(t *testing.T) {
	dir := t.TempDir()
	if _, log, status := lakescript(t, dir, "", "run", "-e", "%export large.xlsx\nSELECT id, id, id FROM range(50000)"); status != 0 {
		t.Fatal(log)
	}
	expectOutOfMemory(t, dir, "SELECT count(*) FROM read_files('large.xlsx')", binary(t), "run", "--memory-limit", "32MB")
}

// expectOutOfMemory runs code in a process of its own, between a cell that makes a table and one that reads it.
func expectOutOfMemory(t *testing.T, dir, code, program string, args ...string) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	args = append(args, "--keep-going", "--format", "json", "-e", beforeLimit, "-e", code, "-e", "SELECT "+afterLimit)
	command := exec.CommandContext(ctx, program, args...)
	var log strings.Builder
	command.Dir, command.Stderr = dir, &log
	output, _ := command.Output() // the status is that of a failed cell
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	var cell struct{ Error session.Failure }
	if len(lines) != 3 || json.Unmarshal([]byte(lines[1]), &cell) != nil || cell.Error.State != "53200" || !strings.Contains(lines[2], `[["42"]]`) {
		t.Errorf("got %.1000s\n%.1000s", output, log.String())
	}
}

// refusals pass a limit on size, nesting or recursion.
var refusals = map[string]struct{ code, state string }{
	"parentheses": {"SELECT " + nested(deep, "(", "1", ")"), "54001"},
	"chain":       {"SELECT " + series(deep, "1", " + "), "54001"},
	"subqueries":  {nested(deep, "SELECT * FROM (", "SELECT 1", ")"), "54001"},
	"blocks":      {nested(deep, "BEGIN ", "SELECT 1;", " END;"), "54001"},
	"types":       {"SELECT NULL::" + nested(deep, "ARRAY<", "INT", ">"), "54001"},
	"grown type":  {"CREATE TABLE x AS SELECT 1 a; LOOP CREATE OR REPLACE TABLE x AS SELECT " + nested(40, "array(", "a", ")") + " a FROM x; END LOOP", "54001"},
	"wide type":   {"SELECT 1 c0, " + series(40, "struct(c@, c@ d) c#", ", "), "54001"},
	"CTEs":        {"WITH c0 AS (SELECT 1), " + series(deep, "c# AS (TABLE c@)", ", ") + " SELECT 1", "54001"},
	"views":       {"CREATE VIEW v0 AS TABLE t;" + series(101, "CREATE VIEW v# AS TABLE v@", ";"), "54001"},
	"functions":   {"CREATE FUNCTION f0() RETURN 1;" + series(101, "CREATE FUNCTION f#() RETURN f@()", ";"), "54001"},
	"long bodies": {"CREATE FUNCTION f0() RETURN 1;" + series(4, "CREATE FUNCTION f#() RETURN f@()"+strings.Repeat("+1", 7000), ";"), "54001"},
	"fan-out":     {"CREATE FUNCTION f0() RETURN 1;" + series(3, "CREATE FUNCTION f#() RETURN 0"+strings.Repeat("*f@()", 100), ";"), "54001"},
	"dynamic SQL": {"DECLARE q = 'EXECUTE IMMEDIATE q'; EXECUTE IMMEDIATE q", "54038"},
	"procedures":  {"CREATE PROCEDURE p() LANGUAGE SQL SQL SECURITY INVOKER AS BEGIN CALL p(); END; CALL p()", "54038"},
	"cell size":   {strings.Repeat(" ", 33<<20) + "SELECT 1", "54001"},
}

func TestNestingLimits(t *testing.T) {
	for name, c := range refusals {
		t.Run(name, func(t *testing.T) {
			s := newSession(t, nil)
			mustRun(t, s, beforeLimit)
			if failure := runCell(t.Context(), s, c.code); failure == nil || failure.State != c.state {
				t.Errorf("got %.300v, want %s", failure, c.state)
			}
			expectValue(t, s, afterLimit, "42")
		})
	}
}

// largeQueries are within the limits at their size, where their one column sums to want.
var largeQueries = map[string]struct {
	size  int
	query func(n int) string
	want  string
}{
	"OR":     {5000, func(n int) string { return "SELECT a FROM t WHERE " + series(n, "a * # = 4999", " OR ") }, "1"},
	"AND":    {5000, func(n int) string { return "SELECT a FROM t WHERE " + series(n, "a + 4998 <> #", " AND ") }, "3"},
	"IN":     {5000, func(n int) string { return "SELECT a FROM t WHERE a + 4998 IN (" + series(n, "#", ", ") + ")" }, "3"},
	"+":      {5000, func(n int) string { return "SELECT " + series(n, "a", " + ") + " FROM t" }, "30000"},
	"CASE":   {5000, func(n int) string { return "SELECT CASE " + series(n, "WHEN a * 1000 = # THEN #", " ") + " END FROM t" }, "6000"},
	"VALUES": {20_000, func(n int) string { return "VALUES " + series(n, "(#)", ", ") }, "200010000"},
	"UNION":  {1000, func(n int) string { return series(n, "SELECT a + # - @ FROM t", " UNION ALL ") }, "9000"},
	"CTEs": {200, func(n int) string {
		return "WITH c0 AS (TABLE t), " + series(n, "c# AS (SELECT a + 1 a FROM c@ WHERE a > 0)", ", ") + " TABLE c" + strconv.Itoa(n)
	}, "606"},
	"joins": {100, func(n int) string { return "SELECT t0.a FROM t t0 " + series(n, "JOIN t t# ON t#.a = t@.a", " ") }, "6"},
	"columns": {2000, func(n int) string {
		return "SELECT c9 FROM (SELECT DISTINCT " + series(n, "a + # c#", ", ") + " FROM t)"
	}, "33"},
	"nested CASE": {60, func(n int) string {
		return "SELECT " + nested(n, "CASE ", "a", " WHEN 1 THEN 2 WHEN 2 THEN 1 END") + " FROM t"
	}, "3"},
}

func sumOf(query string) string { return "(SELECT sum(x) FROM (" + query + ") AS q(x))" }

// TestLargeStatements compares what a statement allocates at two sizes, which unlike its time is repeatable.
func TestLargeStatements(t *testing.T) {
	for name, c := range largeQueries {
		t.Run(name, func(t *testing.T) {
			s := newSession(t, nil)
			mustRun(t, s, beforeLimit)
			allocated := func(n int) uint64 {
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				mustRun(t, s, "SET kept = "+sumOf(c.query(n)))
				runtime.ReadMemStats(&after)
				return after.TotalAlloc - before.TotalAlloc
			}
			if half, whole := allocated(c.size/2), allocated(c.size); whole > 3*half+8<<20 {
				t.Errorf("allocated %d bytes, but %d at half the size", whole, half)
			}
			expectValue(t, s, "kept", c.want)
		})
	}
}

// TestInterrupts runs cells that would take seconds or for ever.
func TestInterrupts(t *testing.T) {
	for name, code := range map[string]string{
		"loop":        "LOOP SET kept = 36; END LOOP",
		"scan":        "SELECT max(id) FROM " + endlessRows,
		"join":        "SELECT count(*) FROM range(1000000) a JOIN range(1000000) b ON a.id + b.id < 0",
		"window":      "SELECT max(m) FROM (SELECT size(collect_set(id % 9) OVER (ORDER BY id ROWS 100000 PRECEDING)) m FROM range(200000))",
		"regex":       `SELECT repeat('a', 60) RLIKE r'(a+)+\1b'`,
		"long rows":   "SELECT max(sha2(s, 512)), max(sha2(s, 384)) FROM (SELECT repeat('x', 10000) || id s FROM " + endlessRows + ")",
		"array sort":  "SELECT sort_array(shuffle(sequence(1, 10000000)))[0]",
		"levenshtein": "SELECT levenshtein(repeat('a', 1000000), repeat('b', 1000000))",
		"optimiser":   "SELECT count(*) FROM t t0 " + series(3000, "LEFT JOIN t t# ON t#.a = t@.a", " "),
		"transaction": "BEGIN TRANSACTION; DELETE FROM t; SELECT max(id) FROM " + endlessRows,
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t, nil)
			mustRun(t, s, beforeLimit)
			ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
			defer cancel()
			if failure := runCell(ctx, s, code); failure == nil || failure.State != "HY008" {
				t.Errorf("got %.300v", failure)
			}
			expectValue(t, s, afterLimit, "42")
		})
	}
}

func TestDropAfterRollbackFreesMemory(t *testing.T) {
	s := newSession(t, nil)
	before := measureFootprint()
	mustRun(t, s, `CREATE TABLE x AS SELECT xxhash64(id) h FROM range(2000000);
		BEGIN TRANSACTION; INSERT INTO x VALUES (1); ROLLBACK; DROP TABLE x`)
	if after := measureFootprint(); after.heapKB > before.heapKB+4096 {
		t.Errorf("grew from %+v to %+v", before, after)
	}
	runtime.KeepAlive(s)
}
