package syntax

import "lakescript/arrowtable/types"

// ObjectKind is a kind of named object, spelled as in SQL. DATABASE and NAMESPACE are SchemaObject.
type ObjectKind string

// The kinds of object.
const (
	CatalogObject          ObjectKind = "CATALOG"
	SchemaObject           ObjectKind = "SCHEMA"
	TableObject            ObjectKind = "TABLE"
	ViewObject             ObjectKind = "VIEW"
	MaterializedViewObject ObjectKind = "MATERIALIZED VIEW"
	VolumeObject           ObjectKind = "VOLUME"
	FunctionObject         ObjectKind = "FUNCTION"
	ProcedureObject        ObjectKind = "PROCEDURE"
	VariableObject         ObjectKind = "VARIABLE"
	ColumnObject           ObjectKind = "COLUMN" // its name is the table's, then the column's
	// OutsideObject is what only privileges name here. The parts of its name are its kind, such as METASTORE or
	// EXTERNAL LOCATION, and its own name, which may be empty.
	OutsideObject ObjectKind = "OUTSIDE"
)

// Creation is the start that CREATE statements share.
type Creation struct {
	Name        Name
	OrReplace   bool
	IfNotExists bool
	Temporary   bool
	Global      bool // GLOBAL TEMPORARY
}

// Clauses are the descriptive clauses of a CREATE statement. Each kind of object allows only some.
type Clauses struct {
	Format        string // USING or STORED AS, in lower case
	Options       []Property
	PartitionedBy []string // a column defined in this clause is also added to the table's columns
	ClusterBy     []Name   // also from CLUSTERED BY ... INTO n BUCKETS
	ClusterByAuto bool
	Location      string
	Comment       string
	Collation     types.Collation // DEFAULT COLLATION
	Properties    []Property
}

// CreateNamespace is CREATE CATALOG, CREATE SCHEMA or CREATE VOLUME.
type CreateNamespace struct {
	Node
	Kind ObjectKind
	Creation
	Clauses
}

// CreateTable is CREATE TABLE or REPLACE TABLE. At most one of Query, Like and Clone is set.
// CREATE TEMPORARY VIEW v USING format OPTIONS (...) is a temporary table with a Format.
type CreateTable struct {
	Node
	Creation
	MustExist   bool // REPLACE TABLE, which also sets OrReplace
	External    bool
	Columns     []ColumnDef
	Constraints []Constraint // those written on a column too
	Clauses
	Query *Query
	Like  Name
	Clone *Table // with its AsOf
}

// ColumnDef defines a column. The text of an expression is Span().Text().
type ColumnDef struct {
	Node
	Name      string
	Parent    []string   // in ADD COLUMN a.b.c, the struct that gets the field
	Type      types.Type // the zero Type in a view's list of bare names
	NotNull   bool
	Comment   string
	Default   Expr
	Generated Expr
	Identity  *Identity
	Position  Position // in ADD COLUMN
}

// Identity is GENERATED ... AS IDENTITY. Start and Step default to 1.
type Identity struct {
	Always      bool
	Start, Step int64
}

// Position is FIRST or AFTER a column. The zero value is neither.
type Position struct {
	First bool
	After string
}

// ConstraintKind is the kind of a table constraint.
type ConstraintKind uint8

// The constraints.
const (
	CheckConstraint ConstraintKind = iota
	PrimaryKey
	ForeignKey
	UniqueKey
)

// Constraint is a CHECK or an informational key.
type Constraint struct {
	Node
	Name       string // empty if none was given
	Kind       ConstraintKind
	Check      Expr
	Columns    []string
	References Name
	RefColumns []string
	Options    []string // such as "RELY" and "NOT ENFORCED"
}

// CreateView is CREATE [MATERIALIZED] VIEW. The query's text is Query.At.Text().
type CreateView struct {
	Node
	Creation
	Materialized bool
	Columns      []ColumnDef
	Clauses
	SchemaMode string // WITH SCHEMA: empty, BINDING, COMPENSATION, EVOLUTION or TYPE EVOLUTION
	Query      *Query
}

// ParamMode is the direction of a procedure's parameter.
type ParamMode uint8

// The modes.
const (
	ModeIn ParamMode = iota
	ModeOut
	ModeInOut
)

// Param is a parameter of a routine.
type Param struct {
	Node
	Mode    ParamMode
	Name    string
	Type    types.Type
	Default Expr
	Comment string
}

// Traits are the characteristics of a routine. Strings are in upper case, and empty if not given.
type Traits struct {
	Language    string // SQL
	Security    string // INVOKER or DEFINER
	Determinism string // DETERMINISTIC or NOT DETERMINISTIC
	DataAccess  string // CONTAINS SQL, READS SQL DATA or MODIFIES SQL DATA
	Comment     string
	Collation   types.Collation
}

// CreateFunction is CREATE FUNCTION in SQL. A table function has Query; a scalar one has Body,
// which is a *[Subquery] after RETURN SELECT.
type CreateFunction struct {
	Node
	Creation
	Params  []Param
	Returns *types.Type // nil when the type is to be inferred, and for a table function
	Columns []ColumnDef // of RETURNS TABLE (...), if listed
	Traits
	Body  Expr
	Query *Query
}

// CreateProcedure is CREATE PROCEDURE.
type CreateProcedure struct {
	Node
	Creation
	Params []Param
	Traits
	Body *Block
}

// Drop is DROP of any kind of object, DROP TEMPORARY VARIABLE included.
type Drop struct {
	Node
	Kind      ObjectKind
	Name      Name
	IfExists  bool
	Temporary bool
	Cascade   bool
}

func (*CreateNamespace) statement() {}
func (*CreateTable) statement()     {}
func (*CreateView) statement()      {}
func (*CreateFunction) statement()  {}
func (*CreateProcedure) statement() {}
func (*Drop) statement()            {}
