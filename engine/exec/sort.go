package exec

import (
	"lakescript/arrowtable/order"
	"lakescript/arrowtable/vector"
	"lakescript/engine/plan"
)

// layout lists what an operator keeps of each row: its input's columns, then further values, each once.
type layout struct {
	exprs  []*plan.Expr
	keys   []placedKey
	placed plan.List // an index of exprs
}

// placedKey is a sort key with its position in a layout.
type placedKey struct {
	plan.SortKey
	at int
}

func (l *layout) place(e *plan.Expr) int {
	l.placed.Exprs = l.exprs
	if at := l.placed.Index(e); at >= 0 && !e.IsVolatile() {
		return at
	}
	l.exprs = append(l.exprs, e)
	return len(l.exprs) - 1
}

func (l *layout) addKeys(keys ...plan.SortKey) {
	for _, key := range keys {
		l.keys = append(l.keys, placedKey{key, l.place(key.Value)})
	}
}

// keysIn returns the sort keys of rows in this layout, in the buffer.
func (l *layout) keysIn(columns []*vector.Vector, buffer *[]order.Key) []order.Key {
	keys := vector.Sized(buffer, len(l.keys))
	for k, key := range l.keys {
		keys[k] = order.Key{Column: columns[key.at], Descending: key.Descending, NullsFirst: key.NullsFirst}
	}
	return keys
}

// keysIn adds, if there is one, the column of parts, which puts ties in their input's order.
func (s *sorting) keysIn(columns []*vector.Vector, buffer *[]order.Key) []order.Key {
	if s.layout.keysIn(columns, buffer); len(columns) > len(s.exprs) {
		*buffer = append(*buffer, order.Key{Column: columns[len(s.exprs)]})
	}
	return *buffer
}

func (p *program) newSorter(workers int) *order.Sorter {
	return &order.Sorter{Workers: workers, Check: p.Env.Check}
}

// sorting collects its input, or only the rows that may be among the first few, and streams it in order.
type sorting struct {
	stored
	layout
	collect func() (vector.Chunk, error)
	limit   int
	sorter  *order.Sorter
	buffer  []order.Key
}

// newSort takes the number of leading rows that are wanted, or a negative one for all.
func (p *program) newSort(node *plan.Sort, limit int) operator {
	s := &sorting{limit: limit, sorter: p.newSorter(p.Workers)}
	s.program, s.columns = p, node.Columns()
	s.exprs = plan.Refs(s.columns)
	s.addKeys(node.Keys...)
	if input := p.build(node.Input); limit > 0 && limit < maxLeaders {
		s.collect = s.collectLeaders(input)
		p.announceLeadingKey(node.Input, node.Keys[0])
	} else {
		s.collect = p.newCollection(input, s.exprs).collectWhole
	}
	return s
}

func (s *sorting) open() (extent, error) {
	all, err := s.collect()
	if err != nil {
		return extent{}, err
	}
	rows, err := s.sorter.Sort(s.keysIn(all.Columns, &s.buffer), all.Rows)
	if err != nil {
		return extent{}, err
	}
	if s.limit >= 0 {
		rows = rows[:min(s.limit, len(rows))]
	}
	s.clear()
	s.add(all.Columns, vector.Pick(rows))
	return s.ready()
}
