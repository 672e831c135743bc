// Package syntax turns Databricks SQL text into trees. It knows no names, types of expressions or
// values: those belong to the binder.
//
// The parser removes sugar, so that later phases see few node types: operators are a [Call],
// `TABLE t` and pipe operators are a [Select], ROLLUP and CUBE are expanded into grouping sets.
// Trees are immutable once parsed, and their strings point into the source text. Names keep the
// case in which they were written. An absent clause is the zero value of its field.
//
// Valid SQL that Lakescript lacks is no syntax error: the statement that holds it becomes an
// [Unsupported] node, which fails only if it runs.
package syntax

import (
	"strings"

	"lakescript/engine/sqlerr"
)

// Node is the part that all nodes share.
type Node struct {
	At sqlerr.Span
}

// Span returns the text that the node was parsed from.
func (n Node) Span() sqlerr.Span { return n.At }

// Spanned is any node.
type Spanned interface{ Span() sqlerr.Span }

// Statement is a query, a write, a definition, a command or a piece of control flow.
type Statement interface {
	Span() sqlerr.Span
	setSpan(sqlerr.Span)
	statement()
}

// Name is a dotted name or IDENTIFIER(expr). At most one of Parts and Dynamic is set.
// The parser itself resolves IDENTIFIER of a string literal into Parts.
//
// As an [Expr], a *Name is a column, a field of one, or a variable.
type Name struct {
	Node
	Parts   []string // without backticks
	Dynamic Expr     // a constant string, whose value [ParseName] splits into parts
}

// IsZero reports whether the name was left out.
func (n Name) IsZero() bool { return n.Parts == nil && n.Dynamic == nil }

// String returns the parts joined by dots, or the source text of a dynamic name.
func (n Name) String() string {
	if n.Dynamic != nil {
		return n.At.Text()
	}
	return strings.Join(n.Parts, ".")
}

// Ident is a name of one part that cannot be computed.
type Ident struct {
	Node
	Name string
}

// Property is one entry of TBLPROPERTIES, OPTIONS, TAGS and similar lists.
type Property struct {
	Node
	Key   string
	Value string // the text of a string, a number or a boolean; empty where only keys are listed
	Expr  Expr   // set instead of Value when the value is no literal, as in OPTIONS (path = :p)
}

// Unsupported is a valid statement that we cannot run. Running it raises sqlerr.Unsupported.
type Unsupported struct {
	Node    // the clause that we lack, or the whole statement
	Feature string
	Whole   sqlerr.Span // the statement
}

func (*Unsupported) statement() {}
