package notebook

import (
	"slices"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	for _, c := range []struct {
		name, content string
		want          []Cell
	}{
		{"plain.sql", "SELECT 1;\n\nSELECT 2;", []Cell{{"plain.sql", "SELECT 1;\n\nSELECT 2;", 0}}},
		{"empty.sql", " \n", nil},
		{"bom.sql", "\ufeffSELECT 1", []Cell{{"bom.sql", "SELECT 1", 0}}},
		{"utf16.sql", "\xff\xfeU\x00S\x00E\x00 \x00\x00\xac", []Cell{{"utf16.sql", "USE 가", 0}}},
		{
			"source.sql",
			"-- Databricks notebook source\r\n-- MAGIC %md\r\n-- MAGIC # Title\r\n\r\n-- COMMAND ----------\r\n\r\n" +
				"-- DBTITLE 1,Load\r\nSELECT 1\r\n-- COMMAND ----------\r\n-- COMMAND ----------\r\n-- MAGIC %sql\r\n-- MAGIC\r\n-- MAGIC   SELECT 2",
			[]Cell{{"source.sql", "SELECT 1\r\n", 7}, {"source.sql", "%sql\r\n\r\n  SELECT 2", 10}},
		},
		{
			"a.ipynb",
			`{"nbformat": 4, "cells": [{"cell_type": "markdown", "source": "# Title"},
			  {"cell_type": "code", "source": ["SELECT\n", "1"]}, {"cell_type": "code", "source": ""}]}`,
			[]Cell{{"a.ipynb, cell 1", "SELECT\n1", 0}, {"a.ipynb, cell 2", "", 0}},
		},
	} {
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
