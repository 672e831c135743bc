package session

import (
	"strings"
	"testing"

	"lakescript/engine/sqlerr"
)

func spanOf(source *sqlerr.Source, text string) sqlerr.Span {
	start := strings.Index(source.Text, text)
	return sqlerr.Span{Source: source, Start: int32(start), End: int32(start + len(text))}
}

func TestTraceback(t *testing.T) {
	body := &sqlerr.Source{Name: "lib.sql", Text: "BEGIN\r\n\tSET 합계 = 1 / 0;\r\nEND", LineShift: 8}
	caller := &sqlerr.Source{Name: "Cell [2]", Text: "CALL total(\n)"}
	err := sqlerr.UserRaised.New("no \x1b[2Jway").At(spanOf(body, "1 / 0")).Hint("Try again.")
	err.Calls = []sqlerr.Call{{Routine: "total", Site: spanOf(caller, caller.Text)}}
	err.RolledBack = sqlerr.Changes{{Table: "a", Updated: 1200, Deleted: 1}, {Table: "b"}}
	want := `[USER_RAISED_EXCEPTION] no \x1b[2Jway SQLSTATE: P0001
at lib.sql, line 10, column 11
  10 |     SET 합계 = 1 / 0;
     |                ^^^^^
in total, called at Cell [2], line 1, column 1
  1 | CALL total(
    | ^^^^^^^^^^^
Hint: Try again.
Rolled back: a (1,200 rows updated, 1 deleted), b (no rows changed)`
	if got := strings.Join(newFailure(err).Traceback(Palette{}), "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestLongLineIsCutAroundTheCaret(t *testing.T) {
	source := &sqlerr.Source{Text: strings.Repeat("a", 5000) + "?" + strings.Repeat("b", 5000)}
	before, marked, after := splitLine(spanOf(source, "?"))
	if before != "..."+strings.Repeat("a", excerptRunes) || marked != "?" || after != strings.Repeat("b", excerptRunes-1)+"..." {
		t.Errorf("got %q, %q, %q", before, marked, after)
	}
}
