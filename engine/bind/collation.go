package bind

import (
	"slices"

	"lakescript/arrowtable/types"
	"lakescript/engine/plan"
	"lakescript/engine/sqlerr"
)

// strength says how firmly a string keeps its collation when it meets a string that has another.
type strength uint8

const (
	ofLiteral strength = iota
	ofColumn
	ofCollate
)

// separateStrings are the functions whose arguments need no common collation.
var separateStrings = []string{"struct", "named_struct", "map", "hash", "xxhash64", "collate"}

// collatingFunctions cannot work on equally firm strings, such as two columns, that have different collations.
var collatingFunctions = []string{
	"IN", "contains", "startswith", "endswith", "find_in_set", "instr", "locate", "replace", "translate", "substring_index",
	"trim", "ltrim", "rtrim", "btrim", "split",
}

func isString(t types.Type) bool { return t.Kind == types.KindString }

// strengthOf is that of the firmest string from which a value is made.
func (b *Binder) strengthOf(e *plan.Expr) (firmest strength) {
	switch {
	case !e.Type.Contains(isString) || b.Blanks.has(e):
		return ofLiteral
	case e.IsCall("collate") || slices.Contains(b.collatedLiterals, e):
		return ofCollate
	case e.Op == plan.OpColumn || e.Op == plan.OpVariable || e.Op == plan.OpScalarQuery:
		return ofColumn
	}
	for _, arg := range e.Args {
		firmest = max(firmest, b.strengthOf(arg))
	}
	return firmest
}

// keepCollate lets a folded constant remember that its collation was written.
func (b *Binder) keepCollate(literal, written *plan.Expr) *plan.Expr {
	if b.strengthOf(written) == ofCollate {
		b.collatedLiterals = append(b.collatedLiterals, literal)
	}
	return literal
}

// imposeCollation gives the strings among a function's operands the collation of the firmest.
func (b *Binder) imposeCollation(function string, operands []*plan.Expr) {
	isText := func(e *plan.Expr) bool { return e.Op != plan.OpLambda && isString(e.Type) }
	if slices.Contains(separateStrings, function) || !slices.ContainsFunc(operands, func(e *plan.Expr) bool { return isText(e) && e.Type.Collation != 0 }) {
		return
	}
	texts := slices.DeleteFunc(slices.Clone(operands), func(e *plan.Expr) bool { return !isText(e) })
	firmest := slices.Max(mapped(texts, b.strengthOf))
	texts = slices.DeleteFunc(texts, func(e *plan.Expr) bool { return b.strengthOf(e) < firmest })
	chosen := texts[0].Type
	switch {
	case !slices.ContainsFunc(texts, func(e *plan.Expr) bool { return e.Type.Collation != chosen.Collation }):
		for i, operand := range operands {
			if isText(operand) {
				operands[i] = b.convert(operand, chosen)
			}
		}
	case firmest == ofCollate:
		fail(sqlerr.CollationsConflict.New())
	case isComparison(function) || slices.Contains(collatingFunctions, function):
		fail(sqlerr.CollationUnknown.New(function))
	}
}
