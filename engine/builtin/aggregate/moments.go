package aggregate

import (
	"math"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
)

const spreadSample = "(2), (4), (NULL), (9)"

var momentFunctions = []*fn.Function{
	statistic("var_samp", "Returns the variance of a sample, or NULL for fewer than two values.", "13.0", spread.ofSample, "variance"),
	statistic("var_pop", "Returns the variance of a whole population.", "8.666666666666666", spread.ofPopulation),
	statistic("stddev_samp", "Returns the standard deviation of a sample, or NULL for fewer than two values.", "3.605551275463989",
		rootOf(spread.ofSample), "stddev", "std"),
	statistic("stddev_pop", "Returns the standard deviation of a whole population.", "2.943920288775949", rootOf(spread.ofPopulation)),
	{
		Name: "skewness", Kind: fn.Aggregate, Params: oneValue,
		Doc:      "Returns how far the values lean to one side of their mean, or NULL if all are equal.",
		Examples: []fn.Example{over("round(skewness(x), 4)", spreadSample, "0.4703")},
		Overloads: folding(addShapes, shape.with, func(s shape) (float64, error) {
			return nullIf(s.m2 == 0, math.Sqrt(s.n)*s.m3/math.Sqrt(s.m2*s.m2*s.m2))
		}, types.Double),
	},
	{
		Name: "kurtosis", Kind: fn.Aggregate, Params: oneValue,
		Doc:      "Returns how much heavier the tails are than those of a normal distribution, or NULL if all values are equal.",
		Examples: []fn.Example{over("round(kurtosis(x), 4)", spreadSample, "-1.5")},
		Overloads: folding(addShapes, shape.with, func(s shape) (float64, error) {
			return nullIf(s.m2 == 0, s.n*s.m4/(s.m2*s.m2)-3)
		}, types.Double),
	},
}

func statistic(name, doc, want string, result func(spread) (float64, error), aliases ...string) *fn.Function {
	return &fn.Function{
		Name: name, Aliases: aliases, Kind: fn.Aggregate, Params: oneValue, Doc: doc,
		Examples:  []fn.Example{over(name+"(x)", spreadSample, want)},
		Overloads: folding(addSpreads, spread.with, result, types.Double),
	}
}

func nullIf(undefined bool, x float64) (float64, error) {
	if undefined {
		return 0, fn.ErrNull
	}
	return x, nil
}

// folds is an aggregate with a small state of fixed size, which ignores rows that have a NULL.
type folds[S any, R fn.Native] struct {
	states[S]
	sieve
	add    func(cells []S, args []*vector.Vector, groups []int32, rows int)
	merge  func(S, S) S
	result func(S) (R, error)
}

// folding declares such an aggregate that gives a DOUBLE.
func folding[S any](add func([]S, []*vector.Vector, []int32, int), merge func(S, S) S, result func(S) (float64, error), args ...types.Type) []fn.Overload {
	return []fn.Overload{overload(types.Double, func() fn.Accumulator { return &folds[S, float64]{add: add, merge: merge, result: result} }, args...)}
}

func (f *folds[S, R]) Update(args []*vector.Vector, groups []int32, rows int) error {
	args, groups, rows = f.sift(args, groups, rows)
	f.add(f.cells, args, groups, rows)
	return nil
}

func (f *folds[S, R]) Merge(other fn.Accumulator, from, into []int32) error {
	theirs := other.(*folds[S, R]).cells
	for i, g := range from {
		f.cells[into[i]] = f.merge(f.cells[into[i]], theirs[g])
	}
	return nil
}

func (f *folds[S, R]) Result(first int, out *vector.Vector) (err error) {
	values := vector.Values[R](out)
	for i := range values {
		if values[i], err = f.result(f.cells[first+i]); fn.Absorbs(err, false) {
			out.SetNull(i)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// spread is a count, a mean and the sum of squared distances from it, updated as in Welford (1962).
type spread struct{ n, mean, m2 float64 }

func (s spread) plus(x float64) spread {
	delta := x - s.mean
	step := delta / (s.n + 1)
	return spread{s.n + 1, s.mean + step, s.m2 + delta*(delta-step)}
}

func (s spread) with(o spread) spread {
	switch {
	case o.n == 0:
		return s
	case s.n == 0:
		return o
	}
	delta := o.mean - s.mean
	step := delta / (s.n + o.n)
	return spread{s.n + o.n, s.mean + step*o.n, s.m2 + o.m2 + delta*step*s.n*o.n}
}

func addSpreads(cells []spread, args []*vector.Vector, groups []int32, rows int) {
	values := vector.Values[float64](args[0])[:rows]
	if groups == nil && worthLanes(1, rows) {
		cells[0] = cells[0].with(spreadOf(values))
		return
	}
	for row, x := range values {
		cell := &cells[groupOf(groups, row)]
		*cell = cell.plus(x)
	}
}

// spreadOf takes two passes, which saves a division for each value. Equal values give exactly zero.
func spreadOf(values []float64) spread {
	s, offset := spread{n: float64(len(values))}, 0.0
	for _, x := range values {
		offset += x - values[0]
	}
	s.mean = values[0] + offset/s.n
	for _, x := range values {
		s.m2 += (x - s.mean) * (x - s.mean)
	}
	return s
}

func (s spread) ofSample() (float64, error) { return nullIf(s.n < 2, s.m2/(s.n-1)) }

func (s spread) ofPopulation() (float64, error) { return nullIf(s.n == 0, s.m2/s.n) }

func rootOf(variance func(spread) (float64, error)) func(spread) (float64, error) {
	return func(s spread) (float64, error) {
		x, err := variance(s)
		return math.Sqrt(x), err
	}
}

// shape adds the third and fourth powers, as in Pébay (2008).
type shape struct {
	spread
	m3, m4 float64
}

func (s shape) with(o shape) shape {
	switch {
	case o.n == 0:
		return s
	case s.n == 0:
		return o
	}
	a, b, delta := s.n, o.n, o.mean-s.mean
	step := delta / (a + b)
	return shape{
		s.spread.with(o.spread),
		s.m3 + o.m3 + step*step*delta*a*b*(a-b) + 3*step*(a*o.m2-b*s.m2),
		s.m4 + o.m4 + step*step*step*delta*a*b*(a*a-a*b+b*b) + 6*step*step*(a*a*o.m2+b*b*s.m2) + 4*step*(a*o.m3-b*s.m3),
	}
}

func addShapes(cells []shape, args []*vector.Vector, groups []int32, rows int) {
	for row, x := range vector.Values[float64](args[0])[:rows] {
		cell := &cells[groupOf(groups, row)]
		*cell = cell.with(shape{spread: spread{}.plus(x)})
	}
}
