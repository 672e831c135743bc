package exec

import (
	"slices"

	"lakescript/arrowtable/parallel"
	"lakescript/arrowtable/vector"
	"lakescript/engine/plan"
)

// distinctRows holds the keys and arguments of a DISTINCT call until all are known: in a table, or in piles once
// that would outgrow the cache.
type distinctRows struct {
	*grouping
	columns []*plan.Expr
	ordered bool
	dealer  *dealer
}

func (d *distinctRows) reset(rows int) {
	d.grouping.reset(rows)
	d.dealer = nil
}

// prepare is told how much of the input has been read.
func (d *distinctRows) prepare(p *program, progress float64) {
	if d.dealer.takesRows() || !d.isFull(p) {
		return
	}
	if ahead := d.forecast(progress, nil); !d.ordered && d.dealer == nil && ahead.suitsPiles(p, d.columns, len(d.columns), 0) {
		d.planned, d.dealer = ahead.groups, p.newDealer(d.keys, len(d.keys))
	} else {
		d.makeRoom(ahead)
	}
}

// dealRest adds the rows of the table to the hands.
func (d *distinctRows) dealRest(p *program) error {
	if d.dealer == nil {
		d.dealer = p.newDealer(d.keys, len(d.keys))
	}
	return d.eachBatch(p.Env, func(values []*vector.Vector, rows vector.Selection) error {
		d.dealer.add(values, rows.Len)
		return nil
	})
}

func (d *distinctRows) take(values []*vector.Vector, rows int) {
	if d.dealer.takesRows() {
		d.dealer.add(values, rows)
	} else {
		d.add(values, rows)
	}
}

// finishDistinct gives each distinct row of a call to the accumulator of one worker.
func (a *aggregate) finishDistinct(call int) error {
	workers := a.feed.sinks
	if slices.ContainsFunc(workers, func(w *aggregator) bool { return w.calls[call].distinct.dealer != nil }) {
		return a.finishDistinctPiles(call)
	}
	if err := a.findRepeats(func(w *aggregator) *grouping { return w.calls[call].distinct.grouping }); err != nil {
		return err
	}
	return parallel.Do(len(workers), func(w int) error { return workers[w].releaseDistinct(call) })
}

func (a *aggregate) finishDistinctPiles(call int) error {
	p, workers, all, expected := a.feed.program, a.feed.sinks, piles{}, 0
	if err := parallel.Do(len(workers), func(w int) error { return workers[w].calls[call].distinct.dealRest(p) }); err != nil {
		return err
	}
	for _, worker := range workers {
		distinct := worker.calls[call].distinct
		all.hands, expected = append(all.hands, distinct.dealer.finish()...), expected+distinct.planned
	}
	all.count = p.pileCount(rowsOf(all.hands))
	return parallel.Share(len(workers), all.count, func(w int) func(int) error {
		distinct := workers[w].calls[call].distinct
		loaded, views := emptyLike(distinct.keys), emptyLike(distinct.keys)
		return func(pile int) error {
			rows := all.load(pile, loaded)
			distinct.resetForPile(min(rows, expected/all.count))
			if err := inBatches(loaded, views, rows, func(rows int) error {
				distinct.add(views, rows)
				return p.Env.Check()
			}); err != nil {
				return err
			}
			return workers[w].releaseDistinct(call)
		}
	})
}

// releaseDistinct passes on the distinct rows of a call that no earlier worker has.
func (a *aggregator) releaseDistinct(index int) error {
	call, keys := a.calls[index], len(a.node.Keys)
	return call.distinct.eachBatch(a.program.Env, func(values []*vector.Vector, rows vector.Selection) error {
		numbers := a.groups.add(values[:keys], rows.Len)
		a.grow(a.groups.count)
		return call.Update(values[keys:], numbers, rows.Len)
	})
}
