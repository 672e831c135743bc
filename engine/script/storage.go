package script

import (
	"lakescript/engine/settings"
	"lakescript/engine/sqlerr"
	"lakescript/engine/syntax"
)

// prepareStorage opens the warehouse and catches up with other writers, before a top-level statement. A change of
// settings goes ahead without, since it may be the cure for a warehouse that does not open.
func (it *Interpreter) prepareStorage(statement syntax.Statement) error {
	switch statement.(type) {
	case *syntax.SetConfig, *syntax.ResetConfig:
		return nil
	}
	return it.refreshStorage()
}

func (it *Interpreter) refreshStorage() error {
	if it.InTransaction() {
		return nil
	}
	if _, isLocal := it.backend.(*local); !isLocal && it.settings.Warehouse != "" {
		return sqlerr.Unsupported.New("a warehouse in a remote session")
	}
	defer it.noteCatalog()
	return it.local.refresh()
}

// followSettings applies a change of settings. If that names a warehouse that does not open, the old one stays.
func (it *Interpreter) followSettings(warehouseBefore string) error {
	it.applySettings()
	if it.settings.Warehouse == warehouseBefore {
		return nil
	}
	err := it.refreshStorage()
	if err != nil {
		_, _ = it.settings.Set(settings.WarehouseKey, warehouseBefore) // any text is valid
	}
	return err
}

func (l *local) refresh() error {
	if l.rehearsal != nil { // its tables have uncommitted writes
		if l.store.Setting() != l.settings.Warehouse {
			return sqlerr.CannotUndo.New("a change of warehouse")
		}
		return nil
	}
	l.store.Refresh()
	return l.store.Use(l.settings.Warehouse)
}
