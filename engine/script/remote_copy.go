package script

import (
	"fmt"

	"lakescript/arrowtable"
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/catalog"
	"lakescript/engine/remote"
	"lakescript/engine/sqlerr"
	"lakescript/engine/syntax"
)

// linked returns the server that the session has last used, even if statements now run locally.
func (it *Interpreter) linked(copying syntax.Statement) (*server, error) {
	if it.server == nil {
		return nil, sqlerr.RemoteNotSet.New().Hint("Name one with --remote URL, or SET lakescript.remote = 'sc://host:15002'.")
	}
	it.started++
	return it.server, it.outsideTransaction(copying)
}

// Pull replaces a local table by the result of a query on the server, and returns the number of rows.
func (it *Interpreter) Pull(table []string, source *sqlerr.Source) (int, error) {
	query, err := it.parseQuery(source)
	if err != nil {
		return 0, err
	}
	s, err := it.linked(query)
	if err != nil {
		return 0, err
	}
	name, err := it.local.catalog.Current().Qualify(table)
	if err != nil {
		return 0, err
	}
	b := &binding{it: it, scope: it.topScope}
	fetched, count, err := tableOf(s, b, query)
	if err != nil {
		return 0, sqlerr.Locate(err, query.At)
	}
	store := it.local.catalog
	ensureSchema(store, name.Place)
	staged := &catalog.Relation{Object: store.NewObject(catalog.Name{Object: "%pull"}), Table: fetched}
	store.PutRelation(staged)
	defer it.noteCatalog()
	defer store.RemoveRelation(staged)
	create, err := syntax.Parse(&sqlerr.Source{Name: "%pull", Text: fmt.Sprintf("CREATE OR REPLACE TABLE %s AS SELECT * FROM `%%pull`", name.Quoted())})
	if err == nil {
		_, err = it.local.command(b, create[0])
	}
	return count, err
}

// Push copies a local table or view to a table of the server, and returns the number of rows.
func (it *Interpreter) Push(table, to []string, mode remote.Mode) (int, error) {
	query, err := it.parseQuery(&sqlerr.Source{Name: "%push", Text: "SELECT * FROM " + catalog.Quote(table...)})
	if err != nil {
		return 0, err
	}
	s, err := it.linked(query)
	if err != nil {
		return 0, err
	}
	rows, count, err := tableOf(it.local, &binding{it: it, scope: it.topScope}, query)
	if err == nil {
		err = s.ready()
	}
	if err != nil {
		return 0, err
	}
	return count, s.client.Upload(rows, to, mode)
}

func (it *Interpreter) parseQuery(source *sqlerr.Source) (*syntax.Query, error) {
	statements, err := syntax.ParseWith(source, it.parameters.Parameter)
	if err != nil {
		return nil, err
	}
	if len(statements) == 1 {
		if query, ok := statements[0].(*syntax.Query); ok {
			return query, nil
		}
	}
	return nil, sqlerr.InvalidMagic.New("%pull", "expected one query after the name of the table")
}

// tableOf runs a query and keeps all its rows.
func tableOf(where backend, b *binding, query *syntax.Query) (*arrowtable.Table, int, error) {
	compiled, fields, err := where.query(b, query)
	if err != nil {
		return nil, 0, b.explain(err)
	}
	chunks, count, err := compiled.Collect(everyRow)
	if err != nil {
		return nil, 0, err
	}
	return newTable(fields, chunks), int(count), nil
}

func newTable(fields []types.Field, chunks []vector.Chunk) *arrowtable.Table {
	builder := arrowtable.NewBuilder(fields)
	for _, chunk := range chunks {
		builder.Add(chunk)
	}
	return arrowtable.FromGroups(catalog.NewDefinition(fields).Schema(), builder.Finish())
}
