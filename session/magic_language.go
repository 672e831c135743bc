package session

import "lakescript/engine/sqlerr"

// runOtherLanguage refuses a cell that is not SQL.
func runOtherLanguage(in *invocation) error {
	return sqlerr.Unsupported.New(in.name + " cells")
}
