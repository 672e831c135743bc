package exec

import (
	"sync"

	"lakescript/arrowtable/hash"
	"lakescript/arrowtable/vector"
	"lakescript/engine/plan"
)

// join hashes its right input and streams the left one past it, keeping the left's order. Without keys,
// every right row is a candidate for every left row.
type join struct {
	program *program
	node    *plan.Join
	left    operator
	right   *collection // the right input's columns, then those keys that are not among them
	keyAt   []int
	filters []*keyFilter
	band    *band // may be nil

	built vector.Chunk // has one more row, of NULLs, if unmatched left rows are kept
	keys  []*vector.Vector
	index *hash.Index // nil without keys
	ints  []int64
	// Where the index finds row k, the rows with that key are rows[starts[k]:starts[k+1]]. If unique, just row k is.
	starts, rows []int32
	unique       bool

	leftParts int
	mutex     sync.Mutex
	probing   int    // streams that have not run out of left rows
	matched   []bool // for each right row, what the finished streams saw
}

func (p *program) newJoin(node *plan.Join) operator {
	if node.Lateral {
		return &lateral{p, node, p.build(node.Left)}
	}
	j := &join{program: p, node: node, left: p.build(node.Left)}
	right, kept := p.build(node.Right), layout{exprs: plan.Refs(node.Right.Columns())}
	for _, key := range node.Keys {
		if p.Optimize && !j.keepsUnmatchedLeft() && !key.NullsEqual {
			j.filters = p.addKeyFilters(j.filters, node.Left, key.Left.WidenedColumn(), kept.place(key.Right))
		}
	}
	var nullsEqual []bool
	for _, key := range node.Keys {
		j.keyAt, nullsEqual = append(j.keyAt, kept.place(key.Right)), append(nullsEqual, key.NullsEqual)
	}
	j.right, j.keys = p.newCollection(right, kept.exprs), make([]*vector.Vector, len(node.Keys))
	if len(node.Keys) > 0 {
		j.index = &hash.Index{NullsEqual: nullsEqual, Workers: p.Workers, Check: p.Env.Check}
	} else if p.Optimize {
		j.band = p.newBand(node)
	}
	return j
}

func (j *join) padsRight() bool {
	return j.node.Kind == plan.LeftJoin || j.node.Kind == plan.FullJoin || j.node.Kind == plan.SingleJoin
}

func (j *join) keepsUnmatchedLeft() bool {
	return j.padsRight() || j.node.Kind == plan.AntiJoin || j.node.Kind == plan.MarkJoin
}

// givesLeftRows reports whether the output is left rows alone, each at most once.
func (j *join) givesLeftRows() bool {
	return j.node.Kind == plan.SemiJoin || j.node.Kind == plan.AntiJoin || j.node.Kind == plan.MarkJoin
}

func (j *join) givesRightRows() bool {
	return j.node.Kind == plan.RightSemiJoin || j.node.Kind == plan.RightAntiJoin
}

// tracksRight reports whether a last part has right rows, chosen by whether they found a match.
func (j *join) tracksRight() bool {
	return j.node.Kind == plan.RightJoin || j.node.Kind == plan.FullJoin || j.givesRightRows()
}

func (j *join) open() (size extent, err error) {
	if j.built, err = j.right.collectWhole(); err != nil {
		return size, err
	}
	for i, at := range j.keyAt {
		j.keys[i] = j.built.Columns[at]
	}
	if j.probing, j.leftParts = 0, finished; j.built.Rows == 0 && !j.keepsUnmatchedLeft() {
		return size, nil
	}
	filtered := false
	for _, filter := range j.filters {
		filter.update(j.built.Columns[filter.position], &j.ints)
		filtered = filtered || filter.tested
	}
	if size, err = j.left.open(); err != nil {
		return size, err
	}
	lookups := size.rows
	if filtered { // only rows that match will arrive
		lookups = min(lookups, j.built.Rows*8)
	}
	if err = j.hashRight(lookups); err != nil {
		return size, err
	}
	if j.padsRight() {
		for _, column := range j.built.Columns {
			column.AppendNulls(1)
		}
	}
	if j.leftParts = size.parts; j.tracksRight() {
		j.matched = vector.Grown(j.matched[:0], j.built.Rows)
		size.parts++
	}
	if j.index == nil { // the work is the product of the sides, and is worth sharing sooner
		size.rows = min(size.rows, largeRun) * max(1, j.built.Rows)
	}
	return size, nil
}

func (j *join) hashRight(lookups int) error {
	rows := j.built.Rows
	if j.index == nil {
		if j.rows = vector.First(rows).List(&j.rows); j.band != nil {
			j.rows = j.band.sort(j.built, j.rows)
		}
		j.unique, j.starts = rows == 1, append(j.starts[:0], 0, int32(len(j.rows)))
		return nil
	}
	if err := j.index.Build(j.keys, rows, lookups); err != nil {
		return err
	}
	if j.unique = j.index.Unique(); !j.unique && (!j.givesLeftRows() || j.node.Condition != nil) {
		j.listRowsByKey(j.index.Peers)
	}
	return nil
}

// listRowsByKey is a counting sort.
func (j *join) listRowsByKey(numbers []int32) {
	j.starts = vector.Grown(j.starts[:0], len(numbers)+2)
	ends := j.starts
	for _, number := range numbers {
		if number >= 0 {
			ends[number+2]++
		}
	}
	for k := 2; k < len(ends); k++ {
		ends[k] += ends[k-1]
	}
	rows := vector.Sized(&j.rows, len(numbers))
	for row, number := range numbers {
		if number >= 0 {
			rows[ends[number+1]] = int32(row)
			ends[number+1]++
		}
	}
}

// finishProbing adds a stream's matches, and reports whether it was the last stream.
func (j *join) finishProbing(matched []bool) bool {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	for row, seen := range matched {
		j.matched[row] = j.matched[row] || seen
	}
	j.probing--
	return j.probing == 0
}
