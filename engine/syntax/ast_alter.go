package syntax

import "lakescript/arrowtable/types"

// Alter changes one object. COMMENT ON, SET TAG ON and UNSET TAG ON are an Alter too; on a
// column, they alter its table.
type Alter struct {
	Node
	Kind   ObjectKind
	Name   Name
	Action AlterAction
}

// AlterAction is what an [Alter] does: a pointer to one of the types in this file.
type AlterAction interface {
	alterAction()
}

// Rename is RENAME TO.
type Rename struct {
	To Name
}

// SetProperties is SET or UNSET of TBLPROPERTIES, DBPROPERTIES or PROPERTIES.
type SetProperties struct {
	Unset      bool
	IfExists   bool
	Properties []Property
}

// SetTags is SET TAGS or UNSET TAGS, on the object or on one of its columns.
type SetTags struct {
	Unset  bool
	Column Name
	Tags   []Property
}

// SetOwner is [SET] OWNER TO.
type SetOwner struct {
	Owner string
}

// SetComment is COMMENT ON. IS NULL gives the empty comment.
type SetComment struct {
	Comment string
}

// SetClusterBy is CLUSTER BY (columns), AUTO or NONE.
type SetClusterBy struct {
	Columns []Name
	Auto    bool
}

// SetQuery is ALTER VIEW ... AS Query.
type SetQuery struct {
	Query *Query
}

// SetHint is a clause that changes no result here, such as ENABLE PREDICTIVE OPTIMIZATION,
// DROP FEATURE or a refresh schedule. Only the object's existence is to be checked.
type SetHint struct {
	Clause string
}

// AddColumns is ADD COLUMN[S].
type AddColumns struct {
	Columns     []ColumnDef
	IfNotExists bool
}

// ReplaceColumns is REPLACE COLUMNS.
type ReplaceColumns struct {
	Columns []types.Field
}

// DropColumns is DROP COLUMN[S].
type DropColumns struct {
	Columns  []Name
	IfExists bool
}

// RenameColumn is RENAME COLUMN.
type RenameColumn struct {
	Column Name
	To     string
}

// AlterColumns is ALTER COLUMN or CHANGE COLUMN, of one column or several.
type AlterColumns struct {
	Changes []ColumnChange
}

// ColumnChange is the changes to one column. Only the fields that are set apply.
type ColumnChange struct {
	Node
	Column       Name
	Type         *types.Type
	Comment      *string
	Position     Position
	SetNotNull   bool
	DropNotNull  bool
	SetDefault   Expr
	DropDefault  bool
	SyncIdentity bool
}

// AddConstraint is ADD CONSTRAINT.
type AddConstraint struct {
	Constraint Constraint
}

// DropConstraint drops a constraint by name, or else the primary key or the foreign key on Columns.
type DropConstraint struct {
	Name     string
	Kind     ConstraintKind // when Name is empty
	Columns  []string
	IfExists bool
	Cascade  bool
}

func (*Alter) statement() {}

func (*Rename) alterAction()         {}
func (*SetProperties) alterAction()  {}
func (*SetTags) alterAction()        {}
func (*SetOwner) alterAction()       {}
func (*SetComment) alterAction()     {}
func (*SetClusterBy) alterAction()   {}
func (*SetQuery) alterAction()       {}
func (*SetHint) alterAction()        {}
func (*AddColumns) alterAction()     {}
func (*ReplaceColumns) alterAction() {}
func (*DropColumns) alterAction()    {}
func (*RenameColumn) alterAction()   {}
func (*AlterColumns) alterAction()   {}
func (*AddConstraint) alterAction()  {}
func (*DropConstraint) alterAction() {}
