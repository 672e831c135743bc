package script

import (
	"lakescript/engine/catalog"
	"lakescript/engine/fn"
	"lakescript/engine/portable"
	"lakescript/engine/sqlerr"
)

// Reset forgets all that cells have made, and keeps the parameters that came from outside. It lets go of the
// tables without dropping them, so those that are stored stay as they were last committed.
func (it *Interpreter) Reset() error {
	switch l, isLocal := it.backend.(*local); {
	case !isLocal:
		return sqlerr.Unsupported.New("%reset in a remote session")
	case l.rehearsal != nil:
		return sqlerr.CannotUndo.New("%reset")
	}
	it.rollBack(noTransaction)
	fresh := fn.NewEnv()
	it.backend.use(catalog.Place{Catalog: fresh.Catalog, Schema: fresh.Schema})
	it.local.store.Close()
	it.local, it.topScope, it.checker, it.activation = newLocal(it.env, it.local.store.Options), nil, portable.NewChecker(), activation{}
	it.closeServer()
	it.server = nil
	clear(it.variables)
	clear(it.procedures)
	clear(it.parameters.widgets)
	clear(it.parameters.assigned)
	it.settings.ResetAll()
	it.applySettings()
	it.noteCatalog()
	return nil
}
