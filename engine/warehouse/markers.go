package warehouse

import (
	"cmp"
	"maps"
	"slices"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/builtin/cast"
	"lakescript/engine/catalog"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
	"lakescript/engine/syntax"
)

// marker is the value that a parameter marker had when a view or a function was made.
type marker struct {
	Offset int32  `json:"offset"` // in the bytes of the entry's SQL
	Type   string `json:"type"`
	Value  []byte `json:"value"` // cast to a string in UTC, or nil for NULL
}

func markersOf(origin *catalog.Origin, start int32) (markers []marker, err error) {
	values := map[int32]*vector.Vector{}
	maps.Copy(values, origin.Restored)
	for parameter, value := range origin.Markers {
		values[parameter.At.Start-start] = value
	}
	for offset, value := range values {
		m := marker{Offset: offset, Type: value.Type.SQL()}
		if t := value.Type; t.IsNested() || t.Kind == types.KindVariant || t.Kind == types.KindCalendar {
			return nil, sqlerr.Unsupported.New("keeping a parameter of type " + t.SQL() + " in a warehouse")
		}
		if !value.IsNull(0) {
			m.Value = cast.NewFormatter(fn.NewEnv(), value.Type)([]byte{}, value, 0)
		}
		markers = append(markers, m)
	}
	slices.SortFunc(markers, func(a, b marker) int { return cmp.Compare(a.Offset, b.Offset) })
	return markers, nil
}

func (m marker) value() (*vector.Vector, error) {
	t, err := syntax.ParseType(m.Type)
	if err != nil || m.Value == nil {
		return vector.NewScalar(t), err
	}
	overload, err := cast.Resolve(types.String, t)
	if err != nil {
		return nil, err
	}
	value, err := cast.NewConverter(fn.NewEnv(), overload).Convert(vector.TextScalar(types.String, string(m.Value)), 1)
	if err != nil {
		return nil, err
	}
	return vector.ScalarAt(value, 0), nil
}
