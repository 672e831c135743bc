package collection

import (
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

// keyChecker upholds the rules for the keys of maps.
type keyChecker struct {
	valueSet
	floats *vector.Vector
}

// withOneZero returns a copy of floating-point keys in which -0.0 is 0.0.
func (s *keyChecker) withOneZero(keys *vector.Vector) *vector.Vector {
	if s.floats == nil {
		s.floats = vector.New(keys.Type, 0)
	}
	s.floats.Reset(0)
	s.floats.Append(keys, vector.First(keys.Len()))
	if keys.Layout() == types.LayoutFloat32 {
		unsignZeros(vector.Values[float32](s.floats))
	} else {
		unsignZeros(vector.Values[float64](s.floats))
	}
	return s.floats
}

func unsignZeros[T float32 | float64](values []T) {
	for i, x := range values {
		if x == 0 {
			values[i] = 0
		}
	}
}

// check fails if one of the first rows of a new map vector has a NULL key or a key twice.
func (s *keyChecker) check(env *fn.Env, maps *vector.Vector, rows int) error {
	if maps.Children[0].Type.IsFloating() {
		maps.Children[0] = s.withOneZero(maps.Children[0])
	}
	keys := maps.Children[0]
	s.open(env, keys)
	for row, entries := range ranges(maps)[:rows] {
		if maps.IsNull(row) {
			continue
		}
		s.clear(entries.Len)
		for i := entries.Offset; i < entries.End(); i++ {
			if keys.IsNull(int(i)) {
				return sqlerr.NullMapKey.New()
			}
			if _, added := s.add(i); !added {
				return sqlerr.DuplicateMapKey.New(textOf(env, keys, int(i)))
			}
		}
		if err := env.Check(); err != nil {
			return err
		}
	}
	return nil
}

// withCheckedKeys makes an overload that returns a flat map fail on a NULL key or a repeated one.
func withCheckedKeys(o fn.Overload) fn.Overload {
	build := o.NewKernel
	o.Infallible, o.NewKernel = false, func(env *fn.Env) fn.Kernel {
		kernel, keys := build(env), new(keyChecker)
		return func(call *fn.Call) error {
			if err := kernel(call); err != nil {
				return err
			}
			return keys.check(env, call.Out, call.Out.Len())
		}
	}
	return o
}
