// Package aggregate declares the aggregate functions.
//
// Functions share a few families of states: counts, totals, extremes, picked rows, moments and
// gathered rows. Each keeps its groups in arrays without pointers. Merge takes its pairs one after
// the other, which lets a window compute all its running values in one call.
package aggregate

import (
	"slices"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

// Functions lists the aggregate functions.
var Functions = slices.Concat(countFunctions, totalFunctions, extremeFunctions, pickFunctions, bitFunctions, collectFunctions,
	percentileFunctions, momentFunctions, regressionFunctions, approximateFunctions)

var oneValue = []string{"expr"}

// over spells an example: the call over a column x that holds the values.
func over(call, values, want string) fn.Example {
	return fn.Example{SQL: call + " FROM VALUES " + values + " AS t(x)", Want: want}
}

// overload declares an aggregate's signature and state.
func overload(result types.Type, newState func() fn.Accumulator, args ...types.Type) fn.Overload {
	return fn.Overload{Args: args, Result: result, NewAccumulator: func(*fn.Env) fn.Accumulator { return newState() }}
}

// needOrder fails unless the values of argument i can be compared.
func needOrder(site *fn.Site, i int) error {
	if t := site.Args[i].Type; !t.IsOrderable() {
		return sqlerr.InvalidOrderingType.New(site.Name, t.SQL())
	}
	return nil
}

// states holds a state for each group. The zero state is that of no rows.
type states[S any] struct{ cells []S }

// Reset implements [fn.Accumulator].
func (s *states[S]) Reset() { s.cells = s.cells[:0] }

// Grow implements [fn.Accumulator].
func (s *states[S]) Grow(groups int) {
	if groups > len(s.cells) {
		s.cells = vector.Grown(s.cells, groups)
	}
}

// groupOf returns the group of a row of an update.
func groupOf(groups []int32, row int) int32 {
	if groups == nil {
		return 0
	}
	return groups[row]
}

// sieve drops the rows that have a NULL and spreads constants, so that loops need handle neither.
type sieve struct {
	args   []*vector.Vector
	valid  vector.Marks
	groups []int32
}

// sift returns an update whose arguments are flat and have no NULLs. It is good until the next call.
func (s *sieve) sift(args []*vector.Vector, groups []int32, rows int) ([]*vector.Vector, []int32, int) {
	if !slices.ContainsFunc(args, func(arg *vector.Vector) bool { return arg.Len() < rows || arg.MayHaveNulls() }) {
		return args, groups, rows
	}
	kept, groups := s.complete(args, groups, rows)
	for i, arg := range args {
		if i == len(s.args) {
			s.args = append(s.args, vector.New(arg.Type, 0))
		}
		s.args[i].Gather(arg, kept)
	}
	return s.args, groups, kept.Len
}

// complete returns the rows in which no argument is NULL, and their groups.
func (s *sieve) complete(args []*vector.Vector, groups []int32, rows int) (vector.Selection, []int32) {
	s.valid.All(rows)
	for _, arg := range args {
		if !arg.IsConstant() {
			s.valid.Keep(arg.Validity())
		} else if arg.IsNull(0) {
			clear(s.valid.Bits)
		}
	}
	kept := s.valid.Selection(0)
	if groups != nil {
		groups = vector.Pick(groups).Compose(kept, &s.groups).Picked
	}
	return kept, groups
}
