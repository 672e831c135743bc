package exec

import (
	"slices"
	"sync"

	"lakescript/arrowtable/parallel"
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/eval"
	"lakescript/engine/fn"
	"lakescript/engine/plan"
)

// aggregate lets each worker group its own rows. A group that an earlier worker has too is then merged
// into that one's, so no group is ever inserted twice, and each worker's remaining groups are one part.
type aggregate struct {
	node   *plan.Aggregate
	feed   feed[*aggregator]
	claims claims
	piled  func() *piledAggregate // nil if the groups must stay with the workers
	enough int                    // unless 0, any that many groups will do
	dealt  bool                   // the parts of this run are piles
}

// newAggregate takes the number of rows that are wanted, or 0 for all.
func (p *program) newAggregate(node *plan.Aggregate, wanted int) operator {
	if rollup := p.newRollup(node); rollup != nil {
		return rollup
	}
	a := p.aggregateOver(node, p.build(node.Input))
	if len(node.Calls) == 0 && wanted > 0 {
		a.enough = wanted
	} else if p.Optimize {
		a.piled = sync.OnceValue(func() *piledAggregate { return newPiledAggregate(node) })
	}
	return a
}

func (p *program) aggregateOver(node *plan.Aggregate, input operator) *aggregate {
	a := &aggregate{node: node}
	a.feed.program, a.feed.input = p, input
	a.feed.serial = slices.ContainsFunc(node.Calls, func(call *plan.AggregateCall) bool { return call.Func.Ordered })
	a.feed.newSink = func(batch *eval.Batch) *aggregator {
		worker := p.newAggregator(node, batch)
		worker.of = a
		return worker
	}
	return a
}

// keyBounds encloses each key that is a stored column of integers.
func (a *aggregate) keyBounds() []bounds {
	all := make([]bounds, len(a.node.Keys))
	for k, key := range a.node.Keys {
		if all[k] = noBounds; key.Type.Layout().IsInteger() {
			if sources := a.feed.program.sources(nil, a.node.Input, key.WidenedColumn()); len(sources) > 0 {
				all[k] = sources[0].bounds()
			}
		}
	}
	return all
}

// aggregator is one worker's groups.
type aggregator struct {
	program *program
	node    *plan.Aggregate
	batch   *eval.Batch
	keys    *eval.List
	groups  *grouping
	calls   []*aggregation
	parts   int // of the input

	of     *aggregate // nil for one that is not fed
	dealer *dealer    // unless nil, it takes the inputs of all further rows
	inputs *eval.List
}

// aggregation is one worker's state of one call.
type aggregation struct {
	fn.Accumulator
	filter *eval.Filter
	passed *eval.Subset
	// args are the call's arguments. Under DISTINCT the keys come first.
	args     *eval.List
	distinct *distinctRows
	numbers  []int32
}

func (p *program) newAggregator(node *plan.Aggregate, batch *eval.Batch) *aggregator {
	a := &aggregator{program: p, node: node, batch: batch, keys: p.compiler.CompileList(node.Keys, batch), groups: newGrouping(node.Keys)}
	for _, call := range node.Calls {
		state, args, rows := &aggregation{Accumulator: call.Func.NewAccumulator(p.Env)}, call.Args, batch
		if call.Filter != nil {
			state.filter, state.passed = p.compiler.CompileFilter(call.Filter, batch), eval.NewSubset(batch)
			rows = &state.passed.Batch
		}
		if call.Distinct {
			args = slices.Concat(node.Keys, args)
			state.distinct = &distinctRows{grouping: newGrouping(args), columns: args, ordered: call.Func.Ordered}
		}
		state.args = p.compiler.CompileList(args, rows)
		a.calls = append(a.calls, state)
	}
	return a
}

func (a *aggregator) begin(size extent) {
	a.parts, a.dealer = size.parts, nil
	a.groups.reset(size.rows)
	for _, call := range a.calls {
		call.Reset()
		call.Grow(a.groups.count)
		if call.distinct != nil {
			call.distinct.reset(size.rows)
		}
	}
}

func (a *aggregator) grow(groups int) {
	for _, call := range a.calls {
		call.Grow(groups)
	}
}

func (a *aggregator) take(part int) error {
	progress := float64(part+1) / float64(a.parts)
	if a.dealer == nil && a.groups.isFull(a.program) {
		if ahead := a.groups.forecast(progress, a.of.keyBounds()); !a.startDealing(ahead) {
			a.grow(a.groups.makeRoom(ahead))
		}
	}
	if a.dealer != nil {
		inputs, err := a.inputs.Eval()
		if err == nil {
			a.dealer.add(inputs, a.batch.Rows)
		}
		return err
	}
	for _, call := range a.calls {
		if call.distinct != nil {
			call.distinct.prepare(a.program, progress)
		}
	}
	if err := a.update(); err != nil || a.of.enough == 0 || a.groups.count < a.of.enough {
		return err
	}
	return errEnough
}

// update adds the batch to the groups.
func (a *aggregator) update() error {
	keys, err := a.keys.Eval()
	if err != nil {
		return err
	}
	numbers := a.groups.add(keys, a.batch.Rows)
	for _, call := range a.calls {
		call.Grow(a.groups.count)
		if err := call.take(numbers, a.batch.Rows); err != nil {
			return err
		}
	}
	return nil
}

// merge adds some groups of another aggregator to some of its own.
func (a *aggregator) merge(other *aggregator, from, into []int32) error {
	for c, call := range a.calls {
		call.Grow(a.groups.count)
		if err := call.Merge(other.calls[c].Accumulator, from, into); err != nil {
			return err
		}
	}
	return nil
}

func (c *aggregation) take(numbers []int32, rows int) error {
	if c.filter != nil {
		passed, err := c.filter.Select()
		if rows = passed.Len; rows == 0 || err != nil {
			return err
		}
		if c.passed.Choose(passed); numbers != nil {
			numbers = vector.Pick(numbers).Compose(passed, &c.numbers).Picked
		}
	}
	if c.distinct != nil {
		args, err := c.args.Eval()
		if err == nil {
			c.distinct.take(args, rows)
		}
		return err
	}
	args, err := c.args.EvalFlat()
	if err != nil {
		return err
	}
	return c.Update(args, numbers, rows)
}

func (a *aggregate) open() (size extent, err error) {
	if err = a.feed.run(); err != nil {
		return size, err
	}
	if a.dealt = slices.ContainsFunc(a.feed.sinks, func(w *aggregator) bool { return w.dealer != nil }); a.dealt {
		size, err = a.piled().gather(a.feed.program, a.feed.sinks)
		a.claims.reset(size.parts)
		return size, err
	}
	for i, call := range a.node.Calls {
		if call.Distinct {
			if err = a.finishDistinct(i); err != nil {
				return size, err
			}
		}
	}
	if err = a.merge(); err != nil {
		return size, err
	}
	return a.ready(), nil
}

// ready ends an open.
func (a *aggregate) ready() (size extent) {
	for _, worker := range a.feed.sinks {
		size.rows += worker.groups.count
	}
	size.parts = len(a.feed.sinks)
	a.claims.reset(size.parts)
	return size
}

func (a *aggregate) findRepeats(of func(*aggregator) *grouping) error {
	if len(a.feed.sinks) == 1 {
		return nil
	}
	groupings := make([]*grouping, len(a.feed.sinks))
	for w, worker := range a.feed.sinks {
		groupings[w] = of(worker)
	}
	return findRepeats(a.feed.program.Env, groupings)
}

func (a *aggregate) merge() error {
	workers := a.feed.sinks
	if len(workers) == 1 {
		return nil
	}
	if err := a.findRepeats(func(w *aggregator) *grouping { return w.groups }); err != nil {
		return err
	}
	return parallel.For(len(a.node.Calls), func(c int) error {
		for _, worker := range workers {
			for _, repeats := range worker.groups.repeats {
				if err := workers[repeats.worker].calls[c].Merge(worker.calls[c].Accumulator, repeats.mine, repeats.theirs); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (a *aggregate) newStream() stream {
	columns := a.node.Columns()
	s := &aggregateStream{aggregate: a, values: vectorsFor(plan.Refs(columns))}
	setAll(s.whole.DefineAll(columns), s.values)
	s.out = eval.NewSubset(&s.whole)
	return s
}

type aggregateStream struct {
	aggregate *aggregate
	whole     eval.Batch
	out       *eval.Subset
	values    []*vector.Vector
	marks     vector.Marks
	worker    *aggregator
	piles     *pileWorker
	part, at  int
}

func (s *aggregateStream) batch() *eval.Batch { return &s.out.Batch }

func (s *aggregateStream) start() { s.worker = nil }

func (s *aggregateStream) next() (int, error) {
	for {
		if s.worker == nil || s.at >= s.worker.groups.count {
			if s.part = s.aggregate.claims.claim(); s.part == finished {
				return finished, nil
			}
			if err := s.enter(); err != nil {
				return finished, err
			}
			continue
		}
		groups, first := s.worker.groups, s.at
		n := min(vector.BatchRows, groups.count-first)
		s.at += n
		if remaining := groups.remaining(&s.marks, first, n); remaining.Len > 0 {
			s.out.Choose(remaining)
			return s.part, s.compute(first, n, remaining)
		}
	}
}

// enter finds the groups of the part that has been claimed.
func (s *aggregateStream) enter() error {
	a := s.aggregate
	if s.at = 0; !a.dealt {
		s.worker = a.feed.sinks[s.part]
		return nil
	}
	if s.piles == nil {
		s.piles = a.piled().newWorker(a.feed.program)
	}
	s.worker = s.piles.aggregator
	return s.piles.aggregate(s.part, a.feed.sinks)
}

func (s *aggregateStream) compute(first, n int, remaining vector.Selection) error {
	keys := s.worker.groups.keys
	for i, key := range keys {
		if s.values[i].Gather(key, vector.Span(first, n)); key.Type.Contains(types.Type.IsFloating) {
			s.values[i].Reset(0)
			s.values[i].Append(key, vector.Span(first, n))
			dropZeroSigns(s.values[i])
		}
	}
	for i, call := range s.worker.calls {
		out := s.values[len(keys)+i]
		out.Reset(n)
		err := call.Result(first, out)
		if err != nil && remaining.Len < n {
			err = call.resultsOf(first, remaining, out)
		}
		if err != nil {
			return err
		}
	}
	return s.aggregate.feed.program.Env.Check()
}

// resultsOf writes only some groups, since a partial sum that was merged into another worker's may overflow by itself.
func (c *aggregation) resultsOf(first int, groups vector.Selection, out *vector.Vector) error {
	out.Reset(out.Len())
	for i := range groups.Len {
		one := vector.New(out.Type, 1)
		if err := c.Result(first+groups.Row(i), one); err != nil {
			return err
		}
		out.Set(groups.Row(i), one, 0)
	}
	return nil
}

// dropZeroSigns turns -0.0 into 0.0, as Spark does in a group's key.
func dropZeroSigns(v *vector.Vector) {
	switch v.Layout() {
	case types.LayoutFloat32:
		addZero(vector.Values[float32](v))
	case types.LayoutFloat64:
		addZero(vector.Values[float64](v))
	}
	for _, child := range v.Children {
		dropZeroSigns(child)
	}
}

func addZero[T float32 | float64](values []T) {
	for i := range values {
		values[i] += 0
	}
}
