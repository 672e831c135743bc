package session

import (
	"fmt"
	"strings"

	"lakescript/engine/sqlerr"
)

// runOtherLanguage refuses a cell that is not SQL, or skips it and says so.
func runOtherLanguage(in *invocation) error {
	if onlyComments(in.body().Text) {
		return nil
	}
	s := in.session
	if !s.settings.SkipLanguages {
		return sqlerr.Unsupported.New(in.name + " cells").Hint("To pass over such cells, use --skip-other-languages.")
	}
	line, _ := in.at.Position()
	note := fmt.Sprintf("Skipped the %s cell at %s, line %d.", in.name, in.cell.Name, line)
	s.skipped = append(s.skipped, note)
	return in.emit(Event{Note: note})
}

func onlyComments(code string) bool {
	for line := range strings.Lines(code) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return false
		}
	}
	return true
}

// Skipped returns a line for each cell in another language that has been passed over.
func (s *Session) Skipped() []string { return s.skipped }
