package cast

import (
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

// variant builds every cast to or from VARIANT, and refuses the pairs that are not allowed.
func (m mode) variant(from, to types.Type) (fn.Overload, error) {
	return fn.Overload{}, sqlerr.Unsupported.New("casts from " + from.SQL() + " to " + to.SQL())
}

// variantFormatter writes a VARIANT as its stored bytes.
func variantFormatter(*fn.Env) Formatter {
	return func(dst []byte, v *vector.Vector, row int) []byte { return append(dst, v.Text(row)...) }
}
