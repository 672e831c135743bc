package cast

import (
	"slices"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

// Converter runs a cast for a kernel that needs one inside it. It belongs to one goroutine.
type Converter struct {
	cast   fn.Overload
	kernel fn.Kernel
	call   fn.Call
}

// NewConverter prepares a cast that [Resolve], [Try] or [Assign] returned.
func NewConverter(env *fn.Env, cast fn.Overload) *Converter {
	call := fn.Call{Args: make([]*vector.Vector, 1), Out: vector.New(cast.Result, 0)}
	return &Converter{cast, cast.NewKernel(env), call}
}

// Convert casts the rows of a flat or constant vector. The result is good until the next call, and is
// flat if v is.
func (c *Converter) Convert(v *vector.Vector, rows int) (*vector.Vector, error) {
	c.call.Args[0], c.call.Rows = v, rows
	return c.call.Out, c.call.Invoke(&c.cast, c.kernel)
}

func (m mode) nested(from, to types.Type) (fn.Overload, error) {
	casts := make([]fn.Overload, len(to.Fields()))
	for i, field := range from.Fields() {
		var err error
		if casts[i], err = m.resolve(field.Type, to.Fields()[i].Type); err != nil {
			return fn.Overload{}, err
		}
	}
	if m == trying && to.Kind == types.KindMap && !casts[0].Infallible { // a key cannot become NULL
		return fn.Overload{}, sqlerr.CastNotAllowed.New(from.SQL(), to.SQL())
	}
	return fn.Overload{
		Infallible: !slices.ContainsFunc(casts, func(o fn.Overload) bool { return !o.Infallible }),
		NewKernel:  func(env *fn.Env) fn.Kernel { return nestedKernel(env, from, casts) },
	}, nil
}

// nestedKernel casts only the members that belong to a row, since others could fail.
func nestedKernel(env *fn.Env, from types.Type, casts []fn.Overload) fn.Kernel {
	members, converters := vector.ForFields(from.Fields()), make([]*Converter, len(casts))
	for i, cast := range casts {
		converters[i] = NewConverter(env, cast)
	}
	var used, buffer []int32
	return func(call *fn.Call) (err error) {
		if from.Kind == types.KindStruct {
			used = structRows(used[:0], call)
		} else {
			used = elementRows(used[:0], call)
		}
		if len(used) == 0 {
			return nil
		}
		for i, member := range members {
			converters[i].call.Env = call.Env
			member.GatherOrNull(call.Args[0].Children[i], used, &buffer)
			if call.Out.Children[i], err = converters[i].Convert(member, len(used)); err != nil {
				return err
			}
		}
		return nil
	}
}

// structRows lists where each row's fields are, with -1 for NULL.
func structRows(rows []int32, call *fn.Call) []int32 {
	for row := range call.Rows {
		if call.Out.IsNull(row) {
			rows = append(rows, -1)
		} else {
			rows = append(rows, int32(row&call.Args[0].Mask()))
		}
	}
	return rows
}

// elementRows lists the elements of all rows, and gives Out their ranges in that list.
func elementRows(rows []int32, call *fn.Call) []int32 {
	ranges := vector.Values[vector.Range](call.Out)
	for row := range ranges {
		if call.Out.IsNull(row) {
			continue
		}
		elements := call.Args[0].Range(row)
		ranges[row] = vector.Range{Offset: int32(len(rows)), Len: elements.Len}
		rows = vector.Grown(rows, len(rows)+int(elements.Len))
		for i, added := 0, rows[ranges[row].Offset:]; i < len(added); i++ {
			added[i] = elements.Offset + int32(i)
		}
	}
	return rows
}
