package aggregate

import (
	"math"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

var regressionFunctions = []*fn.Function{
	ofPairs("covar_pop", "Returns the covariance of a whole population of pairs.", "2.0", func(p pairs) (float64, error) {
		return nullIf(p.x.n == 0, p.cross/p.x.n)
	}),
	ofPairs("covar_samp", "Returns the covariance of a sample of pairs, or NULL for fewer than two.", "4.0", func(p pairs) (float64, error) {
		return nullIf(p.x.n < 2, p.cross/(p.x.n-1))
	}),
	ofPairs("corr", "Returns Pearson's correlation of pairs. It fails if either side never varies.", "1.0", func(p pairs) (float64, error) {
		scale := math.Sqrt(p.x.m2 * p.y.m2)
		if p.x.n > 1 && scale == 0 {
			return 0, sqlerr.DivideByZero.New()
		}
		return nullIf(p.x.n < 2, p.cross/scale)
	}),
	ofPairs("regr_slope", "Returns the slope of the least-squares line through the points (x, y).", "2.0", func(p pairs) (float64, error) {
		return nullIf(p.x.m2 == 0, p.cross/p.x.m2)
	}),
	ofPairs("regr_intercept", "Returns the y at which the least-squares line crosses x = 0.", "1.0", func(p pairs) (float64, error) {
		return nullIf(p.x.m2 == 0, p.y.mean-p.cross/p.x.m2*p.x.mean)
	}),
	ofPairs("regr_r2", "Returns the share of y's variance that the least-squares line explains.", "1.0", func(p pairs) (float64, error) {
		if p.x.m2 != 0 && p.y.m2 == 0 {
			return 1, nil
		}
		return nullIf(p.x.m2 == 0, p.cross*p.cross/(p.x.m2*p.y.m2))
	}),
	ofPairs("regr_sxx", "Returns the sum of the squared distances of x from its mean.", "2.0", func(p pairs) (float64, error) {
		return nullIf(p.x.n == 0, p.x.m2)
	}),
	ofPairs("regr_syy", "Returns the sum of the squared distances of y from its mean.", "8.0", func(p pairs) (float64, error) {
		return nullIf(p.x.n == 0, p.y.m2)
	}),
	ofPairs("regr_sxy", "Returns the sum of the products of the distances of x and y from their means.", "4.0", func(p pairs) (float64, error) {
		return nullIf(p.x.n == 0, p.cross)
	}),
	pairFunction("regr_avgx", "Returns the mean of x.", "2.0", meanOfSide(1)),
	pairFunction("regr_avgy", "Returns the mean of y.", "5.0", meanOfSide(0)),
	pairFunction("regr_count", "Counts the pairs.", "2", func(site *fn.Site) (fn.Overload, error) {
		return site.Choose(overload(types.BigInt, newCounts, types.Double, types.Double))
	}),
}

func pairFunction(name, doc, want string, resolve func(*fn.Site) (fn.Overload, error)) *fn.Function {
	return &fn.Function{
		Name: name, Kind: fn.Aggregate, Params: []string{"y", "x"}, Resolve: resolve,
		Doc:      doc + " A pair with a NULL is left out.",
		Examples: []fn.Example{{SQL: name + "(y, x) FROM VALUES (3, 1), (7, 3), (NULL, 8) AS t(y, x)", Want: want}},
	}
}

func ofPairs(name, doc, want string, result func(pairs) (float64, error)) *fn.Function {
	f := pairFunction(name, doc, want, nil)
	f.Overloads = folding(addPairs, pairs.with, result, types.Double, types.Double)
	return f
}

// pairs is the spread of each side, and the sum of the products of their distances from the means.
type pairs struct {
	y, x  spread
	cross float64
}

func addPairs(cells []pairs, args []*vector.Vector, groups []int32, rows int) {
	ys := vector.Values[float64](args[0])
	for row, x := range vector.Values[float64](args[1])[:rows] {
		p := &cells[groupOf(groups, row)]
		delta := x - p.x.mean
		p.x, p.y = p.x.plus(x), p.y.plus(ys[row])
		p.cross += delta * (ys[row] - p.y.mean)
	}
}

func (p pairs) with(o pairs) pairs {
	cross := p.cross + o.cross
	if p.x.n > 0 && o.x.n > 0 {
		cross += (o.x.mean - p.x.mean) * (o.y.mean - p.y.mean) / (p.x.n + o.x.n) * p.x.n * o.x.n
	}
	return pairs{p.y.with(o.y), p.x.with(o.x), cross}
}

func meanOfSide(side int) func(*fn.Site) (fn.Overload, error) {
	return func(site *fn.Site) (fn.Overload, error) {
		if _, err := site.Choose(fn.Overload{Args: []types.Type{types.Double, types.Double}}); err != nil {
			return fn.Overload{}, err
		}
		mean, err := totalling{mean: true}.resolve(&fn.Site{Name: site.Name, Args: site.Args[side : side+1]})
		args := []types.Type{types.Double, types.Double}
		copy(args[side:], mean.Args)
		return overload(mean.Result, func() fn.Accumulator { return &oneSide{Accumulator: mean.NewAccumulator(nil), side: side} }, args...), err
	}
}

// oneSide gives an aggregate one argument of the rows that have no NULL.
type oneSide struct {
	fn.Accumulator
	sieve
	side int
}

func (s *oneSide) Update(args []*vector.Vector, groups []int32, rows int) error {
	args, groups, rows = s.sift(args, groups, rows)
	return s.Accumulator.Update(args[s.side:s.side+1], groups, rows)
}

func (s *oneSide) Merge(other fn.Accumulator, from, into []int32) error {
	return s.Accumulator.Merge(other.(*oneSide).Accumulator, from, into)
}
