package tests

import (
	"context"
	"testing"

	"lakescript/session"
	"lakescript/session/notebook"
)

func newSession(t *testing.T, settings map[string]string) *session.Session {
	t.Helper()
	s, failure := session.New(session.Options{Settings: settings})
	if failure != nil {
		t.Fatal(failure)
	}
	return s
}

// runCell turns the results into text, as a client would, and drops them.
func runCell(ctx context.Context, s *session.Session, code string) *session.Failure {
	return s.Run(ctx, notebook.Cell{Text: code}, func(event session.Event) (err error) {
		if event.Result != nil {
			_, err = event.Result.Table()
		}
		return err
	})
}

func mustRun(t *testing.T, s *session.Session, code string) {
	t.Helper()
	if failure := runCell(t.Context(), s, code); failure != nil {
		t.Fatal(failure)
	}
}

func expectValue(t *testing.T, s *session.Session, expression, want string) {
	t.Helper()
	if got, failure := s.Evaluate(t.Context(), expression); failure != nil || got != want {
		t.Fatalf("%s is %q (%v), want %q", expression, got, failure, want)
	}
}
