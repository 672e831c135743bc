package script

import (
	"strings"

	"lakescript/engine/catalog"
)

// ListTables describes the tables and views of every schema. It does not read a stored table to count its rows.
func (it *Interpreter) ListTables() (*Result, error) {
	if err := it.refreshStorage(); err != nil {
		return nil, err
	}
	rows := catalog.NewRows("name STRING, kind STRING, columns BIGINT, rows BIGINT, version BIGINT")
	metastore := it.local.catalog
	for _, relation := range metastore.Relations() {
		kind := strings.ToLower(string(relation.Kind()))
		if home := metastore.HomeOf(&relation.Object); home == metastore.Temporary || home == metastore.Global {
			kind = "temporary " + kind
		}
		rows.Text(relation.Name.String(), kind).Int(int64(len(relation.Fields())))
		if table := relation.Table; table == nil || relation.Stored != nil && !relation.Stored.IsLoaded() {
			rows.Null(2)
		} else {
			rows.Int(table.RowCount(), table.LatestVersion())
		}
	}
	return chunkResult(rows.Fields, rows.Chunk()), nil
}

// ListVariables gives what SHOW VARIABLES does.
func (it *Interpreter) ListVariables() *Result { return it.variablesLike(nil) }
