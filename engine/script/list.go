package script

import (
	"strings"

	"lakescript/engine/catalog"
)

// ListTables describes the tables and views of every schema.
func (it *Interpreter) ListTables() *Result {
	rows := catalog.NewRows("name STRING, kind STRING, columns BIGINT, rows BIGINT, version BIGINT")
	metastore := it.local.catalog
	for _, relation := range metastore.Relations() {
		kind := strings.ToLower(string(relation.Kind()))
		if home := metastore.HomeOf(&relation.Object); home == metastore.Temporary || home == metastore.Global {
			kind = "temporary " + kind
		}
		rows.Text(relation.Name.String(), kind).Int(int64(len(relation.Fields())))
		if table := relation.Table; table == nil {
			rows.Null(2)
		} else {
			rows.Int(table.RowCount(), table.LatestVersion())
		}
	}
	return chunkResult(rows.Fields, rows.Chunk())
}

// ListVariables gives what SHOW VARIABLES does.
func (it *Interpreter) ListVariables() *Result { return it.variablesLike(nil) }
