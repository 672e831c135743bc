package exec

import (
	"lakescript/arrowtable"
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
	deletes [][]arrowtable.RowID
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
					s.deletes, counts.Deleted = append(s.deletes, chunk.Rows), counts.Deleted+int64(len(chunk.Rows))
				} else {
					s.updates, counts.Updated = append(s.updates, chunk), counts.Updated+int64(len(chunk.Rows))
				}
			}
		}
		if len(s.updates) > 0 {
			txn.Update(table, s.ordinals[b], s.updates)
		}
	}
	if len(s.deletes) > 0 {
		txn.Delete(table, s.deletes...)
	}
	for _, worker := range s.sinks {
		s.inserts = append(s.inserts, worker.inserts.finish()...)
	}
	if len(s.sinks) > 1 {
		s.inserts = inOrder(s.inserts, table.Schema().Fields)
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
