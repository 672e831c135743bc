package aggregate

import (
	"math/bits"
	"strings"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
)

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
	for row := range rows {
		p.offer(int(groupOf(groups, row)), args, row)
	}
	p.compact()
	return nil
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
