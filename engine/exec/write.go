package exec

import (
	"cmp"
	"slices"

	"lakescript/arrowtable"
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/plan"
)

// Counts are the rows that a write changed.
type Counts = arrowtable.Metrics

// Write is a compiled write, which can run any number of times.
type Write struct {
	prepared
	plan   *plan.Write
	shares *pageSharing // nil unless the write copies whole columns
	stage  *stage
}

// Write compiles a write.
func (x Executor) Write(node *plan.Write) (*Write, error) {
	w := &Write{prepared: x.prepare(node), plan: node}
	if x.Optimize {
		w.shares = newPageSharing(node)
	}
	return w, nil
}

// Run evaluates and checks every row, and only then changes the table.
func (w *Write) Run(txn *arrowtable.Txn) (counts Counts, err error) {
	if w.shares != nil && w.shares.worthIt() {
		groups, rows := w.shares.groups()
		counts = Counts{Inserted: rows, Deleted: w.truncate(txn)}
		txn.AppendGroups(w.plan.Table, groups)
		return counts, nil
	}
	s := w.stage
	if s == nil {
		s = w.executor.newProgram(nil).newStage(w.plan)
	}
	w.stage = nil // until the run has ended well
	s.program.begin()
	defer s.program.end()
	if err := s.evaluate(); err != nil {
		return counts, err
	}
	counts.Deleted = w.truncate(txn)
	if s.apply(txn, &counts); !s.program.large.Load() {
		w.stage = s
	}
	return counts, nil
}

func (w *Write) truncate(txn *arrowtable.Txn) (rows int64) {
	if w.plan.Truncate {
		rows = w.plan.Table.RowCount()
		txn.Truncate(w.plan.Table)
	}
	return rows
}

// stage holds the changes of a write until all are known.
type stage struct {
	feed[*stager]
	node     *plan.Write
	ordinals [][]int  // the fields that each branch assigns
	touched  []uint64 // a bit for each row that is updated or deleted, unless the plan promises they are distinct

	updates []arrowtable.UpdateChunk
	deletes []arrowtable.RowID
	inserts []*insertion
}

func (p *program) newStage(node *plan.Write) *stage {
	s := &stage{node: node}
	s.program, s.input, s.newSink = p, p.build(node.Input), s.newStager
	s.serial = plan.AnyExpr(node, func(e *plan.Expr) bool {
		return e.Any(func(part *plan.Expr) bool { return part.Op == plan.OpCall && part.Func.Ordered })
	})
	for _, branch := range node.Branches {
		var ordinals []int
		for _, assignment := range branch.Assignments {
			ordinals = append(ordinals, assignment.Ordinal)
		}
		s.ordinals = append(s.ordinals, ordinals)
	}
	return s
}

func (s *stage) checksRepeats() bool { return s.node.RowID != nil && !s.node.Unique }

func (s *stage) evaluate() error {
	if words := len(s.node.Table.Groups()) * arrowtable.GroupRows / 64; s.checksRepeats() && words > len(s.touched) {
		s.touched = vector.Alloc[uint64](words)
	}
	return s.run()
}

func (s *stage) apply(txn *arrowtable.Txn, counts *Counts) {
	table := s.node.Table
	s.deletes, s.inserts = s.deletes[:0], s.inserts[:0]
	for b, branch := range s.node.Branches {
		s.updates = s.updates[:0]
		for _, worker := range s.sinks {
			for _, chunk := range worker.branches[b].chunks {
				s.untouch(chunk.Rows)
				if branch.Action == plan.Delete {
					s.deletes = append(s.deletes, chunk.Rows...)
				} else {
					s.updates, counts.Updated = append(s.updates, chunk), counts.Updated+int64(len(chunk.Rows))
				}
			}
		}
		if len(s.updates) > 0 {
			txn.Update(table, s.ordinals[b], s.updates)
		}
	}
	if counts.Deleted += int64(len(s.deletes)); len(s.deletes) > 0 {
		txn.Delete(table, s.deletes)
	}
	for _, worker := range s.sinks {
		s.inserts = append(s.inserts, worker.inserts.finish()...)
	}
	if len(s.sinks) > 1 {
		slices.SortStableFunc(s.inserts, func(a, b *insertion) int { return cmp.Compare(a.part, b.part) })
	}
	for _, rows := range s.inserts {
		if counts.Inserted += int64(rows.count); rows.groups != nil {
			txn.AppendGroups(table, rows.groups)
		} else {
			txn.Append(table, vector.Chunk{Columns: rows.loose, Rows: rows.count})
		}
	}
}

// untouch readies the bitmap for the next run, at a cost that does not depend on the table's size.
func (s *stage) untouch(rows []arrowtable.RowID) {
	if s.checksRepeats() && !s.program.large.Load() {
		for _, id := range rows {
			s.touched[id/64] = 0
		}
	}
}

// insertion is the new rows that came from one part: encoded groups if they are many, else flat vectors.
type insertion struct {
	part, count int
	loose       []*vector.Vector
	groups      []*arrowtable.RowGroup
}

// inserter collects one worker's new rows by part, so that the table gets them in the query's order.
type inserter struct {
	fields     []types.Field
	builder    *arrowtable.Builder
	building   bool
	insertions []*insertion // those past its length are spares
}

// looseRows is the most rows that are not worth a row group of their own.
const looseRows = arrowtable.GroupRows / 4

func (n *inserter) add(part int, values []*vector.Vector, rows int) {
	if len(n.insertions) == 0 || n.last().part != part {
		n.startPart(part)
	}
	to := n.last()
	if !n.building && to.count+rows >= looseRows {
		if n.building = true; n.builder == nil {
			n.builder = arrowtable.NewBuilder(n.fields)
		}
		n.builder.Add(vector.Chunk{Columns: to.loose, Rows: to.count})
	}
	if to.count += rows; n.building {
		n.builder.Add(vector.Chunk{Columns: values, Rows: rows})
	} else {
		appendAll(to.loose, values, vector.First(rows))
	}
}

func (n *inserter) last() *insertion { return n.insertions[len(n.insertions)-1] }

func (n *inserter) startPart(part int) {
	at := len(n.finish())
	n.building = at > 0 && n.last().count >= looseRows // parts tend to be alike
	n.insertions = slices.Grow(n.insertions, 1)[:at+1]
	if n.insertions[at] == nil {
		n.insertions[at] = &insertion{}
		for _, field := range n.fields {
			n.last().loose = append(n.last().loose, vector.New(field.Type.Unbounded(), 0))
		}
	}
	next := n.last()
	resetAll(next.loose)
	next.part, next.count, next.groups = part, 0, nil
}

func (n *inserter) finish() []*insertion {
	if n.building {
		n.last().groups, n.building = n.builder.Finish(), false
	}
	return n.insertions
}

// pageSharing is an insert of whole columns of a table, and perhaps of constants, which copies no row.
type pageSharing struct {
	source    *arrowtable.Table
	ordinals  []int // for each field of the target; -1 where there is a constant
	constants []*vector.Vector
}

func newPageSharing(node *plan.Write) *pageSharing {
	if len(node.Branches) != 1 {
		return nil
	}
	branch := node.Branches[0]
	scan, ok := node.Input.(*plan.Scan)
	if !ok || branch.Action != plan.Insert || branch.Condition != nil || len(branch.Checks) > 0 {
		return nil
	}
	fields := len(branch.Assignments)
	s := &pageSharing{scan.Table, make([]int, fields), make([]*vector.Vector, fields)}
	for _, assignment := range branch.Assignments {
		if at := slices.Index(scan.Output, assignment.Value.Column); at >= 0 {
			s.ordinals[assignment.Ordinal] = scan.Ordinals[at]
		} else if assignment.Value.Value != nil {
			s.ordinals[assignment.Ordinal], s.constants[assignment.Ordinal] = -1, assignment.Value.Value
		} else {
			return nil
		}
	}
	return s
}

// worthIt is false for a small source, which would be copied anyway and whose pages sharing would freeze.
func (s *pageSharing) worthIt() bool { return s.source.RowCount() >= looseRows }

func (s *pageSharing) groups() ([]*arrowtable.RowGroup, int64) {
	groups := s.source.Share(s.ordinals)
	for ordinal, constant := range s.constants {
		for _, group := range groups {
			if constant != nil {
				group.Pages[ordinal] = arrowtable.ConstantPage(constant)
			}
		}
	}
	return groups, s.source.RowCount()
}
