package exec

import (
	"math/bits"
	"slices"

	"lakescript/arrowtable/hash"
	"lakescript/arrowtable/vector"
	"lakescript/engine/plan"
)

// keyFilter tells a scan under a join's streamed side which keys the hashed side has, so that rows
// without a match are never read.
type keyFilter struct {
	scan      *scan
	column    int
	position  int // of the key in the join
	selective bool

	keys   *vector.Vector
	test   valueTest
	tested bool

	found
	bitmap []uint64
}

// addKeyFilters attaches a filter to each scan that a column of a node comes from unchanged.
func (p *program) addKeyFilters(filters []*keyFilter, node plan.Node, column *plan.Column, position int) []*keyFilter {
	through := func(input plan.Node, value *plan.Expr) []*keyFilter {
		return p.addKeyFilters(filters, input, value.WidenedColumn(), position)
	}
	at := slices.Index(node.Columns(), column)
	if at < 0 {
		return filters
	}
	switch n := node.(type) {
	case *plan.Scan:
		if s := p.scans[n]; n.Ordinals[at] != plan.RowIDOrdinal {
			filter := &keyFilter{scan: s, column: at, position: position, selective: s.isSelective(at)}
			s.joins, filters = append(s.joins, filter), append(filters, filter)
		}
	case *plan.Filter:
		return through(n.Input, plan.Ref(column))
	case *plan.Project:
		return through(n.Input, n.Values[at])
	case *plan.Aggregate:
		if at < len(n.Keys) {
			return through(n.Input, n.Keys[at])
		}
	case *plan.Union:
		for _, branch := range n.Branches {
			filters = p.addKeyFilters(filters, branch, branch.Columns()[at], position)
		}
	case *plan.Join:
		// Dropping a row of an outer join's other side leaves a NULL key, which matches nothing either.
		filters = through(n.Left, plan.Ref(column))
		if n.Lateral || n.Kind == plan.SingleJoin {
			break
		}
		for _, key := range n.Keys {
			if key.Left.Column == column && (n.Kind == plan.InnerJoin || n.Kind == plan.SemiJoin) {
				filters = through(n.Right, key.Right)
			}
		}
		return through(n.Right, plan.Ref(column))
	}
	return filters
}

// update describes the keys of this run.
func (f *keyFilter) update(keys *vector.Vector, buffer *[]int64) {
	const smallTable, cachedBits = 4096, 1 << 24
	scanned := int(f.scan.node.Table.RowCount())
	f.keys = keys
	if f.tested = keys.Layout().IsInteger() && scanned >= smallTable && keys.Len() <= scanned; !f.tested {
		return
	}
	values := keys.Ints(buffer)
	low, high := hash.Bounds(values, keys)
	f.test = valueTest{column: f.column, low: low, high: high}
	switch span := uint64(high - low); {
	case low >= high:
	case span < uint64(max(min(cachedBits, scanned*16), len(values)*64)):
		f.bitmap = vector.Grown(f.bitmap[:0], int(span/64)+1)
		for i, x := range values {
			if !keys.IsNull(i) {
				f.bitmap[uint64(x-low)/64] |= 1 << (uint64(x-low) & 63)
			}
		}
		f.test = testOfMarks(f.column, f.bitmap, low)
	case len(values) <= scanned/8:
		f.bitmap = vector.Grown(f.bitmap[:0], 1<<bits.Len(uint(len(values)/4)))
		for _, x := range values {
			word, pattern := bloomBits(f.bitmap, x)
			*word |= pattern
		}
		f.test.members, f.test.hashed = f.bitmap, true
	}
}
