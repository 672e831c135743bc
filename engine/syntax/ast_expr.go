package syntax

import (
	"lakescript/arrowtable/types"
	"lakescript/engine/sqlerr"
)

// Expr is an expression. Parentheses leave no node. A column or a variable is a *[Name].
type Expr interface {
	Span() sqlerr.Span
	expr()
}

// LiteralKind says how a literal's text is to be read.
type LiteralKind uint8

// The kinds of literal. A number's text includes a leading minus sign, but no suffix.
const (
	NullLiteral         LiteralKind = iota
	BooleanLiteral                  // "true" or "false"
	IntegerLiteral                  // digits only: the first of INT, BIGINT and DECIMAL that holds it
	TinyIntLiteral                  // suffix Y
	SmallIntLiteral                 // suffix S
	BigIntLiteral                   // suffix L
	DecimalLiteral                  // with a point, or suffix BD (then perhaps with an exponent)
	FloatLiteral                    // suffix F
	DoubleLiteral                   // with an exponent, or suffix D
	StringLiteral                   // the value: escapes resolved and adjacent pieces joined
	BinaryLiteral                   // the bytes that X'..' spells
	DateLiteral                     // DATE 'text'
	TimeLiteral                     // TIME 'text'
	TimestampLiteral                // TIMESTAMP 'text'
	TimestampNTZLiteral             // TIMESTAMP_NTZ 'text'
	TimestampLTZLiteral             // TIMESTAMP_LTZ 'text'
)

// Literal is a constant. The parser does not check the range of numbers or the form of dates.
type Literal struct {
	Node
	Kind LiteralKind
	Text string
}

// Interval is an interval literal in one of three forms:
//
//	INTERVAL 1 DAY '2' HOURS        Parts
//	INTERVAL '1 2' DAY TO HOUR      Text and Type
//	INTERVAL '1 day 2 hours'        Text alone
type Interval struct {
	Node
	Parts []IntervalPart
	Text  string     // a minus sign before the quotes is folded into the text
	Type  types.Type // an interval type in the second form, else the zero Type
}

// IntervalPart is an amount of one unit.
type IntervalPart struct {
	Value string // a signed number, or whatever the quotes held
	Unit  string // singular, lower case: year month week day hour minute second millisecond microsecond nanosecond
}

// Parameter is :name, or ? when Name is empty.
type Parameter struct {
	Node
	Name  string
	Index int // of a ?, counted from 0 within the parsed text
}

// Call is a function call, an operator or a special form.
//
// Operators have these names: + - * / % div negative positive & | ^ ~ shiftleft shiftright
// shiftrightunsigned = != < <= > >= <=> not isnull isnotnull concat. Also:
//
//	a [NOT] LIKE b [ESCAPE c]    [not] like(a, b[, c]); so too ilike and rlike
//	a LIKE ANY|ALL (b, c)        a [Logical] over like(a, b) and like(a, c)
//	a IS DISTINCT FROM b         not(a <=> b)
//	a IS TRUE                    a <=> true
//	a IS UNKNOWN                 isnull(a)
//	a COLLATE c                  collate(a, 'c')
//	(a, b AS c)                  struct(a, b AS c)
//	EXTRACT(f FROM a)            extract('f', a)
//	POSITION(a IN b)             position(a, b)
//	SUBSTRING(a FROM b FOR c)    substring(a, b, c)
//	TRIM(BOTH c FROM a)          trim(c, a); LEADING is ltrim(c, a) and TRAILING is rtrim(c, a)
//	OVERLAY(a PLACING b FROM c)  overlay(a, b, c)
//	DATEADD(unit, n, t)          timestampadd('UNIT', n, t); so too timestampdiff and timediff
//
// CURRENT_DATE and its like, without parentheses, are a [Name], since a column may hide them.
type Call struct {
	Node
	Name        Name // in lower case
	Args        []Expr
	Named       []NamedArg // name => value, which follow Args
	Operator    bool       // written as an operator or a special form, so never a user's function
	Distinct    bool
	Nulls       NullTreatment
	Filter      Expr
	WithinGroup []SortKey
	Over        *Window
}

// NamedArg is name => value.
type NamedArg struct {
	Node
	Name  string
	Value Expr
}

// NullTreatment is IGNORE NULLS or RESPECT NULLS, inside or after the parentheses.
type NullTreatment uint8

// The null treatments.
const (
	NullsUnspecified NullTreatment = iota
	IgnoreNulls
	RespectNulls
)

// Window is what follows OVER: either Ref or the other fields.
type Window struct {
	Node
	Ref         string // a name from the WINDOW clause
	PartitionBy []Expr
	OrderBy     []SortKey
	Frame       *Frame
}

// Frame is ROWS or RANGE BETWEEN Start AND End. A missing end is CURRENT ROW.
type Frame struct {
	Node
	Range      bool
	Start, End Bound
}

// Bound is one end of a frame.
type Bound struct {
	Kind   BoundKind
	Offset Expr // for Preceding and Following
}

// BoundKind is the form of a frame's end.
type BoundKind uint8

// The bounds, from first to last.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

// SortKey is one item of an ORDER BY.
type SortKey struct {
	Node
	Expr       Expr
	Descending bool
	NullsFirst bool // as written, or else !Descending
}

// Logical is a chain of two or more operands joined by AND, or by OR.
type Logical struct {
	Node
	Or   bool
	Args []Expr
}

// Between is Value BETWEEN Low AND High. NOT BETWEEN is wrapped in a call of not.
type Between struct {
	Node
	Value, Low, High Expr
}

// In is Value IN (List) or Value IN (Query). NOT IN is wrapped in a call of not.
// In (a, b) IN (...), Value is a call of struct.
type In struct {
	Node
	Value Expr
	List  []Expr
	Query *Query
}

// Case is a CASE expression. Operand is nil in the searched form.
type Case struct {
	Node
	Operand Expr
	Whens   []When
	Else    Expr
}

// When is one branch of a [Case].
type When struct {
	Condition, Result Expr
}

// Cast is CAST or ::, or with Try, TRY_CAST or ?::.
type Cast struct {
	Node
	Value Expr
	Type  types.Type
	Try   bool
}

// Subquery is a scalar subquery.
type Subquery struct {
	Node
	Query *Query
}

// Exists is EXISTS (Query).
type Exists struct {
	Node
	Query *Query
}

// Field is Value.Name, where Value is no plain [Name].
type Field struct {
	Node
	Value Expr
	Name  string
}

// Subscript is Value[Index].
type Subscript struct {
	Node
	Value, Index Expr
}

// JSONPath is Value:a.b[0]['c'][*].
type JSONPath struct {
	Node
	Value Expr
	Steps []PathStep
}

// PathStep is one step of a [JSONPath].
type PathStep struct {
	Kind  StepKind
	Name  string
	Index int
}

// StepKind is the form of a path's step.
type StepKind uint8

// The steps.
const (
	FieldStep    StepKind = iota // .name, bare or in backticks
	KeyStep                      // ['name']
	IndexStep                    // [0]
	WildcardStep                 // [*]
)

// Lambda is (x, y) -> Body.
type Lambda struct {
	Node
	Params []string
	Body   Expr
}

// Star is * or a.b.*, in a select list or among arguments, as in count(*).
type Star struct {
	Node
	Qualifier []string
	Except    []Name
	Replace   []Assignment // from |> SET: columns that keep their place and take a new value
}

// Alias is Value AS name. It stands in select lists, in struct(...) and in PIVOT.
type Alias struct {
	Node
	Value Expr
	Name  string
	Names []string // instead of Name, for a generator: AS (a, b)
}

// Default is the bare word DEFAULT as a whole item of VALUES, the whole right side of an
// assignment or a whole argument of CALL.
type Default struct {
	Node
}

func (*Name) expr()      {}
func (*Literal) expr()   {}
func (*Interval) expr()  {}
func (*Parameter) expr() {}
func (*Call) expr()      {}
func (*Logical) expr()   {}
func (*Between) expr()   {}
func (*In) expr()        {}
func (*Case) expr()      {}
func (*Cast) expr()      {}
func (*Subquery) expr()  {}
func (*Exists) expr()    {}
func (*Field) expr()     {}
func (*Subscript) expr() {}
func (*JSONPath) expr()  {}
func (*Lambda) expr()    {}
func (*Star) expr()      {}
func (*Alias) expr()     {}
func (*Default) expr()   {}
