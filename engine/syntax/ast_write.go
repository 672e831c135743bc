package syntax

// Insert is INSERT INTO or INSERT OVERWRITE.
type Insert struct {
	Node
	With            *With // a WITH clause before the word INSERT
	Table           Name
	Options         []Property
	Overwrite       bool
	SchemaEvolution bool
	Partition       []PartitionValue
	IfNotExists     bool // after the PARTITION clause of an overwrite
	Columns         []Ident
	ByName          bool
	ReplaceWhere    Expr
	ReplaceUsing    []Ident
	Query           *Query
}

// PartitionValue is one item of a PARTITION clause. Value is nil for a dynamic partition.
type PartitionValue struct {
	Node
	Column string
	Value  Expr
}

// Assignment is Target = Value. The target may have a qualifier or name a struct field.
type Assignment struct {
	Node
	Target Name
	Value  Expr // perhaps a *Default
}

// Update is an UPDATE statement.
type Update struct {
	Node
	With  *With
	Table Name
	Alias string
	Set   []Assignment
	Where Expr
}

// Delete is a DELETE statement.
type Delete struct {
	Node
	With  *With
	Table Name
	Alias string
	Where Expr
}

// Merge is a MERGE statement. The parser has checked that it has a clause, and that only the last
// of each kind lacks a condition.
type Merge struct {
	Node
	With               *With
	SchemaEvolution    bool
	Table              Name
	Alias              string
	Source             Relation
	On                 Expr
	Matched            []MergeClause
	NotMatched         []MergeClause
	NotMatchedBySource []MergeClause
}

// MergeAction is what a clause of MERGE does.
type MergeAction uint8

// The actions.
const (
	MergeUpdate MergeAction = iota
	MergeDelete
	MergeInsert
)

// MergeClause is one WHEN clause.
type MergeClause struct {
	Node
	Condition Expr
	Action    MergeAction
	Star      bool // UPDATE SET * or INSERT *
	Except    []Name
	Set       []Assignment // of UPDATE, and of INSERT (columns) VALUES (values), paired up
}

// Truncate is TRUNCATE TABLE.
type Truncate struct {
	Node
	Table     Name
	Partition []PartitionValue
}

// Restore is RESTORE TABLE.
type Restore struct {
	Node
	Table Name
	AsOf  *AsOf
}

// CopyInto is COPY INTO Table FROM Path, or FROM (SELECT Select FROM Path).
type CopyInto struct {
	Node
	Table         Name
	Columns       []Ident
	ByPosition    bool
	Path          Expr // a string literal or a parameter
	Select        []Expr
	Format        string // lower case
	Validate      bool
	ValidateRows  int // 0 for all
	Files         []string
	Pattern       string
	FormatOptions []Property
	CopyOptions   []Property
}

// InsertDirectory is INSERT OVERWRITE [LOCAL] DIRECTORY.
type InsertDirectory struct {
	Node
	With    *With
	Path    string // empty when the options give it
	Format  string // lower case
	Options []Property
	Query   *Query
	OneFile bool // it stands for %export, whose Path is that of a file
}

func (*Insert) statement()          {}
func (*Update) statement()          {}
func (*Delete) statement()          {}
func (*Merge) statement()           {}
func (*Truncate) statement()        {}
func (*Restore) statement()         {}
func (*CopyInto) statement()        {}
func (*InsertDirectory) statement() {}
