package session

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lakescript/session/notebook"
)

const bank = `CREATE TABLE accounts AS SELECT id, 10 AS balance FROM range(3);
CREATE TABLE payments (id BIGINT);
DECLARE refused INT DEFAULT 0;
CREATE PROCEDURE pay(payer BIGINT) AS BEGIN ATOMIC
  UPDATE accounts SET balance = balance - 1 WHERE id = payer;
  INSERT INTO payments VALUES (payer);
  IF payer = 1 THEN SIGNAL SQLSTATE '45000'; END IF;
END`

const payAll = `BEGIN
  DECLARE CONTINUE HANDLER FOR SQLSTATE '45000' SET refused = refused + 1;
  FOR r AS SELECT id FROM range(3) DO CALL pay(r.id); END FOR;
END`

func TestCommitsAreReportedOncePerStatement(t *testing.T) {
	u := newUser(t, bank)
	u.expect(payAll, "Committed: main.default.accounts (2 rows updated), main.default.payments (2 rows inserted)")
	u.expect("BEGIN SELECT 1; END", "1")
	u.expect("BEGIN DELETE FROM payments WHERE false; SELECT 1; END", "1", "Committed: main.default.payments (no rows changed)")
	u.expect("BEGIN CREATE TABLE copy AS TABLE accounts; END", "Committed: main.default.copy (3 rows inserted)")
	u.expect("EXECUTE IMMEDIATE 'DELETE FROM copy WHERE id = 0'", "main.default.copy: 1 row deleted")
	u.expect("BEGIN TRANSACTION; CALL pay(0); ROLLBACK", "Rolled back: main.default.accounts (1 row updated), main.default.payments (1 row inserted)")
	u.expect("BEGIN TRANSACTION; TRUNCATE TABLE copy; COMMIT", "Committed: main.default.copy (2 rows deleted)")
	u.expectFailure("BEGIN DELETE FROM payments; CALL pay(1); END",
		"Committed: main.default.payments (2 rows deleted)\n", "Rolled back: main.default.accounts (1 row updated), main.default.payments (1 row inserted)")
}

func TestDryRunShowsAndUndoes(t *testing.T) {
	u := newUser(t, bank)
	u.expect("%%dryrun\n"+payAll+"; DELETE FROM accounts WHERE id = 1; DECLARE extra = 'x'",
		"main.default.accounts: 1 row deleted",
		"Would change: main.default.accounts (2 rows updated, 1 deleted)", "before|0|10", "after|0|9", "before|2|10", "after|2|9", "deleted|1|10",
		"Would change: main.default.payments (2 rows inserted)", "inserted|0", "inserted|2",
		"Would set: extra (declared, 'x'), refused (from 0 to 1)",
		"Dry run: all of this has been undone.")
	u.expect("%tables", "main.default.accounts|table|2|3|0", "main.default.payments|table|1|0|0")
	u.expect("%vars", "refused|int|0")
	u.expect("%%dryrun\nSELECT sum(balance) FROM accounts", "30", "Dry run: no row or variable would change.")
}

func TestDryRunUndoesTheRestOfTheSession(t *testing.T) {
	u := newUser(t, `CREATE TEMP VIEW v AS SELECT 1; CREATE TEMP TABLE scratch AS SELECT 1 AS n; CREATE SCHEMA other; DECLARE n BIGINT;
		DECLARE c CURSOR FOR SELECT id FROM range(3); OPEN c; CREATE WIDGET TEXT w DEFAULT 'a'`)
	_, failure := u.try(t.Context(), `%%dryrun
		CREATE OR REPLACE TEMP VIEW v AS SELECT 2; CREATE OR REPLACE TEMP TABLE scratch AS SELECT 2 AS n, 3 AS m; DROP TABLE scratch;
		CREATE TEMP FUNCTION f() RETURNS INT RETURN 1; SET TIME ZONE 'Asia/Seoul'; USE other; FETCH c INTO n; DROP TEMPORARY VARIABLE n;
		CREATE WIDGET TEXT w DEFAULT 'b'; BEGIN TRANSACTION`)
	if failure != nil {
		t.Fatal(failure)
	}
	u.expect("FETCH c INTO n; SELECT *, session.n, :w, current_schema(), current_timezone() FROM v, scratch", "1|1|0|a|default|UTC")
	u.expectFailure("SELECT f()", "UNRESOLVED_ROUTINE")
}

func TestDryRunRefuses(t *testing.T) {
	u := newUser(t, bank)
	file := filepath.ToSlash(filepath.Join(t.TempDir(), "out.csv"))
	for _, code := range []string{
		"DELETE FROM accounts; DROP TABLE accounts",
		"CREATE TABLE t (n INT)",
		"ALTER TABLE accounts ADD COLUMN n INT",
		"VACUUM accounts",
		"EXECUTE IMMEDIATE 'CREATE VIEW v AS SELECT 1'",
		"BEGIN DECLARE CONTINUE HANDLER FOR SQLEXCEPTION SET refused = 1; DROP TABLE accounts; END",
		"INSERT OVERWRITE DIRECTORY '" + file + "' USING csv TABLE accounts",
		"%export '" + file + "'\nTABLE accounts",
		"%reset",
	} {
		u.expectFailure("%%dryrun\n"+code, "DRY_RUN_CANNOT_UNDO", "nothing has changed")
	}
	if _, err := os.Stat(file); err == nil {
		t.Error("a file was written")
	}
	u.expect("SELECT count(*), refused FROM accounts", "3|0")
	u.expect("BEGIN TRANSACTION", "A transaction is open. End it with COMMIT or ROLLBACK.")
	u.expectFailure("%%dryrun\nDELETE FROM accounts", "open transaction")
}

func TestInterruptedDryRunIsUndone(t *testing.T) {
	u := newUser(t, bank)
	ctx, interrupt := context.WithCancel(t.Context())
	cell := notebook.Cell{Text: "%%dryrun\nDELETE FROM accounts; LOOP SET refused = 1; END LOOP"}
	if failure := u.session.Run(ctx, cell, func(Event) error { interrupt(); return nil }); failure == nil || failure.State != "HY008" {
		t.Errorf("got %v, want an interrupt", failure)
	}
	u.expect("SELECT count(*), refused FROM accounts", "3|0")
}

// TestDryRunAgreesWithARealRun mixes small and large writes with transactions that commit and that roll back.
func TestDryRunAgreesWithARealRun(t *testing.T) {
	const digest = "SELECT count(*), sum(hash(*)) FROM t"
	random := rand.New(rand.NewPCG(1, 2))
	u := newUser(t, "CREATE TABLE t AS SELECT id, 0 AS n, 'text ' || id AS s FROM range(3000)")
	write := func() string {
		return strings.NewReplacer("#", fmt.Sprint(random.IntN(3000)), "@", fmt.Sprint(2+random.IntN(9))).Replace([]string{
			"UPDATE t SET n = n + 1, s = 'a text too long to be inline #' WHERE id = #", "UPDATE t SET n = n + @ WHERE id % @ = 0",
			"DELETE FROM t WHERE id = #", "DELETE FROM t WHERE id % 31 = @", "INSERT INTO t VALUES (#, @, NULL)",
			"INSERT INTO t SELECT id, @, 'new' FROM range(#)", "INSERT OVERWRITE t SELECT * FROM t WHERE id % 7 <> @",
		}[random.IntN(7)])
	}
	for range 30 {
		var script string
		for range 4 {
			script += "BEGIN TRANSACTION; " + write() + "; " + write() + []string{"; COMMIT; ", "; ROLLBACK; "}[random.IntN(2)]
		}
		before, _ := u.try(t.Context(), digest)
		dry, failure := u.try(t.Context(), "%%dryrun\n"+script+digest)
		u.expect(digest, before...)
		if actual, _ := u.try(t.Context(), script+digest); failure != nil || !slices.Contains(dry, actual[len(actual)-1]) {
			t.Fatalf("%s\ngave %v and %q in a dry run, and then %q", script, failure, dry, actual)
		}
	}
}
