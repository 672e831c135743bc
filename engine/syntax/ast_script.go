package syntax

import "lakescript/arrowtable/types"

// Block is [label:] BEGIN [ATOMIC] ... END. Labels, here and in loops and jumps, are in lower case.
//
// The parser has checked labels (matching, distinct, and that each jump has a target), the order of
// declarations, the form of SQLSTATEs, and that no block has two conditions of one name or two
// handlers for one condition. The rules of atomic blocks are left to the interpreter.
type Block struct {
	Node
	Label  string
	Atomic bool
	Body   []Statement // declarations included
}

// DeclareVariable is DECLARE [OR REPLACE] [VARIABLE] a, b [type] [DEFAULT e].
type DeclareVariable struct {
	Node
	OrReplace bool
	Names     []Name
	Type      *types.Type // nil when it is to be the default's type
	Default   Expr
}

// DeclareCondition is DECLARE name CONDITION. Name and State are in upper case.
type DeclareCondition struct {
	Node
	Name  string
	State string // 45000 if none was given
}

// DeclareCursor is DECLARE name CURSOR FOR Query. The query's ? markers count from 0.
type DeclareCursor struct {
	Node
	Name  string
	Query *Query
}

// DeclareHandler is DECLARE EXIT HANDLER or DECLARE CONTINUE HANDLER. Strings are in upper case.
type DeclareHandler struct {
	Node
	Continue     bool
	Conditions   []Ident // declared or built-in; a subclass is MAIN.SUB
	States       []string
	SQLException bool
	NotFound     bool
	Body         Statement
}

// Set is SET [VAR] a = e, b = f, or SET [VAR] (a, b) = (query), which has Targets and Query.
//
// Without VAR, `SET a.b = text` may also mean a setting, and then Key is not empty. If the text
// is no expression, Assignments is nil and Invalid is the error to raise should Key name a variable.
type Set struct {
	Node
	Var         bool // VAR or VARIABLE was written
	Assignments []Assignment
	Targets     []Name
	Query       *Query
	Key, Raw    string // the name and the value as written; Raw is trimmed and keeps its quotes
	Invalid     error
}

// If is IF ... ELSEIF ... ELSE ... END IF.
type If struct {
	Node
	Branches []Branch
	Else     []Statement
}

// Branch is a condition, or a value to compare with a CASE's operand, and its statements.
type Branch struct {
	Condition Expr
	Body      []Statement
}

// CaseStatement is CASE [Operand] WHEN ... END CASE.
type CaseStatement struct {
	Node
	Operand  Expr
	Branches []Branch
	Else     []Statement
}

// Loop is WHILE (with While), REPEAT (with Until) or LOOP (with neither).
type Loop struct {
	Node
	Label string
	While Expr
	Until Expr
	Body  []Statement
}

// For is FOR [Variable AS] Query DO ... END FOR.
type For struct {
	Node
	Label    string
	Variable string
	Query    *Query
	Body     []Statement
}

// Jump is LEAVE or ITERATE.
type Jump struct {
	Node
	Iterate bool
	Label   string
}

// Signal is SIGNAL of either a Condition or a State, both in upper case.
type Signal struct {
	Node
	Condition string
	State     string
	Message   Expr // MESSAGE_TEXT
	Arguments Expr // MESSAGE_ARGUMENTS
}

// Resignal is RESIGNAL.
type Resignal struct {
	Node
}

// GetDiagnostics is GET DIAGNOSTICS [CONDITION 1] v = item, ....
type GetDiagnostics struct {
	Node
	Condition bool
	Items     []Diagnostic
}

// Diagnostic is one assignment of GET DIAGNOSTICS.
type Diagnostic struct {
	Target Name
	// Item is ROW_COUNT or TRANSACTION_ACTIVE, or after CONDITION 1: MESSAGE_TEXT,
	// RETURNED_SQLSTATE, CONDITION_IDENTIFIER, LINE_NUMBER or MESSAGE_ARGUMENTS.
	Item string
}

// OpenCursor is OPEN. A cursor's name may be qualified by a label.
type OpenCursor struct {
	Node
	Cursor Name
	Using  []Expr // each perhaps an *Alias
}

// FetchCursor is FETCH ... INTO.
type FetchCursor struct {
	Node
	Cursor Name
	Into   []Name
}

// CloseCursor is CLOSE.
type CloseCursor struct {
	Node
	Cursor Name
}

// ExecuteImmediate is EXECUTE IMMEDIATE.
type ExecuteImmediate struct {
	Node
	SQL   Expr
	Into  []Name
	Using []Expr // each perhaps an *Alias
}

// CallProcedure is CALL. An argument may be a *[Default].
type CallProcedure struct {
	Node
	Name  Name
	Args  []Expr
	Named []NamedArg
}

// TransactionAction is what a [Transaction] statement does.
type TransactionAction uint8

// The actions.
const (
	Begin TransactionAction = iota
	Commit
	Rollback
)

// Transaction is BEGIN TRANSACTION, COMMIT or ROLLBACK.
type Transaction struct {
	Node
	Action TransactionAction
}

func (*Block) statement()            {}
func (*DeclareVariable) statement()  {}
func (*DeclareCondition) statement() {}
func (*DeclareCursor) statement()    {}
func (*DeclareHandler) statement()   {}
func (*Set) statement()              {}
func (*If) statement()               {}
func (*CaseStatement) statement()    {}
func (*Loop) statement()             {}
func (*For) statement()              {}
func (*Jump) statement()             {}
func (*Signal) statement()           {}
func (*Resignal) statement()         {}
func (*GetDiagnostics) statement()   {}
func (*OpenCursor) statement()       {}
func (*FetchCursor) statement()      {}
func (*CloseCursor) statement()      {}
func (*ExecuteImmediate) statement() {}
func (*CallProcedure) statement()    {}
func (*Transaction) statement()      {}
