package tests

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestNotebooks checks that the command line prints the tables that each example was saved with.
func TestNotebooks(t *testing.T) {
	for _, path := range glob(t, "notebooks/*.ipynb") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			stdout, stderr, status := lakescript(t, filepath.Dir(path), "", "run", filepath.Base(path))
			if want := savedTables(t, path); status != 0 || stdout != want {
				t.Errorf("got status %d and\n%s%s\nwant, unless `make notebooks` is due,\n%s", status, stdout, stderr, want)
			}
		})
	}
}

func savedTables(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	check(t, err)
	var saved struct {
		Cells []struct {
			Outputs []struct {
				Data struct {
					Text []string `json:"text/plain"`
				}
			}
		}
	}
	check(t, json.Unmarshal(content, &saved))
	var tables strings.Builder
	for _, cell := range saved.Cells {
		for _, output := range cell.Outputs {
			if lines := output.Data.Text; lines != nil {
				tables.WriteString(strings.Join(lines, "") + "\n")
			}
		}
	}
	return tables.String()
}
