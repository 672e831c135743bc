package exec

import (
	"lakescript/arrowtable/vector"
	"lakescript/engine/eval"
	"lakescript/engine/plan"
)

type filter struct {
	program *program
	node    *plan.Filter
	operator
}

func (p *program) newFilter(node *plan.Filter) operator {
	if p.Optimize {
		switch input := node.Input.(type) {
		case *plan.Scan:
			return p.newScan(input, node.Condition)
		case *plan.Read:
			return &filter{p, node, p.profile.watch(input, p.newRead(input, node.Condition))}
		case *plan.Window:
			return &filter{p, node, p.profile.watch(input, p.newWindow(input, node.Condition))}
		}
	}
	return &filter{p, node, p.build(node.Input)}
}

func (f *filter) newStream() stream {
	input := f.operator.newStream()
	return &filterStream{input, f.program.compiler.CompileFilter(f.node.Condition, input.batch()), eval.NewSubset(input.batch())}
}

type filterStream struct {
	stream
	condition *eval.Filter
	out       *eval.Subset
}

func (s *filterStream) batch() *eval.Batch { return &s.out.Batch }

func (s *filterStream) next() (int, error) {
	for {
		part, err := s.stream.next()
		if part == finished || err != nil {
			return finished, err
		}
		if rows, err := s.condition.Select(); rows.Len > 0 || err != nil {
			s.out.Choose(rows)
			return part, err
		}
	}
}

type project struct {
	program *program
	node    *plan.Project
	operator
}

func (p *project) newStream() stream {
	input := p.operator.newStream()
	s := &projectStream{input: input}
	var computed []*plan.Expr
	for i, column := range p.node.Output {
		value := p.node.Values[i]
		if value.Op == plan.OpColumn && s.out.Rename(input.batch(), value.Column, column) {
			continue
		}
		computed, s.slots = append(computed, value), append(s.slots, s.out.Define(column))
	}
	s.values = p.program.compiler.CompileList(computed, input.batch())
	return s
}

type projectStream struct {
	output
	input  stream
	values *eval.List
	slots  []*eval.Slot
}

func (s *projectStream) start() { s.input.start() }

func (s *projectStream) next() (int, error) {
	part, err := s.input.next()
	if part == finished || err != nil {
		return finished, err
	}
	s.out.Begin(s.input.batch().Rows)
	return part, s.values.EvalInto(s.slots)
}

// limit is one part, so one worker counts its rows.
type limit struct {
	node   *plan.Limit
	input  operator
	claims claims
}

func (p *program) newLimit(node *plan.Limit) operator {
	if wanted := int(node.Count + node.Offset); p.Optimize && node.Count >= 0 {
		switch input := node.Input.(type) {
		case *plan.Sort:
			return &limit{node: node, input: p.profile.watch(input, p.newSort(input, wanted))}
		case *plan.Aggregate:
			return &limit{node: node, input: p.profile.watch(input, p.newAggregate(input, wanted))}
		}
	}
	return &limit{node: node, input: p.build(node.Input)}
}

func (l *limit) open() (extent, error) {
	if l.node.Count == 0 {
		l.claims.reset(0)
		return extent{}, nil
	}
	l.claims.reset(1)
	size, err := l.input.open()
	if l.node.Count > 0 {
		size.rows = min(size.rows, int(l.node.Count))
	}
	return extent{1, size.rows}, err
}

func (l *limit) newStream() stream {
	input := l.input.newStream()
	return &limitStream{limit: l, input: input, out: eval.NewSubset(input.batch())}
}

type limitStream struct {
	limit      *limit
	input      stream
	out        *eval.Subset
	claimed    bool
	skip, left int64
}

func (s *limitStream) batch() *eval.Batch { return &s.out.Batch }

func (s *limitStream) start() {
	s.claimed, s.skip, s.left = false, s.limit.node.Offset, s.limit.node.Count
}

func (s *limitStream) next() (int, error) {
	if !s.claimed {
		if s.limit.claims.claim() == finished {
			return finished, nil
		}
		s.claimed = true
		s.input.start()
	}
	for s.left != 0 {
		if part, err := s.input.next(); part == finished || err != nil {
			return finished, err
		}
		rows := int64(s.input.batch().Rows)
		skipped := min(s.skip, rows)
		s.skip, rows = s.skip-skipped, rows-skipped
		if s.left > 0 {
			rows = min(rows, s.left)
			s.left -= rows
		}
		if rows > 0 {
			s.out.Choose(vector.Span(int(skipped), int(rows)))
			return 0, nil
		}
	}
	return finished, nil
}

type union struct {
	program    *program
	node       *plan.Union
	branches   []operator
	firstParts []int
}

func (p *program) newUnion(node *plan.Union) operator {
	u := &union{program: p, node: node, firstParts: make([]int, len(node.Branches))}
	for _, branch := range node.Branches {
		u.branches = append(u.branches, p.build(branch))
	}
	return u
}

func (u *union) open() (all extent, err error) {
	for i, branch := range u.branches {
		size, err := branch.open()
		if err != nil {
			return all, err
		}
		u.firstParts[i], all = all.parts, extent{all.parts + size.parts, all.rows + size.rows}
	}
	return all, nil
}

func (u *union) newStream() stream {
	s := &unionStream{union: u}
	s.slots = s.out.DefineAll(u.node.Output)
	for i, branch := range u.branches {
		input := branch.newStream()
		s.inputs = append(s.inputs, input)
		s.columns = append(s.columns, u.program.compiler.CompileList(plan.Refs(u.node.Branches[i].Columns()), input.batch()))
	}
	return s
}

type unionStream struct {
	output
	union   *union
	inputs  []stream
	columns []*eval.List
	slots   []*eval.Slot
	branch  int
}

func (s *unionStream) start() {
	s.branch = 0
	for _, input := range s.inputs {
		input.start()
	}
}

func (s *unionStream) next() (int, error) {
	for ; s.branch < len(s.inputs); s.branch++ {
		input := s.inputs[s.branch]
		part, err := input.next()
		if err != nil {
			return finished, err
		}
		if part != finished {
			s.out.Begin(input.batch().Rows)
			return s.union.firstParts[s.branch] + part, s.columns[s.branch].EvalInto(s.slots)
		}
	}
	return finished, nil
}

type expand struct {
	program *program
	node    *plan.Expand
	operator
}

func (e *expand) newStream() stream {
	s := &expandStream{input: e.operator.newStream()}
	s.out.Extend(s.input.batch())
	s.slots = s.out.DefineAll(e.node.Output)
	for _, set := range e.node.Sets {
		s.sets = append(s.sets, e.program.compiler.CompileList(set, s.input.batch()))
	}
	return s
}

type expandStream struct {
	output
	input     stream
	sets      []*eval.List
	slots     []*eval.Slot
	part, set int
}

func (s *expandStream) start() {
	s.input.start()
	s.set = len(s.sets)
}

func (s *expandStream) next() (_ int, err error) {
	if s.set == len(s.sets) {
		if s.part, err = s.input.next(); s.part == finished || err != nil {
			return finished, err
		}
		s.set = 0
	}
	s.set++
	s.out.Begin(s.input.batch().Rows)
	return s.part, s.sets[s.set-1].EvalInto(s.slots)
}

type unnest struct {
	program *program
	node    *plan.Unnest
	operator
}

func (u *unnest) newStream() stream {
	s := &unnestStream{unnest: u, input: u.operator.newStream()}
	s.list = u.program.compiler.Compile(u.node.List, s.input.batch())
	s.parents, s.slots = s.out.Link(s.input.batch()), s.out.DefineAll(u.node.Output)
	s.fields = vectorsFor(plan.Refs(u.node.Output))
	return s
}

type unnestStream struct {
	output
	unnest  *unnest
	input   stream
	list    *eval.Expr
	parents *eval.Link
	slots   []*eval.Slot

	lists                  *vector.Vector
	fields                 []*vector.Vector
	part, row, rows        int
	done                   int32 // elements of row
	owners, picked, buffer []int32
}

func (s *unnestStream) start() {
	s.input.start()
	s.row, s.rows, s.done = 0, 0, 0
}

func (s *unnestStream) next() (_ int, err error) {
	for !s.pick() {
		if s.part, err = s.input.next(); s.part == finished || err != nil {
			return finished, err
		}
		if s.lists, err = s.list.EvalFlat(); err != nil {
			return finished, err
		}
		s.row, s.rows = 0, s.input.batch().Rows
	}
	s.out.Begin(len(s.picked))
	s.parents.Rows = vector.Pick(s.owners)
	for i, field := range s.fields {
		field.GatherOrNull(s.lists.Children[0].Children[i], s.picked, &s.buffer)
		s.slots[i].Set(field)
	}
	return s.part, s.unnest.program.Env.Check()
}

// pick lists the next elements of the current lists, with -1 where all fields are to be NULL.
func (s *unnestStream) pick() bool {
	s.owners, s.picked = s.owners[:0], s.picked[:0]
	for room := s.unnest.program.BatchRows; s.row < s.rows; s.row, s.done = s.row+1, 0 {
		var list vector.Range
		if !s.lists.IsNull(s.row) {
			list = s.lists.Range(s.row)
		}
		if list.Len == 0 && s.unnest.node.Outer {
			s.owners, s.picked = append(s.owners, int32(s.row)), append(s.picked, -1)
		}
		for ; s.done < list.Len; s.done++ {
			if len(s.picked) >= room {
				return true
			}
			element := list.Offset + s.done
			if s.lists.Children[0].IsNull(int(element)) {
				element = -1
			}
			s.owners, s.picked = append(s.owners, int32(s.row)), append(s.picked, element)
		}
	}
	return len(s.picked) > 0
}
