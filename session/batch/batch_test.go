package batch

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"lakescript/session"
	"lakescript/session/notebook"
)

func run(t *testing.T, format string, toTerminal bool, code string) (out, log string) {
	t.Helper()
	var stdout, stderr strings.Builder
	printer, err := NewPrinter(format, &stdout, &stderr, session.Palette{})
	s, failure := session.New(session.Options{AllRows: true})
	if err != nil || failure != nil {
		t.Fatal(err, failure)
	}
	printer.OutIsTerminal = toTerminal
	if _, err := Run(t.Context(), s, []notebook.Cell{{Text: code}}, printer, false); err != nil {
		t.Fatal(err)
	}
	return stdout.String(), stderr.String()
}

func TestTerminalGetsNoControlCharacters(t *testing.T) {
	const (
		controls = "\x1b\u009b\u202e"
		code     = "CREATE TABLE t AS SELECT 'v" + controls + "' AS `c" + controls + "`; TABLE t; SELECT raise_error('e" + controls + "')"
	)
	for _, format := range []string{"table", "csv", "json"} {
		out, log := run(t, format, true, code)
		if strings.ContainsAny(out+log, controls) || !strings.Contains(out, "u202e") || !strings.Contains(log, `e\x1b\u009b\u202e`) {
			t.Errorf("%s: got %q and %q", format, out, log)
		}
	}
	if out, _ := run(t, "csv", false, code); out != "c"+controls+"\nv"+controls+"\n" {
		t.Errorf("a pipe got %q", out)
	}
}

func TestJSONOfManyPieces(t *testing.T) {
	out, _ := run(t, "json", false, `SELECT 1 WHERE false; SELECT id, '"<é\\\n' || id, NULL FROM range(30000) ORDER BY id; SELECT ''`)
	var cell struct {
		Results []struct{ Rows [][]*string }
	}
	if err := json.Unmarshal([]byte(out), &cell); err != nil || len(cell.Results) != 3 || len(cell.Results[1].Rows) != 30000 {
		t.Fatalf("got %.200s (%v)", out, err)
	}
	for i, row := range cell.Results[1].Rows {
		if id := strconv.Itoa(i); *row[0] != id || *row[1] != "\"<é\\\n"+id || row[2] != nil {
			t.Fatalf("row %d is %q, %q, %v", i, *row[0], *row[1], row[2])
		}
	}
}
