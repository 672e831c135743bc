package sqltest

import (
	"strings"
	"testing"

	"lakescript/arrowtable/render"
	"lakescript/session"
	"lakescript/session/notebook"
)

func TestMeets(t *testing.T) {
	rows := outcome{columns: "columns: n int | s string", rows: []string{
		spellRow([]render.Value{{Text: "1"}, {Text: "a|b"}}),
		spellRow([]render.Value{{Null: true}, {Text: "NULL"}}),
	}}
	empty := outcome{columns: "columns: n int"}
	failed := outcome{failure: &session.Failure{State: "42K09", Condition: "MISMATCH.WRONG_TYPE", Message: "It must be INT."}}
	for _, c := range []struct {
		got            outcome
		want           string
		ordered, meets bool
	}{
		{rows, "ok", true, true},
		{rows, `1|"a|b"` + "\n" + `NULL   | "NULL"`, true, true},
		{rows, `NULL | "NULL"` + "\n" + `1 | "a|b"`, false, true},
		{rows, `NULL | "NULL"` + "\n" + `1 | "a|b"`, true, false},
		{rows, `1 | "a|b"` + "\nNULL | NULL", true, false},
		{rows, `1 | "a|b"`, true, false},
		{rows, "columns: n int|s string", true, true},
		{rows, "columns: n bigint | s string", true, false},
		{rows, "no rows", true, false},
		{rows, "error: 42K09", true, false},
		{empty, "columns: n int\nno rows", true, true},
		{outcome{}, "no rows", true, false},
		{outcome{columns: "columns: s string", rows: []string{`"?"`}}, "?", true, false},
		{failed, "ok", true, false},
		{failed, "error: 42K09", true, true},
		{failed, "error: 42K09 MISMATCH must be", true, true},
		{failed, "error: 42K09 INT.", true, true},
		{failed, "error: 42K09 MIS", true, false},
		{failed, "error: 42K09 MISMATCH.WRONG_TYPE BIGINT", true, false},
		{failed, "error: 42601", true, false},
	} {
		if got := c.got.meets(strings.Split(c.want, "\n"), c.ordered); got != c.meets {
			t.Errorf("%+v meets %q = %v", c.got, c.want, got)
		}
		if spelled := c.got.spell(nil); !c.got.meets(spelled, true) {
			t.Errorf("%+v does not meet its own spelling %q", c.got, spelled)
		}
	}
}

func TestIsOrdered(t *testing.T) {
	for code, want := range map[string]bool{
		"SELECT ')' FROM t order\nby 1":           true,
		"SELECT rank() OVER (ORDER BY a) FROM t":  false,
		"-- ORDER BY\nSELECT 'ORDER BY' /* ( */ ": false,
	} {
		if isOrdered(code) != want {
			t.Errorf("isOrdered(%q) = %v", code, !want)
		}
	}
}

func TestParseAndUpdate(t *testing.T) {
	text := "USE a;\n-- COMMAND ----------\nSELECT 1;\n--> 2\n--> 3\n\nSELECT 2;\n--> ?"
	cases := parse(notebook.Split("t.sql", text))
	if len(cases) != 3 || cases[0].want != nil || cases[1].line != 4 || cases[2].cell.LineShift != 6 {
		t.Fatalf("got %+v", cases)
	}
	got := Update(text, []Mismatch{
		{Line: 1, Got: []string{"error: 42704"}},
		{Line: 4, Want: cases[1].want, Got: []string{"1"}},
		{Line: 8, Want: cases[2].want, Got: []string{"2"}},
	})
	if want := "USE a;\n-- COMMAND ----------\nSELECT 1;\n--> 1\n\nSELECT 2;\n--> 2\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
