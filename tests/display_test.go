//go:build unix

package tests

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestKernelShowsCharts(t *testing.T) {
	c := launch(t, "tcp")
	_, outputs := c.execute("%%chart\nSELECT 'a' AS k, 42 AS n")
	chart := outputs[len(outputs)-1].content
	c.expect(pick(chart, "data", "application/vnd.vegalite.v5+json"), "mark.type", "bar", "data.values", `[{"x":"a","y":42}]`)
	c.expect(pick(chart, "metadata", "image/png"), "width", "720")
	if !strings.HasPrefix(pick(chart, "data", "image/png"), "iVBORw0KGgo") || !strings.Contains(pick(chart, "data", "text/plain"), "42") {
		t.Errorf("the image or the text is missing from %s", chart)
	}
}

func TestKernelKeepsTextAsText(t *testing.T) {
	const hostile = "<img src=x>\x1b[2J\u202e서"
	c := launch(t, "tcp")
	c.execute(`DECLARE s = '<img src=x>\u001b[2J\u202e서'; EXECUTE IMMEDIATE 'CREATE TABLE t AS SELECT s AS ` + "`' || s || '`, 1 AS `n' || s || '`'")
	for sql, path := range map[string][]string{
		"TABLE t":                            {"data", "text/html"},
		"SELECT struct(*) FROM t":            {"data", "text/html"},
		"%summarize t":                       {"data", "text/html"},
		"%%chart\nTABLE t":                   {"data", "image/svg+xml"},
		"FROM t":                             {"data", "text/plain"},
		"SELECT raise_error(s)":              {"traceback"},
		"SELECT * FROM IDENTIFIER(s || '.')": {"traceback"},
	} {
		_, outputs := c.execute(sql, `"stop_on_error": false`)
		shown := pick(outputs[len(outputs)-1].content, path...)
		var lines []string
		if json.Unmarshal([]byte(shown), &lines) == nil {
			shown = strings.Join(lines, "\n")
		}
		isMarkup := strings.HasSuffix(path[len(path)-1], "ml")
		if !strings.Contains(shown, `\x1b[2J\u202e`) || strings.Contains(shown, "\x1b[2J") || isMarkup && strings.Contains(shown, "<img") {
			t.Errorf("%s shows %q as %s", sql, hostile, shown)
		}
	}
}
