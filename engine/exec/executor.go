package exec

import (
	"lakescript/arrowtable"
	"lakescript/arrowtable/parallel"
	"lakescript/arrowtable/vector"
	"lakescript/engine/eval"
	"lakescript/engine/fn"
	"lakescript/engine/optimize"
	"lakescript/engine/plan"
)

// Options change how plans run, and never what they give.
type Options struct {
	Workers   int // 0 for all cores
	BatchRows int // 0 for [vector.BatchRows]
	Optimize  bool
	Indexes   bool
}

// Executor compiles plans. It takes them over: a plan is compiled once.
type Executor struct {
	Env *fn.Env
	Options
}

// settled returns a copy in which no option is left to a default.
func (x Executor) settled() *Executor {
	if x.Workers <= 0 {
		x.Workers = parallel.Workers()
	}
	if x.BatchRows <= 0 {
		x.BatchRows = vector.BatchRows
	}
	return &x
}

// prepared is an optimised plan with the table sizes that it was made for.
type prepared struct {
	executor *Executor
	node     plan.Node
	sizes    []tableSize
}

type tableSize struct {
	table *arrowtable.Table
	rows  int64
}

func (x Executor) prepare(node plan.Node) prepared {
	if plan.SettleMembership(node); x.Optimize {
		node = optimize.Node(x.Env, node)
	}
	p := prepared{executor: x.settled(), node: node}
	plan.Walk(node, func(n plan.Node) {
		if scan, ok := n.(*plan.Scan); ok {
			p.sizes = append(p.sizes, tableSize{scan.Table, scan.Table.RowCount()})
		}
	})
	return p
}

// Stale reports whether a table has grown or shrunk so much that the plan should be made again.
func (p *prepared) Stale() bool {
	const factor, slack = 4, 1000
	for _, size := range p.sizes {
		if now := size.table.RowCount(); max(now, size.rows) > factor*min(now, size.rows)+slack {
			return true
		}
	}
	return false
}

// Query is a compiled query, which can run any number of times.
type Query struct {
	prepared
	rows *collection
}

// Query compiles a query.
func (x Executor) Query(node plan.Node) (*Query, error) {
	return &Query{prepared: x.prepare(node)}, nil
}

// Collect runs the query. It returns its first maxRows rows, or all if maxRows is negative, in flat
// vectors that belong to the caller, and the number of rows in all.
func (q *Query) Collect(maxRows int) ([]vector.Chunk, int64, error) {
	chunks, total, err := q.Peek(maxRows)
	if q.rows != nil {
		q.rows.forget()
	}
	return chunks, total, err
}

// Peek is [Query.Collect] for rows that are needed only until the next run.
func (q *Query) Peek(maxRows int) ([]vector.Chunk, int64, error) {
	if q.rows == nil {
		q.rows = q.executor.newProgram(nil).collectAll(q.node)
	}
	rows := q.rows
	q.rows = nil // until the run has ended well, which a panic would prevent
	rows.program.begin()
	defer rows.program.end()
	chunks, total, err := rows.collect(maxRows)
	if !rows.program.large.Load() {
		q.rows = rows
	}
	return chunks, int64(total), err
}

// Scalar compiles an expression that has no row.
func (x Executor) Scalar(e *plan.Expr) (*eval.Scalar, error) {
	if e = e.Settled(); x.Optimize {
		e = optimize.Expr(x.Env, e)
	}
	p := x.settled().newProgram(nil)
	scalar := p.compiler.CompileScalar(e)
	if e.HasSubquery() {
		scalar.Before(func() error {
			p.begin()
			return nil
		})
	}
	return scalar, nil
}
