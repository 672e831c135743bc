package aggregate

import (
	"math/bits"
	"strings"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
)

var flaggedValue = []string{"expr", "ignoreNulls?"}

var pickFunctions = []*fn.Function{
	{
		Name: "first", Aliases: []string{"first_value"}, Kind: fn.Aggregate, Params: flaggedValue, Resolve: resolveEnd(false, true),
		Doc:      "Returns the value of the first row, or with ignoreNulls or IGNORE NULLS the first that is not NULL.",
		Examples: []fn.Example{over("first(x), first(x) IGNORE NULLS", "(NULL), (6), (2)", "NULL | 6")},
	},
	{
		Name: "last", Aliases: []string{"last_value"}, Kind: fn.Aggregate, Params: flaggedValue, Resolve: resolveEnd(true, true),
		Doc:      "Returns the value of the last row, or with ignoreNulls or IGNORE NULLS the last that is not NULL.",
		Examples: []fn.Example{over("last(x), last(x, true)", "(6), (2), (NULL)", "NULL | 2")},
	},
	{
		Name: "any_value", Kind: fn.Aggregate, Params: flaggedValue, Resolve: resolveEnd(false, false),
		Doc:      "Returns the value of some row, or with ignoreNulls or IGNORE NULLS some value that is not NULL.",
		Examples: []fn.Example{over("any_value(x, true)", "(NULL), (6)", "6")},
	},
	{
		Name: "min_by", Kind: fn.Aggregate, Params: []string{"expr", "key"}, Resolve: resolveBy(false),
		Doc:      "Returns expr from a row that has the least key. Rows whose key is NULL are left out.",
		Examples: []fn.Example{over("min_by(x, length(x))", "('pear'), ('fig'), ('apple')", "fig")},
	},
	{
		Name: "max_by", Kind: fn.Aggregate, Params: []string{"expr", "key"}, Resolve: resolveBy(true),
		Doc:      "Returns expr from a row that has the greatest key. Rows whose key is NULL are left out.",
		Examples: []fn.Example{over("max_by(x, length(x))", "('pear'), ('fig'), ('apple')", "apple")},
	},
}

func resolveEnd(latest, ordered bool) func(*fn.Site) (fn.Overload, error) {
	return func(site *fn.Site) (o fn.Overload, err error) {
		t, flagged := site.Args[0].Type, false
		if len(site.Args) == 2 {
			flagged, err = constantFlag(site, 1)
		}
		rule := pickRule{skipsNulls: flagged || site.IgnoreNulls, latest: latest}
		o = overload(t, func() fn.Accumulator { return newPicks(rule, t) }, site.Types()...)
		o.Ordered = ordered
		return o, err
	}
}

func resolveBy(greatest bool) func(*fn.Site) (fn.Overload, error) {
	return func(site *fn.Site) (fn.Overload, error) {
		args, rule := site.Types(), pickRule{skipsNulls: true, compares: true, greatest: greatest, latest: true}
		return overload(args[0], func() fn.Accumulator { return newPicks(rule, args...) }, args...), needOrder(site, 1)
	}
}

// pickRule says which row of a group is kept. The key is the last argument, and the result the first.
type pickRule struct {
	skipsNulls bool // a row whose key is NULL is never picked
	compares   bool // the row with the least key wins; otherwise all rows tie
	greatest   bool // the greatest key wins instead
	latest     bool // of rows that tie, the last wins
}

// picks keeps a copy of one row for each group.
type picks struct {
	states[bool] // whether the group has a row
	pickRule
	kept      []*vector.Vector
	plainText bool
	replaced  int // rows overwritten since the copies were last compacted
}

func newPicks(rule pickRule, args ...types.Type) *picks {
	key := args[len(args)-1]
	p := &picks{pickRule: rule, plainText: key.Layout() == types.LayoutView && key.Collation == types.UTF8Binary}
	for _, t := range args {
		p.kept = append(p.kept, vector.New(t, 0))
	}
	return p
}

func (p *picks) Reset() {
	p.cells, p.replaced = p.cells[:0], 0
	for _, column := range p.kept {
		column.Reset(0)
	}
}

func (p *picks) Grow(groups int) {
	if groups > len(p.cells) {
		p.states.Grow(groups)
		for _, column := range p.kept {
			column.Resize(groups)
		}
	}
}

func (p *picks) Update(args []*vector.Vector, groups []int32, rows int) error {
	args = args[:len(p.kept)]
	if groups == nil && len(args) == 1 && p.compares && p.plainText && rows > 0 && !args[0].MayHaveNulls() {
		p.offer(0, args, extremeText(args[0], rows, p.greatest))
	} else {
		for row := range rows {
			p.offer(int(groupOf(groups, row)), args, row)
		}
	}
	p.compact()
	return nil
}

// extremeText returns a row that has the least or the greatest string.
func extremeText(v *vector.Vector, rows int, greatest bool) (at int) {
	best := v.Text(0)
	for row := range rows {
		if s := v.Text(row); s > best == greatest {
			at, best = row, s
		}
	}
	return at
}

func (p *picks) offer(group int, args []*vector.Vector, row int) {
	key := args[len(args)-1]
	if p.skipsNulls && key.IsNull(row) || p.cells[group] && !p.wins(key, row, group) {
		return
	}
	p.replaced += vector.BoolToInt(p.cells[group])
	p.cells[group] = true
	for i, column := range p.kept {
		column.Set(group, args[i], row)
	}
}

func (p *picks) wins(key *vector.Vector, row, group int) bool {
	sign := 0
	switch best := p.kept[len(p.kept)-1]; {
	case !p.compares:
	case p.plainText:
		sign = compareText(key, row, best, group)
	default:
		sign = vector.Compare(key, row, best, group)
	}
	if sign == 0 {
		return p.latest
	}
	return sign > 0 == p.greatest
}

// compareText decides by the four bytes in the views if it can.
func compareText(a *vector.Vector, i int, b *vector.Vector, j int) int {
	x, y := bits.ReverseBytes64(vector.At[vector.View](a, i).Head), bits.ReverseBytes64(vector.At[vector.View](b, j).Head)
	if sign := int(uint32(x)) - int(uint32(y)); sign != 0 {
		return sign
	}
	return strings.Compare(a.Text(i), b.Text(j))
}

// compact frees the strings and elements of overwritten rows, once they outnumber the kept ones.
func (p *picks) compact() {
	if p.replaced < 2*len(p.cells)+vector.BatchRows {
		return
	}
	p.replaced = 0
	for i, column := range p.kept {
		if column.Layout() >= types.LayoutView {
			p.kept[i] = vector.Clone(column, vector.First(column.Len()))
		}
	}
}

func (p *picks) Merge(other fn.Accumulator, from, into []int32) error {
	theirs := other.(*picks)
	for i, g := range from {
		if theirs.cells[g] {
			p.offer(int(into[i]), theirs.kept, int(g))
		}
	}
	p.compact()
	return nil
}

func (p *picks) Result(first int, out *vector.Vector) error {
	for i, seen := range p.cells[first : first+out.Len()] {
		if seen {
			out.Set(i, p.kept[0], first+i)
		} else {
			out.SetNull(i)
		}
	}
	return nil
}
