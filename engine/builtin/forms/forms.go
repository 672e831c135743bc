// Package forms declares the functions that have no kernel: the binder either knows them, since they
// evaluate their arguments lazily or depend on the query, or expands them to other SQL.
package forms

import (
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

// Functions lists the family.
var Functions = []*fn.Function{
	{
		Name: "coalesce", Params: []string{"expr", "exprs..."},
		Doc: "Returns the first argument that is not NULL, and evaluates none after it. All are cast to their common type.",
		Examples: []fn.Example{
			{SQL: "coalesce(NULL, 4, 1 / 0)", Want: "4.0"},
			{SQL: "coalesce(1, DATE '2024-03-01')", Fails: sqlerr.DifferentTypes},
		},
	},
	{
		Name: "if", Aliases: []string{"iff"}, Params: []string{"cond", "expr1", "expr2"},
		Doc: "Returns expr1 if cond is true, and else expr2. Only the chosen one is evaluated.",
		Examples: []fn.Example{
			{SQL: "if(3 > 2, 'more', 'less')", Want: "more"},
			{SQL: "iff(NULL, 1 / 0, 5)", Want: "5.0"},
		},
	},
	{
		Name: "nvl", Aliases: []string{"ifnull"}, Params: []string{"expr1", "expr2"}, Expands: "coalesce(expr1, expr2)",
		Doc:      "Returns expr1, or expr2 if expr1 is NULL.",
		Examples: []fn.Example{{SQL: "nvl(NULL, 'none')", Want: "none"}, {SQL: "ifnull(8, 0)", Want: "8"}},
	},
	{
		Name: "nvl2", Params: []string{"expr1", "expr2", "expr3"}, Expands: "if(expr1 IS NOT NULL, expr2, expr3)",
		Doc:      "Returns expr2 if expr1 is not NULL, and else expr3.",
		Examples: []fn.Example{{SQL: "nvl2('x', 'set', 'unset')", Want: "set"}, {SQL: "nvl2(NULL, 'set', 'unset')", Want: "unset"}},
	},
	{
		Name: "nullif", Params: []string{"expr1", "expr2"}, Expands: "if(expr1 = expr2, NULL, expr1)",
		Doc:      "Returns NULL if the arguments are equal, and else expr1.",
		Examples: []fn.Example{{SQL: "nullif('n/a', 'n/a')", Want: "NULL"}, {SQL: "nullif(7, 0)", Want: "7"}},
	},
	{
		Name: "nullifzero", Params: []string{"expr"}, Expands: "if(expr = 0, NULL, expr)",
		Doc:      "Returns NULL if expr is zero, and else expr.",
		Examples: []fn.Example{{SQL: "10 / nullifzero(0)", Want: "NULL"}, {SQL: "nullifzero(2.5)", Want: "2.5"}},
	},
	{
		Name: "zeroifnull", Params: []string{"expr"}, Expands: "coalesce(expr, 0)",
		Doc:      "Returns zero if expr is NULL, and else expr.",
		Examples: []fn.Example{{SQL: "zeroifnull(NULL)", Want: "0"}, {SQL: "zeroifnull(-6)", Want: "-6"}},
	},
	{
		Name: "nanvl", Params: []string{"expr", "replacement"},
		Doc: "Returns expr unless it is NaN. Only then is replacement evaluated and returned.",
		Examples: []fn.Example{
			{SQL: "nanvl(sqrt(-1), 0), nanvl(2, 1 / 0), nanvl(NULL, 3)", Want: "0.0 | 2.0 | NULL"},
			{SQL: "nanvl(1, true)", Fails: sqlerr.UnexpectedInputType},
		},
	},
	{
		Name: "between", Params: []string{"input", "lower", "upper"}, Expands: "input BETWEEN lower AND upper",
		Doc:      "Returns whether input is at least lower and at most upper.",
		Examples: []fn.Example{{SQL: "between(5, 1, 5)", Want: "true"}},
	},
	{
		Name: "session_window", Params: []string{"time", "gap"},
		Doc: "As a key of GROUP BY, groups the rows that follow one another within gap, such as '5 minutes'. " +
			"The column `session_window` has the fields start and end, which is gap after the last row.",
		Examples: []fn.Example{{
			SQL:  "session_window.end, count(*) FROM VALUES 0, 50, 200 AS t(s) GROUP BY session_window(timestamp_seconds(s), '1 minute') ORDER BY 1",
			Want: "1970-01-01 00:01:50 | 2\n1970-01-01 00:04:20 | 1",
		}},
	},
	{
		Name:     "input_file_name",
		Doc:      "Returns `_metadata.file_path`, the file that the row was read from. The FROM clause must read files.",
		Examples: []fn.Example{{SQL: "input_file_name() FROM range(1)", Fails: sqlerr.Unsupported}},
	},
	{
		Name: "grouping", Params: []string{"col"},
		Doc: "Under ROLLUP, CUBE or GROUPING SETS, returns 1 in the rows that total over col, and 0 in those that are grouped by it.",
		Examples: []fn.Example{
			{SQL: "city, grouping(city) FROM VALUES ('Oslo') AS t(city) GROUP BY ROLLUP (city) ORDER BY 2", Want: "Oslo | 0\nNULL | 1"},
			{SQL: "grouping(id) FROM range(2) GROUP BY id", Fails: sqlerr.MisplacedGrouping},
		},
	},
	{
		Name: "grouping_id", Params: []string{"cols..."},
		Doc: "Returns the values of `grouping` for all keys as the bits of one number, the first key highest. " +
			"The arguments, if any, must be all the keys in their order.",
		Examples: []fn.Example{
			{SQL: "grouping_id() FROM VALUES (1, 2) AS t(a, b) GROUP BY ROLLUP (a, b) ORDER BY 1", Want: "0\n1\n3"},
		},
	},
}
