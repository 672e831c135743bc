package tests

import (
	"context"
	"flag"
	"math/rand/v2"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"lakescript/session"
)

var soakCells = flag.Int("soak", 2000, "the number of cells in the soak test")

const soakSetup = `
	CREATE TABLE accounts AS SELECT id, 100L AS balance, 'account number ' || id AS note FROM range(1000);
	CREATE TABLE moves (amount BIGINT);
	CREATE TABLE scratch (id BIGINT, word STRING);
	CREATE PROCEDURE pay(payee INT, amount INT) LANGUAGE SQL SQL SECURITY INVOKER AS BEGIN ATOMIC
		UPDATE accounts SET balance = balance + amount WHERE id = payee;
		INSERT INTO moves VALUES (amount);
	END`

// soakMix has cells, in which # is a random number below 1000, and the states that they fail with.
// Whether or not a cell is interrupted, the balances less the moves stay what they were.
var soakMix = []struct{ code, state string }{
	{"CALL pay(#, #)", ""},
	{"BEGIN TRANSACTION; UPDATE accounts SET balance = balance - 1, note = 'last charged on day #'; INSERT INTO moves VALUES (-1000); COMMIT", ""},
	{"BEGIN ATOMIC DELETE FROM accounts WHERE id <= #; SELECT 1 / 0; END", "22012"},
	{"MERGE INTO accounts a USING range(1000) r ON a.id = r.id WHEN MATCHED THEN UPDATE SET balance = balance + IF(r.id < 500, 1, -1)", ""},
	{"INSERT OVERWRITE moves SELECT sum(amount) FROM moves", ""},
	{"BEGIN DECLARE i INT DEFAULT 0; WHILE i < 20 DO CALL pay(i, #); SET i = i + 1; END WHILE; END", ""},
	{"CREATE OR REPLACE TABLE scratch AS SELECT id, 'word ' || id % 7 AS word FROM range(# * 20)", ""},
	{"DELETE FROM scratch WHERE id % 5 = # % 5; INSERT INTO scratch VALUES (#, 'new')", ""},
	{"SELECT word, sum(balance), rank() OVER (ORDER BY count(*)) FROM scratch JOIN accounts USING (id) GROUP BY word", ""},
	{"SELECT count(DISTINCT id * #) FROM range(100000)", ""},
	{"CREATE OR REPLACE TEMP VIEW rich AS SELECT * FROM accounts WHERE balance > #; SELECT * FROM rich ORDER BY note", ""},
	{"DECLARE word = 'number #'; EXECUTE IMMEDIATE 'SELECT ? RLIKE \\'r #\\'' USING word", ""},
	{"SELECT missing_# FROM accounts", "42703"},
	{"SELECT (# FROM", "42601"},
}

func TestSoak(t *testing.T) {
	s := newSession(t, map[string]string{"lakescript.history_budget": "1MB", "lakescript.workers": "4"})
	mustRun(t, s, soakSetup)
	random := rand.New(rand.NewPCG(1, 2))
	var early footprint
	interrupted := 0
	for i := range *soakCells {
		if soakCell(t, s, random) {
			interrupted++
		}
		if i%50 == 0 || i == *soakCells-1 {
			expectValue(t, s, "(SELECT array(count(*), sum(balance) - (SELECT nvl(sum(amount), 0) FROM moves)) FROM accounts)", "[1000, 100000]")
		}
		if i == *soakCells/5 {
			early = measureFootprint()
		}
	}
	late := measureFootprint()
	t.Logf("%d cells, %d interrupted; after a fifth %+v, at the end %+v", *soakCells, interrupted, early, late)
	if late.heapKB > early.heapKB+4096 || late.goroutines > early.goroutines+2 {
		t.Errorf("grew from %+v to %+v", early, late)
	}
	runtime.KeepAlive(s)
}

// soakCell runs a random cell, and reports whether an interrupt stopped it.
func soakCell(t *testing.T, s *session.Session, random *rand.Rand) bool {
	cell, patience := soakMix[random.IntN(len(soakMix))], time.Hour
	if random.IntN(4) == 0 {
		patience = time.Duration(random.IntN(300)) * time.Microsecond
	}
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	code, state := strings.ReplaceAll(cell.code, "#", strconv.Itoa(random.IntN(1000))), ""
	failure := runCell(ctx, s, code)
	if failure != nil {
		state = failure.State
	}
	if state == "HY008" && ctx.Err() != nil {
		mustRun(t, s, "ROLLBACK") // for an interrupt that came while a result was shown
		return true
	}
	if state != cell.state {
		t.Fatalf("%s gave %v", code, failure)
	}
	return false
}

type footprint struct{ heapKB, goroutines int }

func measureFootprint() footprint {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return footprint{int(stats.HeapAlloc >> 10), runtime.NumGoroutine()}
}
