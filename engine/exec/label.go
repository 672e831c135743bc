package exec

import (
	"slices"
	"sync"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/eval"
	"lakescript/engine/plan"
)

// labeller numbers the values of some columns, in one table for all workers.
type labeller struct {
	operator
	program *program
	node    *plan.Label
	mutex   sync.Mutex
	values  *grouping
}

func (p *program) newLabeller(node *plan.Label) operator {
	l := &labeller{operator: p.build(node.Input), program: p, node: node, values: newGrouping(node.Values)}
	if p.labellers == nil {
		p.labellers = map[*plan.Label]*labeller{}
	}
	p.labellers[node] = l
	return l
}

func (l *labeller) open() (extent, error) {
	size, err := l.operator.open()
	l.values.reset(size.rows)
	return size, err
}

func (l *labeller) newStream() stream {
	s := &labelStream{of: l, input: l.operator.newStream(), labels: vector.New(types.Int, 0)}
	s.out.Extend(s.input.batch())
	s.out.Define(l.node.Output).Set(s.labels)
	s.values = l.program.compiler.CompileList(l.node.Values, s.input.batch())
	return s
}

type labelStream struct {
	output
	of     *labeller
	input  stream
	values *eval.List
	labels *vector.Vector
}

func (s *labelStream) start() { s.input.start() }

func (s *labelStream) next() (int, error) {
	part, err := s.input.next()
	if part == finished || err != nil {
		return finished, err
	}
	values, err := s.values.Eval()
	if err != nil {
		return finished, err
	}
	rows := s.input.batch().Rows
	s.out.Begin(rows)
	s.labels.Reset(rows)
	for row := range rows {
		if !slices.ContainsFunc(values, func(v *vector.Vector) bool { v, at := v.Locate(row); return !v.IsNull(at) }) {
			s.labels.SetNull(row)
		}
	}
	s.of.mutex.Lock()
	defer s.of.mutex.Unlock()
	copy(vector.Values[int32](s.labels), s.of.values.add(values, rows))
	return part, nil
}

// labelReader adds to the rows of a batch the values that their labels stand for. All rows have been labelled.
type labelReader struct {
	output
	from         *eval.Batch
	labels       []labelledColumns
	rows, buffer []int32
}

type labelledColumns struct {
	of     *labeller
	label  *eval.Slot
	values []*vector.Vector
}

func (p *program) newLabelReader(node *plan.Unlabel, from *eval.Batch) *labelReader {
	r := &labelReader{from: from}
	r.out.Extend(from)
	for _, label := range node.Labels {
		columns := labelledColumns{p.labellers[label.Source], from.Find(label.Label.Column), vectorsFor(label.Source.Values)}
		setAll(r.out.DefineAll(label.Output), columns.values)
		r.labels = append(r.labels, columns)
	}
	return r
}

func (r *labelReader) read() {
	r.out.Begin(r.from.Rows)
	for _, columns := range r.labels {
		labels, rows := columns.label.LoadFlat(), vector.Sized(&r.rows, r.from.Rows)
		for i := range rows {
			if rows[i] = vector.At[int32](labels, i); labels.IsNull(i) {
				rows[i] = -1
			}
		}
		for k, values := range columns.values {
			values.GatherOrNull(columns.of.values.keys[k], rows, &r.buffer)
		}
	}
}

type unlabel struct {
	operator
	program *program
	node    *plan.Unlabel
}

func (u *unlabel) newStream() stream {
	input := u.operator.newStream()
	return &unlabelStream{u.program.newLabelReader(u.node, input.batch()), input}
}

type unlabelStream struct {
	*labelReader
	input stream
}

func (s *unlabelStream) start() { s.input.start() }

func (s *unlabelStream) next() (int, error) {
	part, err := s.input.next()
	if part != finished && err == nil {
		s.read()
	}
	return part, err
}
