package exec

import (
	"slices"
	"sync"

	"lakescript/arrowtable/parallel"
	"lakescript/arrowtable/vector"
	"lakescript/engine/eval"
	"lakescript/engine/plan"
)

// rollup computes grouping sets by grouping the rows once, by all keys, and then merging those groups
// into the groups of each set. Each set is one part.
type rollup struct {
	*aggregate // holds the sets in place of its workers
	finest     *aggregate
	sets       []*groupingSet
	merging    sync.Mutex // reading an accumulator may sort its buffers
}

type groupingSet struct {
	*aggregator
	finer  eval.Batch
	slots  []*eval.Slot
	labels *labelReader // may be nil
	from   []int32
}

// newRollup returns nil unless the node aggregates an [plan.Expand] with calls whose states can be merged.
func (p *program) newRollup(node *plan.Aggregate) operator {
	expand, ok := node.Input.(*plan.Expand)
	if !ok || !p.Optimize || !slices.EqualFunc(node.Keys, expand.Output, func(key *plan.Expr, column *plan.Column) bool { return key.Column == column }) {
		return nil
	}
	finest := &plan.Aggregate{Input: expand.Input, Calls: node.Calls}
	if plan.AnyExpr(&plan.Aggregate{Input: plan.OneRow(), Calls: node.Calls}, func(e *plan.Expr) bool {
		return e.IsVolatile() || len(columnsRead(e, expand.Output)) > 0
	}) || slices.ContainsFunc(node.Calls, func(call *plan.AggregateCall) bool { return call.Distinct || call.Func.Ordered }) {
		return nil
	}
	inputs := expand.Input.Columns()
	unlabel, labelled := expand.Input.(*plan.Unlabel)
	if labelled { // the labels are read for each group rather than for each row
		finest.Input, inputs = unlabel.Input, unlabel.Input.Columns()
		for _, label := range unlabel.Labels {
			finest.KeyColumns = append(finest.KeyColumns, label.Label.Column)
		}
	}
	for _, value := range slices.Concat(expand.Sets...) {
		for _, at := range columnsRead(value, inputs) {
			if !slices.Contains(finest.KeyColumns, inputs[at]) {
				finest.KeyColumns = append(finest.KeyColumns, inputs[at])
			}
		}
	}
	if finest.Keys = plan.Refs(finest.KeyColumns); len(finest.Keys) == 0 {
		return nil
	}
	r := &rollup{aggregate: &aggregate{node: node}, finest: p.aggregateOver(finest, p.build(finest.Input))}
	r.feed.program = p
	for _, keys := range expand.Sets {
		set := &groupingSet{aggregator: &aggregator{groups: newGrouping(keys)}}
		set.slots = set.finer.DefineAll(finest.KeyColumns)
		values := &set.finer
		if labelled {
			set.labels = p.newLabelReader(unlabel, values)
			values = set.labels.batch()
		}
		set.keys = p.compiler.CompileList(keys, values)
		for _, call := range node.Calls {
			set.calls = append(set.calls, &aggregation{Accumulator: call.Func.NewAccumulator(p.Env)})
		}
		r.sets, r.feed.sinks = append(r.sets, set), append(r.feed.sinks, set.aggregator)
	}
	return r
}

func (r *rollup) open() (extent, error) {
	size, err := r.finest.open()
	if err != nil {
		return size, err
	}
	err = parallel.For(len(r.sets), func(i int) error {
		r.sets[i].begin(size)
		for _, worker := range r.finest.feed.sinks {
			if err := worker.groups.eachBatch(r.feed.program.Env, func(keys []*vector.Vector, groups vector.Selection) error {
				return r.sets[i].absorb(worker, keys, groups, &r.merging)
			}); err != nil {
				return err
			}
		}
		return nil
	})
	return r.ready(), err
}

func (s *groupingSet) absorb(finest *aggregator, values []*vector.Vector, groups vector.Selection, merging *sync.Mutex) error {
	s.finer.Begin(groups.Len)
	if setAll(s.slots, values); s.labels != nil {
		s.labels.read()
	}
	keys, err := s.keys.Eval()
	if err != nil {
		return err
	}
	from, into := groups.List(&s.from), s.groups.add(keys, groups.Len)
	merging.Lock()
	defer merging.Unlock()
	return s.merge(finest, from, into)
}
