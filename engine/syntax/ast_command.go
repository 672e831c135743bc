package syntax

// Use is USE CATALOG or USE [SCHEMA], also spelled SET CATALOG.
type Use struct {
	Node
	Kind ObjectKind // CatalogObject, SchemaObject, or empty for a bare USE, which may name either
	Name Name
}

// SetConfig reads or writes settings in the forms that cannot be an assignment (see [Set]).
// With no Key it lists all settings; with no value it shows one.
type SetConfig struct {
	Node
	Key      string
	Value    string
	HasValue bool
}

// ResetConfig is RESET, of all settings if Key is empty.
type ResetConfig struct {
	Node
	Key string
}

// SetTimeZone is SET TIME ZONE. Zone is a string expression, an *[Interval], or nil for LOCAL.
type SetTimeZone struct {
	Node
	Zone Expr
}

// Describe is DESCRIBE of a named object. Views are described as TableObject.
type Describe struct {
	Node
	Kind      ObjectKind
	Name      Name
	Extended  bool // EXTENDED or FORMATTED
	Detail    bool // DESCRIBE DETAIL
	Column    Name
	Partition []PartitionValue
	JSON      bool // AS JSON
}

// DescribeQuery is DESCRIBE [QUERY] Query.
type DescribeQuery struct {
	Node
	Query *Query
}

// DescribeHistory is DESCRIBE HISTORY.
type DescribeHistory struct {
	Node
	Table Name
	Limit Expr
}

// ShowKind is what a [Show] lists, spelled as in SQL.
type ShowKind string

// The listings.
const (
	ShowCatalogs      ShowKind = "CATALOGS"
	ShowSchemas       ShowKind = "SCHEMAS"
	ShowTables        ShowKind = "TABLES"
	ShowTableExtended ShowKind = "TABLE EXTENDED"
	ShowViews         ShowKind = "VIEWS"
	ShowVolumes       ShowKind = "VOLUMES"
	ShowFunctions     ShowKind = "FUNCTIONS"
	ShowProcedures    ShowKind = "PROCEDURES"
	ShowVariables     ShowKind = "VARIABLES"
	ShowColumns       ShowKind = "COLUMNS"
	ShowPartitions    ShowKind = "PARTITIONS"
	ShowProperties    ShowKind = "TBLPROPERTIES"
	ShowCreateTable   ShowKind = "CREATE TABLE"
	ShowCurrentSchema ShowKind = "CURRENT SCHEMA"
	ShowGrants        ShowKind = "GRANTS"
)

// Show is a SHOW statement.
type Show struct {
	Node
	Kind      ShowKind
	Name      Name       // the catalog or schema after IN, or the object that is shown
	In        Name       // the schema in SHOW COLUMNS IN t IN schema
	Pattern   *string    // LIKE
	Key       string     // of SHOW TBLPROPERTIES t (key)
	Scope     string     // of SHOW FUNCTIONS: empty, USER, SYSTEM or ALL
	Object    ObjectKind // of SHOW GRANTS
	Principal string     // of SHOW GRANTS
	Partition []PartitionValue
}

// Grant is GRANT, REVOKE or DENY.
type Grant struct {
	Node
	Revoke, Deny bool
	Privileges   []string   // in upper case, such as "USE SCHEMA" and "ALL PRIVILEGES"
	Kind         ObjectKind // TableObject when not said
	Name         Name
	Principal    string
}

// Optimize is OPTIMIZE, and REORG TABLE.
type Optimize struct {
	Node
	Table    Name
	Where    Expr
	ZOrderBy []Name
}

// Vacuum is VACUUM.
type Vacuum struct {
	Node
	Table       Name
	RetainHours *float64
	DryRun      bool
}

// Analyze is ANALYZE TABLE, or ANALYZE TABLES, which has no Table and perhaps a Schema.
type Analyze struct {
	Node
	Table   Name
	Schema  Name
	Columns []Name
}

// Cache is CACHE TABLE, CACHE SELECT (no Table), UNCACHE TABLE, or CLEAR CACHE (no field set).
// CACHE TABLE t AS Query also defines the temporary view t.
type Cache struct {
	Node
	Table    Name
	IfExists bool
	Query    *Query
}

// Refresh is REFRESH of a table, a materialized view or a function, and REPAIR TABLE.
// REFRESH 'path' has neither Kind nor Name.
type Refresh struct {
	Node
	Kind ObjectKind
	Name Name
}

// CreateWidget is CREATE WIDGET.
type CreateWidget struct {
	Node
	Kind    string // TEXT, DROPDOWN, COMBOBOX or MULTISELECT
	Name    string
	Default string
	Choices *Query
}

// RemoveWidget is REMOVE WIDGET.
type RemoveWidget struct {
	Node
	Name string
}

func (*Use) statement()             {}
func (*SetConfig) statement()       {}
func (*ResetConfig) statement()     {}
func (*SetTimeZone) statement()     {}
func (*Describe) statement()        {}
func (*DescribeQuery) statement()   {}
func (*DescribeHistory) statement() {}
func (*Show) statement()            {}
func (*Grant) statement()           {}
func (*Optimize) statement()        {}
func (*Vacuum) statement()          {}
func (*Analyze) statement()         {}
func (*Cache) statement()           {}
func (*Refresh) statement()         {}
func (*CreateWidget) statement()    {}
func (*RemoveWidget) statement()    {}
