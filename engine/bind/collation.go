package bind

import (
	"slices"

	"lakescript/arrowtable/types"
	"lakescript/engine/sqlerr"
	"lakescript/engine/syntax"
)

// imposeCollation gives a call's strings the collation that one of its arguments names with COLLATE.
// Without this UTF8_LCASE would always win, since the type does not tell a chosen UTF8_BINARY from the default.
func (b *Binder) imposeCollation(c *syntax.Call, args []argument) {
	if len(c.Args) > len(args) || slices.ContainsFunc(c.Args, func(e syntax.Expr) bool { _, star := e.(*syntax.Star); return star }) {
		return
	}
	var chosen *types.Type
	for i, e := range c.Args {
		if inner, ok := e.(*syntax.Call); ok && slices.Equal(inner.Name.Parts, []string{"collate"}) && comparesStrings(c.Name.Parts) {
			if chosen != nil && chosen.Collation != args[i].value.Type.Collation {
				fail(sqlerr.CollationsConflict.New())
			}
			chosen = &args[i].value.Type
		}
	}
	for i, arg := range args {
		if chosen != nil && arg.value != nil && arg.value.Type.Kind == types.KindString && arg.value.Type.Collation > chosen.Collation {
			args[i].value = b.convert(arg.value, *chosen)
		}
	}
}

// comparesStrings is false for the functions whose arguments keep their separate types.
func comparesStrings(function []string) bool {
	return !slices.Contains([]string{"struct", "named_struct", "map", "hash", "xxhash64"}, function[len(function)-1])
}
