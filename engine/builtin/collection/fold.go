package collection

import (
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

var foldFunctions = []*fn.Function{
	{
		Name: "aggregate", Aliases: []string{"reduce"}, Params: []string{"array", "start", "merge", "finish?"},
		Doc: "Folds an array into one value. The state begins as start, merge (state, x) gives the next state, of the same type, and finish turns the last state into the result.",
		Examples: []fn.Example{
			{SQL: "aggregate(array(2, 3, 4), 1, (product, x) -> product * x)", Want: "24"},
			{SQL: "reduce(array(2, 3), 0, (total, x) -> total + x, total -> total / 2)", Want: "2.5"},
		},
		LambdaParams: func(site *fn.Site, position, _ int) ([]types.Type, error) {
			array, err := lambdaAfter(site, position, 1, arrayArg)
			switch {
			case err != nil:
				return nil, err
			case position == 1:
				return nil, sqlerr.MisplacedLambda.New()
			case position == 2:
				return signature(site.Args[1].Type, array.Element()), nil
			}
			return signature(site.Args[1].Type), nil
		},
		Resolve: ofArray(resolveFold),
	},
}

func resolveFold(site *fn.Site, array types.Type) (fn.Overload, error) {
	args := site.Types()
	state := args[1]
	if !args[2].SameShape(state) {
		return fn.Overload{}, site.Mismatch(2, "a function that gives "+state.SQL()+", as the start is")
	}
	args[2] = state
	return higherOrder(args, args[len(args)-1], 2, func(*fn.Env) fn.Kernel {
		f := &folder{params: vectorsOf(state, array.Element()), spare: vector.New(state, 0), last: vector.New(state, 0)}
		return f.run
	}), nil
}

// folder folds all arrays of a batch at once: round n merges the n-th element of each that has one.
type folder struct {
	params                []*vector.Vector // the states of the open rows, and their next elements
	spare                 *vector.Vector   // takes the next states, which may view the present ones
	last                  *vector.Vector   // the last state of each row, when there is a finish
	present, open, picked []int32
	staying               []int32
}

func (f *folder) run(call *fn.Call) error {
	f.present = vector.Sized(&f.present, call.Rows)[:0]
	for row := range call.Rows {
		if !call.Out.IsNull(row) {
			f.present = append(f.present, int32(row))
		}
	}
	if len(call.Lambdas) == 1 {
		return f.fold(call, call.Out)
	}
	f.last.Reset(call.Rows)
	if err := f.fold(call, f.last); err != nil {
		return err
	}
	f.params[0].Gather(f.last, vector.Pick(f.present))
	results, err := call.Lambdas[1](f.params[:1], f.present)
	if err == nil {
		call.Out.Scatter(f.present, results)
	}
	return err
}

// fold writes the last state of each present row to out.
func (f *folder) fold(call *fn.Call, out *vector.Vector) (err error) {
	f.open = append(f.open[:0], f.present...)
	states := f.params[0]
	states.Gather(call.Args[1], vector.Pick(f.open))
	for round := int32(0); ; round++ {
		f.retire(call.Args[0], round, states, out)
		if len(f.open) == 0 {
			return nil
		}
		f.spare.Reset(0)
		f.spare.Append(states, vector.Pick(f.staying))
		f.params[0], f.spare = f.spare, f.params[0]
		f.params[1].Gather(call.Args[0].Children[0], vector.Pick(f.picked))
		if states, err = call.Lambdas[0](f.params, f.open); err != nil {
			return err
		}
	}
}

// retire closes the open rows that have no element for this round, and picks that of each other one.
func (f *folder) retire(arrays *vector.Vector, round int32, states, out *vector.Vector) {
	lists, mask, n := ranges(arrays), arrays.Mask(), 0
	staying, picked := vector.Sized(&f.staying, len(f.open)), vector.Sized(&f.picked, len(f.open))
	for i, row := range f.open {
		if elements := lists[int(row)&mask]; round < elements.Len {
			f.open[n], staying[n], picked[n] = row, int32(i), elements.Offset+round
			n++
		} else {
			out.Set(int(row), states, i)
		}
	}
	f.open, f.staying, f.picked = f.open[:n], staying[:n], picked[:n]
}
