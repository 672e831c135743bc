package tests

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const nextCell = "\n-- COMMAND ----------\n"

// project writes files into a new folder.
func project(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(content), 0o644))
	}
	return dir
}

func TestExampleProject(t *testing.T) {
	dir := filepath.Join(root, "notebooks", "retail")
	stdout, stderr, status := lakescript(t, dir, "", "test", "--strict", "--coverage", "--mount", "/Volumes/retail/raw/landing=landing")
	if status != 0 || strings.Contains(stdout, "never") || !strings.Contains(stdout, "3 of 3 files passed") {
		t.Errorf("test: status %d and\n%s%s", status, stdout, stderr)
	}
	if stdout, stderr, status := lakescript(t, dir, "", "check", "."); status != 0 {
		t.Errorf("check: status %d and\n%s%s", status, stdout, stderr)
	}
}

func TestRunProject(t *testing.T) {
	dir := project(t, map[string]string{
		"lib/show.sql":      "CREATE WIDGET TEXT v DEFAULT 'child'; SELECT :v AS v",
		"lib/my book.ipynb": `{"nbformat": 4, "cells": [{"cell_type": "code", "source": "%run ./show $v=$w"}]}`,
		"parent.sql":        "CREATE WIDGET TEXT v DEFAULT 'parent'" + nextCell + "%run lib/show" + nextCell + "%run\n./lib/show\n$v = 'a b'" + nextCell + "SELECT :v AS v",
		"a.sql":             "-- MAGIC %run ./lib/b",
		"lib/b.sql":         "-- MAGIC %run ../a.sql",
		"mixed.py":          "# Databricks notebook source\nimport os\n# COMMAND ----------\n# only a comment\n# COMMAND ----------\n# MAGIC %sql SELECT 1 / ${n} AS v",
		"moved.sql":         "SET a.b = 1 +\n\n  2;\nSELECT ${a.b}, 'é', ${a.b}, nothing",
	})
	for _, c := range []struct {
		name           string
		args           []string
		stdout, stderr string // all of the first, part of the second
	}{
		{"arguments last for their run", []string{"parent.sql"}, "v\nparent\n\nv\na b\n\nv\nparent\n", ""},
		{"a flag wins over defaults", []string{"parent.sql", "--param", "v=x,y=z"}, "v\n\"x,y=z\"\n\nv\na b\n\nv\n\"x,y=z\"\n", ""},
		{"arguments are passed on", []string{"-e", `%run "./lib/my book" $w="deep"`}, "v\ndeep\n", ""},
		{"workspace path", []string{"--mount", "/Workspace/Shared=lib", "-e", "%run /Workspace/Shared/show"}, "v\nchild\n", ""},
		{"cycle", []string{"a.sql"}, "", "a.sql -> lib/b.sql -> a.sql"},
		{"SQL after %run", []string{"-e", "%run lib/show\nSELECT 1"}, "", "-e, line 2, column 1"},
		{"another language", []string{"mixed.py"}, "", "%python cells"},
		{"skipped", []string{"mixed.py", "--skip-other-languages", "--param", "n=2"}, "v\n0.5\n", "Skipped the %python cell at mixed.py, line 2.\n"},
		{"place in a commented cell", []string{"mixed.py", "--skip-other-languages", "--param", "n=0"}, "", "mixed.py, line 6, column 21"},
		{"place after values", []string{"moved.sql"}, "", "moved.sql, line 4, column 29"},
		{"place in a value", []string{"--param", "n=1 + nothing", "-e", "SELECT 1, ${n}"}, "", "SELECT 1, ${n}\n    |           ^^^^\n  with the values: SELECT 1, 1 + nothing"},
		{"clock", []string{"--now", "2026-03-01 00:30:00", "-e", "SELECT current_date() - 1 AS v"}, "v\n2026-02-28\n", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			stdout, stderr, _ := lakescript(t, dir, "", append([]string{"run", "--format", "csv"}, c.args...)...)
			if stdout != c.stdout || !strings.Contains(filepath.ToSlash(stderr), c.stderr) {
				t.Errorf("got\n%s%s\nwant\n%s%s", stdout, stderr, c.stdout, c.stderr)
			}
		})
	}
}

func TestTestCommand(t *testing.T) {
	dir := project(t, map[string]string{
		"lib.sql": `CREATE TABLE t (n INT);
CREATE PROCEDURE grow(n INT) BEGIN
  DECLARE written BIGINT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION
    SELECT 'failed';
  IF n > 0 THEN
    INSERT INTO t SELECT id FROM range(n);
    GET DIAGNOSTICS written = ROW_COUNT;
  END IF;
  SELECT written;
END`,
		"gate.sql":           "SELECT raise_error('closed')" + nextCell + "SELECT 'through'",
		"a_test.sql":         "%run lib" + nextCell + "CALL grow(2);\n--> 2",
		"b_test.sql":         "%run lib" + nextCell + "CALL grow(9);\nSELECT n, 'x' FROM t;\n--> 8|x\n--> 0 | y\n--> 1 | x\n--> 2 | x\n--> 3 | x\n--> 4 | x\n--> 5 | x\n--> 6 | x\n--> 7 | x",
		"c_test.sql":         "SELECT 1;\n--> 1\n" + nextCell + "%run gate" + nextCell + "SELECT 1;\n--> 2",
		"d_test.py":          "# Databricks notebook source\n# MAGIC %sql BEGIN TRANSACTION;\n# MAGIC --> ok\n# MAGIC SELECT 1;\n# MAGIC --> 1",
		".hidden/e_test.sql": "nonsense",
	})
	stdout, stderr, status := lakescript(t, dir, "", "test", "--coverage", "--junit", "out/report.xml")
	const want = `ok   a_test.sql (1 check)
FAIL b_test.sql (1 check)
b_test.sql:5: the result differs (- expected, + actual)
  - 0 | y
  + 0 | x
    1 | x
    2 | x
FAIL c_test.sql (1 check)
c_test.sql:5: the cell failed
  [USER_RAISED_EXCEPTION] closed SQLSTATE: P0001
  at gate.sql, line 1, column 8
    1 | SELECT raise_error('closed')
      |        ^^^^^^^^^^^^^^^^^^^^^
  in gate.sql, called at c_test.sql, line 5, column 1
    5 | %run gate
      | ^^^^
FAIL d_test.py (2 checks)
d_test.py: `
	const wantEnd = `gate.sql:3: never ran: SELECT 'through'
lib.sql:5: never ran: SELECT 'failed'
lib.sql:6: never false: IF n > 0 THEN
9 of 12 statements and branches ran.
1 of 4 files passed.
`
	stdout = regexp.MustCompile(`, [\d.]+s\)`).ReplaceAllString(stdout, ")")
	if status != 1 || !strings.HasPrefix(stdout, want) || !strings.HasSuffix(stdout, wantEnd) {
		t.Errorf("got status %d and\n%s%s", status, stdout, stderr)
	}
	var report struct {
		Cases []struct {
			Name    string `xml:"name,attr"`
			Failure string `xml:"failure"`
		} `xml:"testsuite>testcase"`
	}
	content, err := os.ReadFile(filepath.Join(dir, "out", "report.xml"))
	check(t, err)
	check(t, xml.Unmarshal(content, &report))
	if c := report.Cases; len(c) != 4 || c[0].Failure != "" || c[1].Name != "b_test.sql" || !strings.Contains(c[1].Failure, "+ 0 | x") {
		t.Errorf("got %s", content)
	}
	if _, stderr, status := lakescript(t, dir, "", "test", "out"); status != 2 {
		t.Errorf("without tests: got status %d and %s", status, stderr)
	}
}

func TestCheckCommand(t *testing.T) {
	dir := project(t, map[string]string{"job.sql": strings.Join([]string{
		"SET my.filter = WHERE true;\nSELECT raise_error('ran') FROM ${catalog}.t ${my.filter};\nDROP VARIABLE n",
		"SELECT (1", "-- MAGIC %python\n-- MAGIC print(", "-- MAGIC %run ./absent",
	}, nextCell)})
	const want = `job.sql:3:1: Databricks refuses DROP VARIABLE without TEMPORARY. Write DROP TEMPORARY VARIABLE.
job.sql:5:10: Syntax error
job.sql:10:15: There is no notebook ./absent.`
	stdout, stderr, status := lakescript(t, dir, "", "check", ".")
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(want), "\n", ".*\n") + ".*\n$"
	if status != 1 || !regexp.MustCompile(pattern).MatchString(stdout) {
		t.Errorf("got status %d and\n%s%s", status, stdout, stderr)
	}
}
