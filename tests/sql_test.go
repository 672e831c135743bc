package tests

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lakescript/session"
	"lakescript/session/sqltest"
)

var update = flag.Bool("update", false, "rewrite the expectations that do not hold")

// variant is a choice of settings that must not change any result.
type variant struct {
	name     string
	settings map[string]string
}

var variants = []variant{
	{name: "default"},
	{"unoptimised", map[string]string{"lakescript.optimizer": "false", "lakescript.indexes": "false", "lakescript.workers": "1"}},
	{"tiny-batches", map[string]string{"lakescript.batch_rows": "3", "lakescript.workers": "1"}},
	{"parallel", map[string]string{"lakescript.batch_rows": "7", "lakescript.workers": "4"}},
}

func TestSQL(t *testing.T) {
	chosen := variants
	if testing.Short() || *update {
		chosen = variants[:1]
	}
	for _, path := range glob(t, "tests/sql/*.sql") {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".sql"), func(t *testing.T) {
			for _, v := range chosen {
				if !t.Run(v.name, func(t *testing.T) { checkFile(t, path, "tests/data", v.settings) }) {
					break
				}
			}
		})
	}
}

func TestDocs(t *testing.T) {
	front, err := filepath.Glob(filepath.Join(root, "*.md"))
	check(t, err)
	for _, path := range append(front, glob(t, "*/*.md")...) {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".md"), func(t *testing.T) { checkFile(t, path, "notebooks/data", nil) })
	}
}

// checkFile runs a SQL file or a page in a fresh session, in a directory that holds a copy of dataDir.
func checkFile(t *testing.T, path, dataDir string, settings map[string]string) {
	content, err := os.ReadFile(path)
	check(t, err)
	code := string(content)
	if filepath.Ext(path) == ".md" {
		code = fencedSQL(code)
	}
	t.Chdir(t.TempDir())
	check(t, os.CopyFS("data", os.DirFS(filepath.Join(root, dataDir))))
	s, failure := session.New(session.Options{Settings: settings, AllRows: true})
	if failure != nil {
		t.Fatal(failure)
	}
	name, err := filepath.Rel(root, path)
	check(t, err)
	mismatches := sqltest.Run(t.Context(), s, name, code)
	if *update && len(mismatches) > 0 {
		check(t, os.WriteFile(path, []byte(sqltest.Update(string(content), mismatches)), 0o644))
	}
	for _, m := range mismatches {
		if *update && len(m.Want) > 0 {
			t.Log("updated ", m)
		} else {
			t.Error(m)
		}
	}
	if failure := s.Close(); failure != nil {
		t.Error(failure)
	}
}

// fencedSQL turns each sql block of a Markdown page into a cell, on the same lines.
func fencedSQL(page string) string {
	var code strings.Builder
	inside := false
	for line := range strings.Lines(page) {
		switch fence := strings.TrimSpace(line); {
		case !inside:
			inside, line = fence == "```sql", "\n"
		case fence == "```":
			inside, line = false, "-- COMMAND ----------\n"
		}
		code.WriteString(line)
	}
	return code.String()
}
