package exec

import (
	"math"
	"math/bits"
	"slices"

	"lakescript/arrowtable/vector"
	"lakescript/engine/plan"
)

// keyFilter tells a scan under a join's streamed side which keys the hashed side has, so that rows
// without a match are never read.
type keyFilter struct {
	storedColumn
	position int   // of the key among the join's hashed columns
	values   int64 // of the column, if an index would serve it

	keys   *vector.Vector
	test   valueTest
	tested bool

	found
	bitmap []uint64
}

// addKeyFilters attaches a filter to each scan that a key comes from.
func (p *program) addKeyFilters(filters []*keyFilter, node plan.Node, column *plan.Column, position int) []*keyFilter {
	for _, source := range p.sources(nil, node, column) {
		filter := &keyFilter{storedColumn: source, position: position, values: source.scan.indexedValues(source.column)}
		source.scan.joins, filters = append(source.scan.joins, filter), append(filters, filter)
	}
	return filters
}

// storedColumn is one of the columns that a scan reads.
type storedColumn struct {
	scan   *scan
	column int
}

// bounds enclose some integers. If there are none, or they are unknown, low exceeds high.
type bounds struct{ low, high int64 }

var noBounds = bounds{math.MaxInt64, math.MinInt64}

func (c storedColumn) bounds() bounds {
	b := noBounds
	for _, group := range c.scan.groups {
		page := c.scan.page(group, c.column)
		b = bounds{min(b.low, page.Min), max(b.high, page.Max)}
	}
	return b
}

// sources appends the stored columns whose values a column of a node has, such that leaving out their
// rows with some value only leaves out rows with that value or NULL.
func (p *program) sources(found []storedColumn, node plan.Node, column *plan.Column) []storedColumn {
	if join, ok := node.(*plan.Join); ok && column != nil { // listing its columns at each level would be quadratic
		return p.joinSources(found, join, column)
	}
	at := slices.Index(node.Columns(), column)
	if at < 0 {
		return found
	}
	switch n := node.(type) {
	case *plan.Scan:
		if n.Ordinals[at] != plan.RowIDOrdinal {
			return append(found, storedColumn{p.scans[n], at})
		}
	case *plan.Filter:
		if !n.Condition.IsVolatile() {
			return p.sources(found, n.Input, column)
		}
	case *plan.Project:
		if !slices.ContainsFunc(n.Values, (*plan.Expr).IsVolatile) {
			return p.sources(found, n.Input, n.Values[at].WidenedColumn())
		}
	case *plan.Aggregate:
		if at < len(n.Keys) {
			return p.sources(found, n.Input, n.Keys[at].WidenedColumn())
		}
	case *plan.Label:
		return p.sources(found, n.Input, column)
	case *plan.Unlabel:
		return p.sources(found, n.Input, column)
	case *plan.Union:
		for _, branch := range n.Branches {
			found = p.sources(found, branch, branch.Columns()[at])
		}
	}
	return found
}

func (p *program) joinSources(found []storedColumn, join *plan.Join, column *plan.Column) []storedColumn {
	if found = p.sources(found, join.Left, column); join.Lateral || join.Kind == plan.SingleJoin {
		return found
	}
	for _, key := range join.Keys {
		if key.Left.Column == column && (join.Kind == plan.InnerJoin || join.Kind == plan.SemiJoin) {
			found = p.sources(found, join.Right, key.Right.WidenedColumn())
		}
	}
	return p.sources(found, join.Right, column)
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
	low, high := keys.Bounds(0)
	f.test = valueTest{column: f.column, low: low, high: high}
	switch span := uint64(high - low); {
	case low >= high:
	case span < uint64(max(min(cachedBits, scanned*16), min(len(values)*64, 1<<30))):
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
