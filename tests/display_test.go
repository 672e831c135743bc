package tests

import (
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

// interruptAfterProgress returns what a cell publishes once its progress has been shown and updated.
func (c *client) interruptAfterProgress(sql string) (displayID string, rest []message) {
	c.t.Helper()
	id := c.send(c.shell, "execute_request", code(sql, `"allow_stdin": true`))
	shown := c.awaitThat(c.iopub, func(m message) bool { return m.kind == "display_data" })
	updated := c.await(c.iopub, id)
	displayID = pick(shown.content, "transient", "display_id")
	c.expect(updated.content, "transient.display_id", displayID)
	if line := pick(updated.content, "data", "text/plain"); !strings.Contains(line, "line 2 · pass ") {
		c.t.Errorf("the progress is %q", line)
	}
	c.ask(c.control, "interrupt_request", "{}")
	c.await(c.shell, id)
	for m := c.await(c.iopub, id); m.kind != "status"; m = c.await(c.iopub, id) {
		if !strings.HasPrefix(pick(m.content, "data", "text/plain"), "Running") {
			rest = append(rest, m)
		}
	}
	return displayID, rest
}

func TestKernelRemovesProgress(t *testing.T) {
	const loop = "\nLOOP SET n = 1 - n; END LOOP"
	c := launch(t, "tcp")
	_, rest := c.interruptAfterProgress("DECLARE n INT DEFAULT 0;" + loop)
	c.expectKinds(rest, "clear_output error")

	displayID, rest := c.interruptAfterProgress("SELECT 'this must stay';" + loop)
	c.expectKinds(rest, "update_display_data error")
	c.expect(rest[0].content, "data", "{}", "transient.display_id", displayID)
}
