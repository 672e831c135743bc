package exec

import (
	"lakescript/arrowtable/hash"
	"lakescript/arrowtable/parallel"
	"lakescript/arrowtable/vector"
)

// scattered holds the rows of a DISTINCT call once nearly all of them turn out to differ. A table of
// them all would miss the cache for each row, so they are only dealt into piles by hash, and each pile
// later fits the cache.
type scattered struct {
	piles  [pileCount][]*vector.Vector
	flat   []*vector.Vector
	hashes []uint64
	order  []int32
	ints   []int64
}

const pileCount = 64

// worthScattering reports whether a grouping has shown enough, and has keys that hash cheaply.
func worthScattering(g *grouping) bool {
	for _, key := range g.keys {
		if !key.Layout().IsInteger() {
			return false
		}
	}
	return g.count >= firstForecast && g.seen-g.count < g.seen/256 && !g.table.IsDirect()
}

// newScattered makes room for that many rows in all.
func newScattered(keys []*vector.Vector, rows int) *scattered {
	s := &scattered{}
	for _, key := range keys {
		s.flat = append(s.flat, vector.New(key.Type, 0))
		for p := range s.piles {
			pile := vector.New(key.Type, 0)
			pile.Reserve(rows/pileCount + rows/pileCount/8)
			s.piles[p] = append(s.piles[p], pile)
		}
	}
	return s
}

func (s *scattered) deal(keys []*vector.Vector, rows int) {
	hashes := vector.Sized(&s.hashes, rows)
	clear(hashes)
	for k, key := range s.flat {
		key.Gather(keys[k], vector.First(rows))
		nulls := key.MayHaveNulls()
		for i, x := range key.Ints(&s.ints)[:rows] {
			if nulls && key.IsNull(i) {
				x = 0
			}
			hashes[i] = hash.Mix(hashes[i], uint64(x))
		}
	}
	// The middle bits choose the pile, since its own table goes by the top ones.
	var ends [pileCount + 1]int32
	for _, h := range hashes {
		ends[h>>24%pileCount+1]++
	}
	for p := range pileCount {
		ends[p+1] += ends[p]
	}
	order := vector.Sized(&s.order, rows)
	for i, h := range hashes {
		end := &ends[h>>24%pileCount]
		order[*end] = int32(i)
		*end++
	}
	start := int32(0)
	for p, pile := range s.piles {
		appendAll(pile, s.flat, vector.Pick(order[start:ends[p]]))
		start = ends[p]
	}
}

// addAll adds whole columns, a batch at a time, through the given views.
func (g *grouping) addAll(keys, views []*vector.Vector) {
	for start, rows := 0, keys[0].Len(); start < rows; start += vector.BatchRows {
		batch := vector.Span(start, min(vector.BatchRows, rows-start))
		for k, view := range views {
			view.Gather(keys[k], batch)
		}
		g.add(views, batch.Len)
	}
}

// scatter deals the distinct rows found so far, with room for that many more.
func (c *aggregation) scatter(rows int) {
	c.piles = newScattered(c.distinct.keys, rows+c.distinct.count)
	c.piles.deal(c.distinct.keys, c.distinct.count)
}

// finishPiles lets each worker take some of the piles, from all workers, and add their distinct rows to its own groups.
func (a *aggregate) finishPiles(index int) error {
	workers, env, keys := a.feed.sinks, a.feed.program.Env, len(a.node.Keys)
	for _, worker := range workers {
		if call := worker.calls[index]; call.piles == nil {
			call.scatter(0)
		}
	}
	return parallel.Do(len(workers), func(w int) error {
		worker, call := workers[w], workers[w].calls[index]
		for p := w; p < pileCount; p += len(workers) {
			rows := 0
			for _, other := range workers {
				rows += other.calls[index].piles.piles[p][0].Len()
			}
			call.distinct.reset(0)
			call.distinct.table.ExpectScattered(rows)
			for _, other := range workers {
				call.distinct.addAll(other.calls[index].piles.piles[p], call.piles.flat)
			}
			if err := call.distinct.eachBatch(env, func(values []*vector.Vector, rows vector.Selection) error {
				numbers := worker.groups.add(values[:keys], rows.Len)
				for _, each := range worker.calls {
					each.Grow(worker.groups.count)
				}
				return call.Update(values[keys:], numbers, rows.Len)
			}); err != nil {
				return err
			}
		}
		return nil
	})
}
