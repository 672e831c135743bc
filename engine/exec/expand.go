package exec

import (
	"lakescript/engine/eval"
	"lakescript/engine/plan"
)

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
