package exec

import (
	"sync"

	"lakescript/arrowtable/vector"
	"lakescript/engine/plan"
)

// sharedRows are the rows of a common table expression.
type sharedRows struct {
	query  *collection // nil for the rounds of a recursion, which sets chunks itself
	mutex  sync.Mutex
	known  bool
	chunks []vector.Chunk
}

func (p *program) share(name *plan.Shared, rows *sharedRows) *sharedRows {
	if p.shared == nil {
		p.shared = map[*plan.Shared]*sharedRows{}
	}
	p.shared[name] = rows
	return rows
}

func (s *sharedRows) get() (_ []vector.Chunk, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.known && s.query != nil {
		s.chunks, _, err = s.query.collect(-1)
		s.known = err == nil
	}
	return s.chunks, err
}

type with struct {
	rows *sharedRows
	operator
}

func (p *program) newWith(node *plan.With) operator {
	rows := p.share(node.Shared, &sharedRows{query: p.collectAll(node.Query)})
	return &with{rows, p.build(node.Body)}
}

func (p *program) collectAll(node plan.Node) *collection {
	return p.newCollection(p.build(node), plan.Refs(node.Columns()))
}

func (w *with) open() (extent, error) {
	w.rows.known = false
	return w.operator.open()
}

type sharedScan struct {
	stored
	source *sharedRows
}

func (p *program) newSharedScan(node *plan.SharedScan) operator {
	s := &sharedScan{}
	s.program, s.columns, s.ordinals = p, node.Output, node.Ordinals
	for owner := p; s.source == nil; owner = owner.parent {
		s.source = owner.shared[node.Shared]
	}
	return s
}

func (s *sharedScan) open() (extent, error) {
	chunks, err := s.source.get()
	if err != nil {
		return extent{}, err
	}
	return s.serve(chunks)
}
