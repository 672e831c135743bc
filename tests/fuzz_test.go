package tests

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"lakescript/session"
)

const fuzzCatalog = `
	CREATE TABLE t (id INT, a BIGINT, b DECIMAL(9, 2), s STRING, d DATE, xs ARRAY<INT>, m MAP<STRING, DOUBLE>);
	INSERT INTO t VALUES (1, 10, 1.5, 'one', DATE'2030-01-31', array(1, NULL), map('k', 1)), (2, NULL, NULL, NULL, NULL, NULL, NULL),
		(2, -7, -0.25, 'a string that is not short', DATE'1969-12-31', array(), map());
	CREATE VIEW u AS SELECT id, s AS name FROM t;
	CREATE FUNCTION twice(x INT) RETURN x * 2;
	DECLARE n INT DEFAULT 3`

// mayLeaveSession matches SQL that could reach a file or another computer, or lift the memory limit.
var mayLeaveSession = regexp.MustCompile("(?i)(^|\n)\\s*%|lakescript|_files|read_|copy|directory|location|options|\\.\\s*`|warehouse|vacuum|list\\b|volume|convert\\s")

// FuzzSQL runs any text in a small session. It may fail in any way but as a bug of ours.
func FuzzSQL(f *testing.F) {
	for _, statement := range seedStatements(f) {
		f.Add(statement)
	}
	f.Fuzz(func(t *testing.T, code string) {
		if mayLeaveSession.MatchString(code) {
			t.Skip()
		}
		t.Chdir(t.TempDir())
		s := smallSession(t)
		mustRun(t, s, fuzzCatalog)
		runBriefly(t, s, code)
		runBriefly(t, s, "SELECT * FROM t")
	})
}

// seedStatements returns statements from the SQL files: all of them when fuzzing, and else a few.
func seedStatements(f *testing.F) (statements []string) {
	step := 100
	if flag.Lookup("test.fuzz").Value.String() != "" {
		step = 1
	}
	comments := regexp.MustCompile(`(?m)^\s*--.*\n`)
	for _, path := range glob(f, "tests/sql/*.sql") {
		content, err := os.ReadFile(path)
		check(f, err)
		pieces := strings.Split(string(content), "\n-->")
		for i := 1; i < len(pieces); i += step {
			_, code, _ := strings.Cut(pieces[i], "\n")
			if code = comments.ReplaceAllString(code, ""); strings.TrimSpace(code) != "" {
				statements = append(statements, code)
			}
		}
	}
	return append(statements,
		"SELECT id, sum(b) OVER (PARTITION BY s ORDER BY d ROWS 1 PRECEDING), twice(n) FROM t QUALIFY rank() OVER (ORDER BY a) < 3",
		"SELECT t.s, count(DISTINCT a), max(m['k']) FROM t FULL JOIN u USING (id) GROUP BY ROLLUP (t.s) HAVING sum(b) > 0 ORDER BY 1",
		"SELECT x, (SELECT min(name) FROM u WHERE u.id < t.id) FROM t, LATERAL explode(xs) e(x) WHERE a NOT IN (SELECT id FROM u)",
		"MERGE INTO t USING (SELECT DISTINCT id FROM u) o ON t.id = o.id + 1 WHEN MATCHED THEN UPDATE SET a = n WHEN NOT MATCHED THEN INSERT (id) VALUES (o.id)",
		"BEGIN ATOMIC FOR r AS SELECT * FROM t DO DELETE FROM t WHERE a = r.a; SET n = n + r.id; END FOR; END")
}

// readings are the ways in which FuzzFiles reads its input, with the extension of the samples for each.
var readings = []struct{ extension, options string }{
	{".csv", ""},
	{".csv", ", header => false, mode => 'PERMISSIVE', multiLine => false, comment => '#', nullValue => 'n/a', ignoreLeadingWhiteSpace => true"},
	{".csv", ", sep => ',1', mode => 'DROPMALFORMED', skipRows => 1, schema => 'a TINYINT, b DECIMAL(5, 2), c DATE, d TIMESTAMP, e DOUBLE'"},
	{".jsonl", ""},
	{".jsonl", ", mode => 'PERMISSIVE', allowComments => true, schema => 'id INT, tags ARRAY<STRING>, m MAP<STRING, DATE>, v VARIANT'"},
	{".json", ""},
	{".parquet", ""},
	{".arrow", ""},
}

// FuzzFiles reads any bytes as a file, starting from the sample files.
func FuzzFiles(f *testing.F) {
	for way, reading := range readings {
		for _, path := range glob(f, "tests/data/*/*"+reading.extension) {
			content, err := os.ReadFile(path)
			check(f, err)
			f.Add(uint8(way), content)
		}
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, way uint8, content []byte) {
		reading := readings[int(way)%len(readings)]
		path := filepath.Join(folder, "input"+reading.extension)
		check(t, os.WriteFile(path, content, 0o644))
		defer func() { check(t, os.Remove(path)) }() // some file systems write a file out at once if it replaces another
		runBriefly(t, smallSession(t), "CREATE TABLE t AS SELECT * FROM read_files('"+filepath.ToSlash(path)+"'"+reading.options+"); SELECT * FROM t")
	})
}

// smallSession lowers the memory limit, which is that of the whole process, until the test ends.
func smallSession(t *testing.T) *session.Session {
	t.Cleanup(func() { newSession(t, nil) })
	return newSession(t, map[string]string{"lakescript.memory_limit": "512MB"})
}

func runBriefly(t *testing.T, s *session.Session, code string) {
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if failure := runCell(ctx, s, code); failure != nil && failure.State == "XX000" {
		t.Fatal(strings.Join(failure.Traceback(session.Palette{}), "\n"))
	}
}
