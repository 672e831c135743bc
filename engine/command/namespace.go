package command

import (
	"strings"

	"lakescript/arrowtable/types"
	"lakescript/engine/catalog"
	"lakescript/engine/sqlerr"
	"lakescript/engine/syntax"
)

// use takes a bare USE for a schema, or failing that for a catalog.
func (r Runner) use(use *syntax.Use) error {
	schema, noSchema := r.schema(use.Name)
	if use.Kind != syntax.CatalogObject && noSchema == nil {
		r.catalog().Use(schema.Name.Place)
		return nil
	}
	found, noCatalog := r.catalogNamed(use.Name)
	switch {
	case use.Kind != syntax.SchemaObject && noCatalog == nil:
		r.catalog().Use(catalog.Place{Catalog: found.Name.Catalog, Schema: catalog.DefaultSchema})
		return nil
	case use.Kind == syntax.CatalogObject:
		return noCatalog
	}
	return noSchema
}

// newObject describes an object that holds no rows itself.
func (r Runner) newObject(name catalog.Name, clauses syntax.Clauses) (object catalog.Object, err error) {
	switch {
	case clauses.Location != "":
		return object, sqlerr.Unsupported.New("LOCATION")
	case clauses.Collation != types.UTF8Binary:
		return object, sqlerr.Unsupported.New("DEFAULT COLLATION on anything but a table")
	}
	object = r.catalog().NewObject(name)
	object.Comment = clauses.Comment
	object.Properties, err = r.entries(clauses.Properties)
	return object, err
}

func (r Runner) createNamespace(create *syntax.CreateNamespace) error {
	if create.Kind == syntax.VolumeObject {
		return r.createVolume(create)
	}
	name, err := lookUp(r, create.Name, func(parts []string) (name catalog.Name, err error) {
		if create.Kind == syntax.CatalogObject {
			name.Catalog = strings.ToLower(strings.Join(parts, "."))
			return name, checkNewName(catalog.Name{}, []string{name.Catalog})
		}
		if name.Place, err = r.catalog().Current().QualifySchema(parts); err != nil {
			return name, err
		}
		return name, checkNewName(catalog.Name{Place: catalog.Place{Catalog: name.Catalog}}, parts)
	})
	if err != nil {
		return err
	}
	object, err := r.newObject(name, create.Clauses)
	if err != nil {
		return err
	}
	parent, missing := r.catalog().Catalog(name.Catalog)
	switch {
	case create.Kind == syntax.CatalogObject && missing == nil:
		return taken(create.Creation, sqlerr.CatalogAlreadyExists.New(name.Quoted()))
	case create.Kind == syntax.CatalogObject:
		r.catalog().AddCatalog(object)
	case missing != nil:
		return sqlerr.Locate(missing, create.Name.At)
	case parent.Schemas[name.Schema] != nil:
		return taken(create.Creation, sqlerr.SchemaAlreadyExists.New(name.Quoted()))
	default:
		r.catalog().AddSchema(parent, object)
	}
	return nil
}

func (r Runner) createVolume(create *syntax.CreateNamespace) error {
	home, name, err := r.home(create.Creation)
	if err != nil {
		return err
	}
	if home.Volumes[name.Object] != nil {
		return taken(create.Creation, sqlerr.VolumeAlreadyExists.New(name.Quoted()))
	}
	volume, err := r.newObject(name, create.Clauses)
	if err == nil {
		home.Volumes[name.Object] = &volume
	}
	return err
}

func (r Runner) drop(drop *syntax.Drop) error {
	var err error
	switch drop.Kind {
	case syntax.CatalogObject:
		err = r.dropCatalog(drop)
	case syntax.SchemaObject:
		err = r.dropSchema(drop)
	case syntax.FunctionObject, syntax.ProcedureObject:
		err = r.dropRoutine(drop)
	case syntax.VolumeObject:
		err = r.dropVolume(drop)
	default:
		err = r.dropRelation(drop)
	}
	return unlessMissing(drop.IfExists, err)
}

func (r Runner) dropCatalog(drop *syntax.Drop) error {
	found, err := r.catalogNamed(drop.Name)
	if err != nil {
		return err
	}
	if err := checkChangeable(found.Name); err != nil {
		return err
	}
	for name, schema := range found.Schemas {
		if !drop.Cascade && (!schema.IsEmpty() || name != catalog.DefaultSchema && name != catalog.InformationSchema) {
			return sqlerr.CatalogNotEmpty.New(found.Name.Quoted())
		}
	}
	r.catalog().RemoveCatalog(found)
	return nil
}

func (r Runner) dropSchema(drop *syntax.Drop) error {
	found, err := r.schema(drop.Name)
	if err != nil {
		return err
	}
	if err := checkChangeable(found.Name); err != nil {
		return err
	}
	if !drop.Cascade && !found.IsEmpty() {
		return sqlerr.SchemaNotEmpty.New(found.Name.Quoted())
	}
	r.catalog().RemoveSchema(found)
	return nil
}

func (r Runner) dropVolume(drop *syntax.Drop) error {
	volume, err := r.volume(drop.Name)
	if err == nil {
		delete(r.catalog().HomeOf(volume).Volumes, volume.Name.Object)
	}
	return err
}

func (r Runner) dropRoutine(drop *syntax.Drop) error {
	routine, err := lookUp(r, drop.Name, func(parts []string) (*catalog.Routine, error) {
		name, err := r.newName(syntax.Creation{Temporary: drop.Temporary}, parts)
		if err != nil {
			return nil, err
		}
		if drop.Temporary {
			return r.catalog().Routine(drop.Kind, r.catalog().Current(), []string{catalog.SystemCatalog, catalog.SessionSchema, name.Object})
		}
		return r.catalog().Routine(drop.Kind, r.catalog().Current(), name.Parts())
	})
	if err == nil {
		delete(r.catalog().HomeOf(&routine.Object).Routines, routine.Name.Object)
		r.catalog().Changed()
	}
	return err
}

func (r Runner) dropRelation(drop *syntax.Drop) error {
	relation, err := r.listed(drop.Name, "DROP")
	if err != nil {
		return err
	}
	switch kind := relation.Kind(); {
	case drop.Temporary && !relation.Name.IsTemporary():
		return sqlerr.TableNotFound.New(catalog.Quote(relation.Name.Object)).At(drop.Name.At)
	case kind == drop.Kind, kind == syntax.MaterializedViewObject:
	case kind == syntax.ViewObject && drop.Kind == syntax.TableObject && relation.Name.IsTemporary():
	default:
		return sqlerr.WrongCommandForObject.New("DROP "+drop.Kind, lower(drop.Kind), relation.Name.Quoted(), lower(kind))
	}
	if err := checkChangeable(relation.Name); err != nil {
		return err
	}
	r.catalog().RemoveRelation(relation)
	return nil
}
