package collection

import (
	"slices"

	"lakescript/arrowtable/types"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

// arrayArg returns the type of argument i, which must be an array.
func arrayArg(site *fn.Site, i int) (types.Type, error) {
	if t := site.Args[i].Type; t.Kind == types.KindArray && !site.Args[i].Lambda {
		return t, nil
	}
	return types.Null, site.Mismatch(i, "ARRAY")
}

// mapArg returns the type of argument i, which must be a map.
func mapArg(site *fn.Site, i int) (types.Type, error) {
	if t := site.Args[i].Type; t.Kind == types.KindMap && !site.Args[i].Lambda {
		return t, nil
	}
	return types.Null, site.Mismatch(i, "MAP")
}

// arrayOrNullArg is arrayArg for the functions in which Spark also takes an untyped NULL.
func arrayOrNullArg(site *fn.Site, i int) (types.Type, error) {
	if site.Args[i].Type.Kind == types.KindNull {
		return types.Array(types.Null), nil
	}
	return arrayArg(site, i)
}

// mapOrNullArg is arrayOrNullArg for a map.
func mapOrNullArg(site *fn.Site, i int) (types.Type, error) {
	if site.Args[i].Type.Kind == types.KindNull {
		return types.Map(types.Null, types.Null), nil
	}
	return mapArg(site, i)
}

// exactArg fails unless argument i, if there is one, is of that kind or NULL. Spark casts nothing else there.
func exactArg(site *fn.Site, i int, t types.Type) error {
	if i < len(site.Args) && site.Args[i].Type.Kind != t.Kind && site.Args[i].Type.Kind != types.KindNull {
		return site.Mismatch(i, t.SQL())
	}
	return nil
}

// narrowIndexArg fails unless argument i is an integer no wider than INT.
func narrowIndexArg(site *fn.Site, i int) error {
	if t := site.Args[i].Type; !t.IsInteger() || t.Kind == types.KindBigInt {
		return site.Mismatch(i, "INT")
	}
	return nil
}

// resolver makes an overload once the type of the first argument has been checked.
type resolver = func(site *fn.Site, first types.Type) (fn.Overload, error)

// ofArray resolves a function whose first argument is an array.
func ofArray(resolve resolver) func(*fn.Site) (fn.Overload, error) { return after(arrayArg, resolve) }

// ofMap resolves a function whose first argument is a map.
func ofMap(resolve resolver) func(*fn.Site) (fn.Overload, error) { return after(mapArg, resolve) }

// ofArrayOrNull is ofArray that takes an untyped NULL too.
func ofArrayOrNull(resolve resolver) func(*fn.Site) (fn.Overload, error) {
	return after(arrayOrNullArg, resolve)
}

func after(check argCheck, resolve resolver) func(*fn.Site) (fn.Overload, error) {
	return func(site *fn.Site) (fn.Overload, error) {
		first, err := check(site, 0)
		if err != nil {
			return fn.Overload{}, err
		}
		return resolve(site, first)
	}
}

func checkOrderable(site *fn.Site, t types.Type) error {
	if !t.IsOrderable() {
		return sqlerr.InvalidOrderingType.New(site.Name, t.SQL())
	}
	return nil
}

// checkKeyType fails unless a map can have keys of that type.
func checkKeyType(key types.Type) error {
	if key.Contains(func(t types.Type) bool { return t.Kind == types.KindMap || t.Kind == types.KindVariant }) {
		return sqlerr.InvalidMapKeyType.New(key.SQL())
	}
	return nil
}

// widening says how far two element types may be converted to meet. Spark never makes numbers of
// strings for that, and keeps its pre-ANSI rule that an integer and a FLOAT meet in FLOAT.
type widening bool

const (
	tightly widening = false // a decimal meets only an integer type that it holds
	loosely widening = true  // any two numbers meet
)

// meet returns the type in which values of both types are compared or stored.
func (w widening) meet(a, b types.Type) (types.Type, bool) {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	common, ok := fn.CommonType(a, b)
	switch {
	case !ok || a.Kind == types.KindNull || a.Equal(b):
		return common, ok
	case a.IsNested():
		return w.meetNested(a, b)
	case a.IsInterval():
		return common, false
	case a.IsInteger() && b.Kind == types.KindFloat:
		return b, true
	case a.Kind == types.KindDecimal:
		return common, w == loosely
	case b.Kind == types.KindDecimal:
		return common, w == loosely || common.Equal(b)
	}
	return common, (a.Kind == types.KindString) == (b.Kind == types.KindString)
}

func (w widening) meetNested(a, b types.Type) (types.Type, bool) {
	fields := slices.Clone(a.Fields())
	for i, other := range b.Fields() {
		common, ok := w.meet(fields[i].Type, other.Type)
		if !ok {
			return a, false
		}
		fields[i].Type, fields[i].NotNull = common, fields[i].NotNull && other.NotNull
	}
	switch a.Kind {
	case types.KindArray:
		return types.Array(fields[0].Type), true
	case types.KindMap:
		return types.Map(fields[0].Type, fields[1].Type), true
	}
	return types.Struct(fields...), true
}

// elements is meet for the elements of arrays, with its error.
func (w widening) elements(site *fn.Site, a, b types.Type) (types.Type, error) {
	common, ok := w.meet(a, b)
	if !ok {
		return common, sqlerr.ElementTypesDiffer.New(site.Name, a.SQL(), b.SQL())
	}
	return common, nil
}

// comparable is elements for a function that compares them.
func (w widening) comparable(site *fn.Site, a, b types.Type) (types.Type, error) {
	common, err := w.elements(site, a, b)
	if err != nil {
		return common, err
	}
	return common, checkOrderable(site, common)
}

// keys is meet for the keys of maps, with its error.
func (w widening) keys(site *fn.Site, a, b types.Type) (types.Type, error) {
	common, ok := w.meet(a, b)
	if !ok {
		return common, sqlerr.KeyTypesDiffer.New(site.Name, a.SQL(), b.SQL())
	}
	return common, checkOrderable(site, common)
}
