package kernel

import (
	"strings"
	"testing"
)

func TestProgressIsRemoved(t *testing.T) {
	for _, c := range []struct {
		name                 string
		attended, hasOutputs bool
		want                 string
	}{
		{"alone", true, false, "display_data update_display_data clear_output"},
		{"alone, in nbconvert", false, false, "display_data update_display_data clear_output"},
		{"after a result", true, true, "display_data update_display_data update_display_data(empty)"},
		{"after a result, in nbconvert", false, true, ""},
	} {
		var kinds []string
		ids := map[string]bool{}
		out := &output{hasOutputs: c.hasOutputs, progress: progressDisplay{attended: c.attended}, publish: func(kind string, content any) {
			switch content := content.(type) {
			case displayData:
				ids[content.Transient.ID] = true
			case emptyDisplay:
				ids[content.Transient.ID] = true
				if encoded, _ := marshal(content); strings.Contains(string(encoded), `"data":{}`) {
					kind += "(empty)"
				}
			}
			kinds = append(kinds, kind)
		}}
		for _, line := range []string{"Running", "Still running", ""} {
			out.showProgress(line)
		}
		if got := strings.Join(kinds, " "); got != c.want || len(ids) > 1 || ids[""] {
			t.Errorf("%s: got %q for the displays %v, want %q", c.name, got, ids, c.want)
		}
	}
}
