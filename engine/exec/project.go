package exec

import (
	"lakescript/engine/eval"
	"lakescript/engine/plan"
)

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
