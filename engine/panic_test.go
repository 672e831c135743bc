package engine

import (
	"testing"

	"lakescript/arrowtable/parallel"
	"lakescript/engine/sqlerr"
)

func TestPanicOnAnotherGoroutineRollsBack(t *testing.T) {
	for name, crash := range map[string]func() error{
		"worker": func() error {
			return parallel.Do(2, func(worker int) error { return []error{nil}[worker] })
		},
		"detached": func() error {
			_, err := parallel.Detached(func() error { return nil }, func() (int, error) { panic("broken") })
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			e, ignore := New(Options{}), func(Event) error { return nil }
			run := func(code string, emit func(Event) error) error {
				return e.Run(t.Context(), &sqlerr.Source{Text: code}, emit)
			}
			if err := run("CREATE TABLE t AS SELECT 1 a; BEGIN TRANSACTION; DELETE FROM t", ignore); err != nil {
				t.Fatal(err)
			}
			if err := run("SELECT 1", func(Event) error { return crash() }); !sqlerr.Is(err, sqlerr.Internal) || e.InTransaction() {
				t.Errorf("got %v; in a transaction: %t", err, e.InTransaction())
			}
			if err := run("SELECT assert_true(count(*) = 1) FROM t", ignore); err != nil {
				t.Error(err)
			}
		})
	}
}
