package exec

import (
	"slices"

	"lakescript/arrowtable/hash"
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/eval"
	"lakescript/engine/plan"
)

// labeller collects its input, and numbers the values of some columns.
type labeller struct {
	stored
	layout
	input   *collection
	valueAt []int
	index   hash.Index
	values  []*vector.Vector
	labels  *vector.Vector
	firsts  []int32 // a row of the values for each label
}

func (p *program) newLabeller(node *plan.Label) operator {
	l := &labeller{labels: vector.New(types.Int, 0), values: make([]*vector.Vector, len(node.Values))}
	l.index = hash.Index{NullsEqual: slices.Repeat([]bool{true}, len(node.Values)), Workers: p.Workers, Check: p.Env.Check}
	l.program, l.columns, l.exprs = p, node.Columns(), plan.Refs(node.Input.Columns())
	for _, value := range node.Values {
		l.valueAt = append(l.valueAt, l.place(value))
	}
	if l.input = p.newCollection(p.build(node.Input), l.exprs); p.labellers == nil {
		p.labellers = map[*plan.Label]*labeller{}
	}
	p.labellers[node] = l
	return l
}

func (l *labeller) open() (extent, error) {
	all, err := l.input.collectWhole()
	if err != nil {
		return extent{}, err
	}
	for k, at := range l.valueAt {
		l.values[k] = all.Columns[at]
	}
	if err := l.index.Build(l.values, all.Rows, 0); err != nil {
		return extent{}, err
	}
	l.number(l.index.Peers)
	return l.serve([]vector.Chunk{{Columns: append(slices.Clip(all.Columns[:len(l.columns)-1]), l.labels), Rows: all.Rows}})
}

func (l *labeller) number(peers []int32) {
	l.labels.Reset(len(peers))
	labels, nulls := vector.Values[int32](l.labels), int32(-1)
	l.firsts = l.firsts[:0]
	for row, peer := range peers {
		if int(peer) == row {
			labels[row], l.firsts = int32(len(l.firsts)), append(l.firsts, peer)
			if !slices.ContainsFunc(l.values, func(v *vector.Vector) bool { return !v.IsNull(row) }) {
				nulls = peer
			}
		}
	}
	for row, peer := range peers {
		if labels[row] = labels[peer]; peer == nulls {
			l.labels.SetNull(row)
		}
	}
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
			if rows[i] = -1; !labels.IsNull(i) {
				rows[i] = columns.of.firsts[vector.At[int32](labels, i)]
			}
		}
		for k, values := range columns.values {
			values.GatherOrNull(columns.of.values[k], rows, &r.buffer)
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
