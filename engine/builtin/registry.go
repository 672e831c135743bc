// Package builtin is the one table of built-in functions and operators. Each family is a subpackage.
package builtin

import (
	"sync"

	"lakescript/engine/builtin/aggregate"
	"lakescript/engine/builtin/collection"
	"lakescript/engine/builtin/forms"
	"lakescript/engine/builtin/misc"
	"lakescript/engine/builtin/numeric"
	"lakescript/engine/builtin/operator"
	"lakescript/engine/builtin/ranking"
	"lakescript/engine/builtin/semi"
	"lakescript/engine/builtin/temporal"
	"lakescript/engine/builtin/text"
	"lakescript/engine/fn"
)

// Family is a group of functions, and a section of the reference.
type Family struct {
	Title     string
	Functions []*fn.Function
}

// Families lists every built-in function.
var Families = []Family{
	// Operators and numbers.
	{"Operators", operator.Functions},
	{"Numbers", numeric.Functions},
	{"Conversion", numeric.Conversions},

	// Dates and times.
	{"Dates, times and intervals", temporal.Functions},

	// Text.
	{"Strings", text.Functions},
	{"Patterns", text.Patterns},
	{"Encodings and URLs", text.Encodings},
	{"XML", text.XML},
	{"Hashes and encryption", misc.Digests},
	{"Miscellaneous", misc.Functions},

	// Nested and semi-structured values.
	{"Arrays, maps and structs", collection.Functions},
	{"JSON", semi.JSON},
	{"CSV", semi.CSV},
	{"XML", semi.XML},
	{"VARIANT", semi.Variants},

	// Aggregates and windows.
	{"Aggregates", aggregate.Functions},
	{"Window functions", ranking.Functions},

	// Forms that the binder knows.
	{"Conditionals and grouping", forms.Functions},
}

var byName = sync.OnceValue(func() map[string]*fn.Function {
	functions := make(map[string]*fn.Function, 1024)
	for _, family := range Families {
		for _, function := range family.Functions {
			functions[function.Name] = function
			for _, alias := range function.Aliases {
				functions[alias] = function
			}
		}
	}
	return functions
})

// Lookup finds a function by its lower-case name or alias, or returns nil.
func Lookup(name string) *fn.Function { return byName()[name] }
