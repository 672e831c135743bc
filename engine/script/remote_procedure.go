package script

import (
	"lakescript/engine/catalog"
	"lakescript/engine/syntax"
)

func isAboutProcedures(statement syntax.Statement) bool {
	switch s := statement.(type) {
	case *syntax.CreateProcedure:
		return true
	case *syntax.Drop:
		return s.Kind == syntax.ProcedureObject
	case *syntax.Describe:
		return s.Kind == syntax.ProcedureObject
	case *syntax.Show:
		return s.Kind == syntax.ShowProcedures
	}
	return false
}

// followServer makes the server's current schema that of the local catalog, until restore is called.
func (s *server) followServer() (restore func(), err error) {
	if s.place == (catalog.Place{}) {
		if s.place, err = s.client.Place(); err != nil {
			return nil, err
		}
	}
	store := s.it.local.catalog
	before := store.Current()
	ensureSchema(store, s.place)
	// Not through Use: moving there and back changes nothing that a plan has read.
	s.it.env.Catalog, s.it.env.Schema = s.place.Catalog, s.place.Schema
	return func() { s.it.env.Catalog, s.it.env.Schema = before.Catalog, before.Schema }, nil
}

// ensureSchema returns a schema, which it adds, with its catalog, if it is missing.
func ensureSchema(store *catalog.Metastore, place catalog.Place) *catalog.Schema {
	parent, err := store.Catalog(place.Catalog)
	if err != nil {
		parent = store.AddCatalog(store.NewObject(catalog.Name{Place: catalog.Place{Catalog: place.Catalog}}))
	}
	if parent.Schemas[place.Schema] == nil {
		store.AddSchema(parent, store.NewObject(catalog.Name{Place: place}))
	}
	return parent.Schemas[place.Schema]
}

func (s *server) procedureCommand(b *binding, statement syntax.Statement) (Event, error) {
	restore, err := s.followServer()
	if err != nil {
		return Event{}, err
	}
	defer restore()
	if create, ok := statement.(*syntax.CreateProcedure); ok {
		parts, err := b.name(create.Name)
		if err != nil {
			return Event{}, err
		}
		if name, err := s.place.Qualify(parts); err == nil {
			ensureSchema(s.it.local.catalog, name.Place)
		}
	}
	return s.it.local.command(b, statement)
}

// procedure also finds one that was created before the session went remote.
func (s *server) procedure(parts []string) (*catalog.Routine, error) {
	restore, err := s.followServer()
	if err != nil {
		return nil, err
	}
	routine, err := s.it.local.procedure(parts)
	if restore(); err != nil {
		if earlier, missing := s.it.local.procedure(parts); missing == nil {
			return earlier, nil
		}
	}
	return routine, err
}

// use takes effect with the next statement that goes to the server.
func (s *server) use(place catalog.Place) catalog.Place {
	before := s.place
	s.place = place
	s.changes++
	return before
}
