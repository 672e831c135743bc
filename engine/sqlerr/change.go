package sqlerr

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Change counts the rows written to one table.
type Change struct {
	Table                      string
	Inserted, Updated, Deleted int64
}

// String gives text such as "main.default.t (2 rows inserted, 1 deleted)".
func (c Change) String() string {
	var parts []string
	for i, rows := range []int64{c.Inserted, c.Updated, c.Deleted} {
		switch verb := []string{" inserted", " updated", " deleted"}[i]; {
		case rows == 0:
		case parts == nil:
			parts = append(parts, english.Plural(int(rows), "row", "")+verb)
		default:
			parts = append(parts, humanize.Comma(rows)+verb)
		}
	}
	if parts == nil {
		return c.Table + " (no rows changed)"
	}
	return c.Table + " (" + strings.Join(parts, ", ") + ")"
}

// Changes are those of several tables, in the order of their first writes.
type Changes []Change

// String describes the first tables on one line.
func (changes Changes) String() string {
	const shown = 20
	var parts []string
	for _, change := range changes[:min(len(changes), shown)] {
		parts = append(parts, change.String())
	}
	if len(changes) > shown {
		parts = append(parts, fmt.Sprintf("and %d more", len(changes)-shown))
	}
	return strings.Join(parts, ", ")
}
