package aggregate

import (
	"fmt"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/builtin/cast"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

// needRange fails unless argument i is a constant integer within the bounds.
func needRange(site *fn.Site, i int, name string, low, high int64) error {
	x, ok, err := site.ConstantInt(i)
	switch {
	case err != nil:
		return err
	case !ok:
		return sqlerr.UnexpectedNull.New(name)
	case x < low || x > high:
		return sqlerr.ValueOutOfRange.New(name, fmt.Sprintf("[%d, %d]", low, high), x)
	}
	return nil
}

// constantAs returns a constant argument, cast to a type. It must not be NULL.
func constantAs(site *fn.Site, i int, name string, t types.Type) (*vector.Vector, error) {
	arg := site.Args[i]
	if err := site.Expect(i, t); err != nil {
		return nil, err
	}
	switch {
	case arg.Value == nil:
		return nil, sqlerr.NonFoldableInput.New(i+1, site.Name)
	case arg.Value.IsNull(0):
		return nil, sqlerr.UnexpectedNull.New(name)
	}
	conversion, err := cast.Resolve(arg.Type, t)
	if err != nil {
		return nil, err
	}
	return cast.NewConverter(site.Env, conversion).Convert(arg.Value, 1)
}

// constantFlag returns a constant BOOLEAN argument.
func constantFlag(site *fn.Site, i int) (bool, error) {
	switch arg := site.Args[i]; {
	case arg.Value == nil:
		return false, sqlerr.NonFoldableArgument.New("flag", site.Name, "BOOLEAN")
	case arg.Type.Kind != types.KindBoolean && arg.Type.Kind != types.KindNull:
		return false, site.Mismatch(i, "BOOLEAN")
	}
	value, err := constantAs(site, i, "flag", types.Boolean)
	return err == nil && vector.At[bool](value, 0), err
}
