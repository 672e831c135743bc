package session

import (
	"context"
	"strings"
	"testing"

	"lakescript/session/notebook"
)

// user runs cells in a session, and reads what they give as text.
type user struct {
	*testing.T
	session *Session
}

func newUser(t *testing.T, setup string) user {
	s, failure := New(Options{})
	if failure != nil {
		t.Fatal(failure)
	}
	u := user{t, s}
	if _, failure := u.try(t.Context(), setup); failure != nil {
		t.Fatal(failure)
	}
	return u
}

// try gives a line for each note and each row.
func (u user) try(ctx context.Context, code string) (lines []string, failure *Failure) {
	failure = u.session.Run(ctx, notebook.Cell{Name: "Cell", Text: code}, func(event Event) error {
		switch {
		case event.Note != "":
			lines = append(lines, event.Note)
			return nil
		case event.Chart != nil:
			lines = append(lines, event.Chart.String())
			return nil
		}
		table, err := event.Result.Table()
		for _, row := range table.Rows {
			var values []string
			for _, value := range row {
				values = append(values, value.String())
			}
			lines = append(lines, strings.Join(values, "|"))
		}
		return err
	})
	return lines, failure
}

func (u user) expect(code string, want ...string) {
	u.Helper()
	lines, failure := u.try(u.Context(), code)
	if got, want := strings.Join(lines, "\n"), strings.Join(want, "\n"); failure != nil || got != want {
		u.Errorf("%s\ngave %v and\n%s\nwant\n%s", code, failure, got, want)
	}
}

// expectFailure looks for each part in the traceback, or in what came before it.
func (u user) expectFailure(code string, parts ...string) {
	u.Helper()
	lines, failure := u.try(u.Context(), code)
	if failure == nil {
		u.Errorf("%s\ndid not fail", code)
		return
	}
	got := strings.Join(append(lines, failure.Traceback(Palette{})...), "\n")
	for _, part := range parts {
		if !strings.Contains(got, part) {
			u.Errorf("%s\ngave\n%s\nwhich lacks %q", code, got, part)
		}
	}
}
