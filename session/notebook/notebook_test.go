package notebook

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	for _, c := range []struct {
		name, content string
		want          []Cell // without their path, and their name if it is the same
	}{
		{"plain.sql", "SELECT 1;\n\nSELECT 2;", []Cell{{Text: "SELECT 1;\n\nSELECT 2;"}}},
		{"empty.sql", " \n", nil},
		{"bom.sql", "\ufeffSELECT 1", []Cell{{Text: "SELECT 1"}}},
		{"utf16.sql", "\xff\xfeU\x00S\x00E\x00 \x00\x00\xac", []Cell{{Text: "USE 가"}}},
		{
			"source.sql",
			"-- Databricks notebook source\r\n-- MAGIC %md\r\n-- MAGIC # Title\r\n\r\n-- COMMAND ----------\r\n\r\n" +
				"-- DBTITLE 1,Load\r\nSELECT 1\r\n-- COMMAND ----------\r\n-- COMMAND ----------\r\n-- MAGIC %sql\r\n-- MAGIC\r\n-- MAGIC   SELECT 2",
			[]Cell{{Text: "SELECT 1\r\n", LineShift: 7}, {Text: "%sql\r\n\r\n  SELECT 2", LineShift: 10, Indent: 9}},
		},
		{
			"stdin",
			"# Databricks notebook source\nx = 1\n# COMMAND ----------\n# DBTITLE 1,Count\n# MAGIC %sql SELECT 1",
			[]Cell{{Text: "x = 1\n", Language: "python", LineShift: 1}, {Text: "%sql SELECT 1", Language: "python", LineShift: 4, Indent: 8}},
		},
		{
			"a.ipynb",
			`{"nbformat": 4, "cells": [{"cell_type": "markdown", "source": "# Title"},
			  {"cell_type": "code", "source": ["SELECT\n", "1"]}, {"cell_type": "code", "source": ""}]}`,
			[]Cell{{Name: "a.ipynb, cell 1", Text: "SELECT\n1"}, {Name: "a.ipynb, cell 2"}},
		},
		{
			"python.ipynb",
			`{"nbformat": 4, "metadata": {"language_info": {"name": "python"}}, "cells": [{"cell_type": "code", "source": "x"}]}`,
			[]Cell{{Name: "python.ipynb, cell 1", Text: "x", Language: "python"}},
		},
		{
			"export.ipynb",
			`{"nbformat": 4, "metadata": {"language_info": {"name": "python"}, "application/vnd.databricks.v1+notebook": {"language": "sql"}},
			  "cells": [{"cell_type": "code", "source": "x"}]}`,
			[]Cell{{Name: "export.ipynb, cell 1", Text: "x"}},
		},
	} {
		for i := range c.want {
			c.want[i].Name, c.want[i].Path = cmp.Or(c.want[i].Name, c.name), c.name
		}
		if got, err := Read(c.name, strings.NewReader(c.content)); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %#v, %v; want %#v", c.name, got, err, c.want)
		}
	}
}

func TestDamagedNotebookIsNamed(t *testing.T) {
	for _, content := range []string{"", "SELECT 1", `{"nbformat": 3}`, `{"nbformat": 4, "cells": [{"source": 1}]}`} {
		if _, err := Read("bad.ipynb", strings.NewReader(content)); err == nil || !strings.Contains(err.Error(), "bad.ipynb") {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

func TestFindFollowsAGivenLink(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.Mkdir("jobs", 0o777), os.WriteFile("jobs/a.sql", nil, 0o666), os.Symlink("jobs", "link")); err != nil {
		t.Skip(err)
	}
	if got, err := Find([]string{"link", "link/a.sql"}, IsNotebook); err != nil || len(got) != 1 || filepath.ToSlash(got[0]) != "link/a.sql" {
		t.Errorf("got %q, %v", got, err)
	}
}
