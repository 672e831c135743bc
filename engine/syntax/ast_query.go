package syntax

import "lakescript/engine/sqlerr"

// Query is a body with its CTEs, ordering and limits. It is a [Statement], and in parentheses a [QueryBody].
type Query struct {
	Node
	With         *With
	Body         QueryBody
	OrderBy      []SortKey // also from SORT BY and CLUSTER BY. ORDER BY ALL is the plain name "all"
	DistributeBy []Expr    // changes no result, but must resolve
	Limit        Expr      // nil for LIMIT ALL too
	Offset       Expr
}

// QueryBody is a *[Select], a *[SetOperation], a *[Values] or a *[Query].
type QueryBody interface {
	Span() sqlerr.Span
	queryBody()
}

// With is a WITH clause. The parser has checked that its names are distinct.
type With struct {
	Node
	Recursive bool
	CTEs      []CTE
}

// CTE is one named query of a WITH clause.
type CTE struct {
	Node
	Name     string
	Columns  []string
	MaxDepth int // MAX RECURSION LEVEL, or 0
	Query    *Query
}

// Select is one SELECT. `TABLE t` and a bare `FROM t` select a [Star].
//
// A pipe operator is a Select over a transparent [Derived] that holds its input: EXTEND adds items
// after a star, SET and DROP are the star's Replace and Except, and AGGREGATE lists the grouping
// expressions and then the aggregates, and groups by ordinals. (Among those grouping expressions,
// an integer stands for that column of the input.)
type Select struct {
	Node
	Distinct bool
	Items    []Expr   // each perhaps an *Alias or a *Star
	From     Relation // nil without FROM; commas are cross joins
	Where    Expr
	GroupBy  *GroupBy
	Having   Expr
	Windows  []NamedWindow
	Qualify  Expr
	Pipe     string // the pipe operator that this stands for, such as "EXTEND", or empty
}

// GroupBy is a GROUP BY clause.
type GroupBy struct {
	Node
	All   bool   // GROUP BY ALL
	Exprs []Expr // in order of appearance; with Sets, one expression may be listed several times
	// Sets is nil for plain grouping. Otherwise it has every grouping set that ROLLUP, CUBE and
	// GROUPING SETS expand to, as indexes into Exprs.
	Sets [][]int
}

// NamedWindow is one definition of a WINDOW clause.
type NamedWindow struct {
	Name   string
	Window *Window
}

// SetOperator is UNION, INTERSECT or EXCEPT (also spelled MINUS).
type SetOperator uint8

// The set operators.
const (
	Union SetOperator = iota
	Intersect
	Except
)

// SetOperation applies one operator to two or more inputs, from left to right.
type SetOperation struct {
	Node
	Operator SetOperator
	All      bool
	Inputs   []QueryBody
}

// Values is an inline table. Rows may differ in length. With an alias, or in FROM, it is
// wrapped in a [Derived].
type Values struct {
	Node
	Rows [][]Expr // an item may be an *Alias or a *Default
}

// Relation is an item of a FROM clause.
type Relation interface {
	Span() sqlerr.Span
	relation()
}

// TableAlias is AS name (columns). Name is empty when there is no alias.
type TableAlias struct {
	Name    string
	Columns []string
}

// Table names a table, a view or a CTE. format.`path` is a name of two parts.
type Table struct {
	Node
	Name    Name
	AsOf    *AsOf
	Options []Property // WITH (key = value)
	Alias   TableAlias
}

// AsOf picks an old version of a table. Exactly one field is set; t@v3 and t@20240131... set them too.
type AsOf struct {
	Node
	Version, Timestamp Expr
}

// Derived is a query in FROM. An aliased join in parentheses is a Derived that selects a star.
type Derived struct {
	Node
	Query   *Query
	Lateral bool
	Alias   TableAlias
	// Transparent marks the input of a pipe operator: its columns keep their table qualifiers.
	Transparent bool
}

// TableFunction is a call in FROM, such as range(10) or read_files('p', format => 'csv').
type TableFunction struct {
	Node
	Call    *Call
	Lateral bool
	Alias   TableAlias
}

// CommandTable is a command whose result is read in FROM, such as (DESCRIBE HISTORY t).
type CommandTable struct {
	Node
	Command Statement // a *Describe, a *DescribeHistory or a *Show
	Alias   TableAlias
}

// JoinKind is the type of a join.
type JoinKind uint8

// The joins. Semi and anti joins keep rows of the left side.
const (
	InnerJoin JoinKind = iota
	CrossJoin
	LeftJoin
	RightJoin
	FullJoin
	SemiJoin
	AntiJoin
)

// Join joins two relations. At most one of Natural, On and Using is set.
type Join struct {
	Node
	Kind        JoinKind
	Left, Right Relation
	Natural     bool
	On          Expr
	Using       []string
}

// LateralView is Input LATERAL VIEW [OUTER] generator(...) name AS columns.
type LateralView struct {
	Node
	Input Relation // nil when the SELECT has no FROM
	Outer bool
	Call  *Call
	Alias TableAlias
}

// Pivot is Input PIVOT (Aggregates FOR Columns IN (Values)).
type Pivot struct {
	Node
	Input      Relation
	Aggregates []Expr // each perhaps an *Alias
	Columns    []Name
	Values     []Expr // each perhaps an *Alias; with several columns, calls of struct
	Alias      TableAlias
}

// Unpivot is Input UNPIVOT (ValueColumns FOR NameColumn IN (Groups)).
type Unpivot struct {
	Node
	Input        Relation
	IncludeNulls bool
	ValueColumns []string
	NameColumn   string
	Groups       []UnpivotGroup
	Alias        TableAlias
}

// UnpivotGroup is the columns that become one row.
type UnpivotGroup struct {
	Node
	Columns []Name
	Alias   string
}

// Sample is Input TABLESAMPLE (...). Exactly one of Fraction and Rows applies.
type Sample struct {
	Node
	Input    Relation // carries the alias
	Fraction float64  // from PERCENT or BUCKET, within 0 and 1
	Rows     Expr
	Seed     *int64 // REPEATABLE
}

// Explain is EXPLAIN [Mode] Statement.
type Explain struct {
	Node
	Mode      string // empty, or ANALYZE, EXTENDED, FORMATTED, COST, CODEGEN or LOGICAL
	Statement Statement
}

func (*Query) statement()   {}
func (*Explain) statement() {}

func (*Query) queryBody()        {}
func (*Select) queryBody()       {}
func (*SetOperation) queryBody() {}
func (*Values) queryBody()       {}

func (*Table) relation()         {}
func (*Derived) relation()       {}
func (*TableFunction) relation() {}
func (*CommandTable) relation()  {}
func (*Join) relation()          {}
func (*LateralView) relation()   {}
func (*Pivot) relation()         {}
func (*Unpivot) relation()       {}
func (*Sample) relation()        {}
