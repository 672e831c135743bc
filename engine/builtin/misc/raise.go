package misc

import (
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

var errorFunctions = []*fn.Function{
	{
		Name: "raise_error", Params: []string{"message"}, Volatility: fn.Volatile,
		Doc:      "Fails the statement with a message.",
		Examples: []fn.Example{{SQL: "raise_error('no rows arrived')", Fails: sqlerr.UserRaised}},
		Overloads: overloads(raising([]types.Type{types.String}, func(args []*vector.Vector, row int) error {
			return raised(args[0], row)
		})),
	},
	{
		Name: "assert_true", Params: []string{"condition", "message='The condition of assert_true is not true!'"}, Volatility: fn.Volatile,
		Doc:      "Returns NULL if the condition is true, and otherwise fails the statement with a message.",
		Examples: []fn.Example{{SQL: "assert_true(2 > 1)", Want: "NULL"}, {SQL: "assert_true(2 < 1, 'out of order')", Fails: sqlerr.UserRaised}},
		Overloads: overloads(raising([]types.Type{types.Boolean, types.String}, func(args []*vector.Vector, row int) error {
			if !args[0].IsNull(row) && vector.At[bool](args[0], row) {
				return nil
			}
			return raised(args[1], row)
		})),
	},
}

// raising makes an overload that gives NULL unless the check of a row fails.
func raising(args []types.Type, check func(args []*vector.Vector, row int) error) fn.Overload {
	return fn.Overload{Args: args, Result: types.Null, SeesNulls: true, NewKernel: fn.Stateless(func(call *fn.Call) error {
		call.Out.SetAllNull()
		for row := range call.Rows {
			if err := check(call.Args, row); err != nil {
				return err
			}
		}
		return nil
	})}
}

func raised(messages *vector.Vector, row int) error {
	if messages.IsNull(row) {
		return sqlerr.UserRaised.New("null")
	}
	return sqlerr.UserRaised.New(messages.Text(row))
}
