package sqlerr

// Conditions raised while a plan runs.
var (
	ScalarSubqueryTooManyRows = define("SCALAR_SUBQUERY_TOO_MANY_ROWS", "21000", "A subquery that is used as a value returned more than one row.")
	RecursionLevelLimit       = define("RECURSION_LEVEL_LIMIT_EXCEEDED", "42836", "The recursion did not end within <levelLimit> levels. Raise the limit with MAX RECURSION LEVEL.")
)
