package session

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"lakescript/engine"
	"lakescript/session/notebook"
)

type stillGauge struct{}

func (stillGauge) Ask()                  {}
func (stillGauge) Close()                {}
func (stillGauge) Read() engine.Progress { return engine.Progress{} }

func TestProgressShowsDuringSilence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var got []string
		w := &watch{gauge: stillGauge{}, show: func(line string) { got = append(got, line) }}
		emit := func(event Event) error {
			got = append(got, event.Note)
			return nil
		}
		err := w.follow(t.Context(), emit, func(_ context.Context, emit func(Event) error) error {
			for _, silence := range []time.Duration{400, 400, 800} {
				time.Sleep(silence * time.Millisecond)
				if err := emit(Event{Note: "note"}); err != nil {
					return err
				}
			}
			time.Sleep(950 * time.Millisecond)
			return nil
		})
		time.Sleep(time.Minute)
		want := []string{"note", "note", "Running for 1.5 s", "", "note", "Running for 2.2 s", "Running for 2.5 s", ""}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q (%v), want %q", got, err, want)
		}
	})
}

func TestPanicInProgressEndsTheCell(t *testing.T) {
	u := newUser(t, bank+"; BEGIN TRANSACTION; DELETE FROM accounts")
	synctest.Test(t, func(t *testing.T) {
		w := &watch{gauge: stillGauge{}, show: func(string) { panic("no screen") }}
		failure := u.session.attempt(func() error {
			return w.follow(t.Context(), nil, func(ctx context.Context, _ func(Event) error) error {
				<-ctx.Done()
				return nil
			})
		})
		if failure == nil || failure.State != "XX000" || !strings.Contains(failure.Message, "no screen") {
			t.Errorf("got %v", failure)
		}
	})
	u.expect("SELECT count(*) FROM accounts", "3")
}

func TestProgressNamesThePlace(t *testing.T) {
	const want = "Running for 2.0 s · line 3 · pass 2 of 5 · 1,005 rows read"
	u := newUser(t, "CREATE TABLE t AS SELECT id FROM range(1000)")
	ctx, interrupt := context.WithTimeout(t.Context(), time.Minute) // which only a failing test reaches
	defer interrupt()
	gauge, last := u.session.engine.Gauge(), make(chan string)
	go func() {
		line := ""
		for ; line != want && ctx.Err() == nil; runtime.Gosched() {
			gauge.Ask()
			line = progressLine(gauge.Read(), "", 2*time.Second)
		}
		interrupt()
		last <- line
	}()
	cell := notebook.Cell{Text: "FOR r AS SELECT id FROM range(5) DO\n  IF r.id = 0 THEN SELECT sum(hash(id)) FROM t; END IF;\n  WHILE r.id = 1 DO SET TIME ZONE 'UTC'; END WHILE;\nEND FOR"}
	failure := u.session.RunWithProgress(ctx, cell, func(Event) error { return nil }, func(string) {})
	if got := <-last; got != want || failure.State != "HY008" {
		t.Errorf("got %v after %q", failure, got)
	}
}
