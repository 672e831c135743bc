package files

import (
	"slices"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/builtin/cast"
	"lakescript/engine/files/input"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

// mergedFields returns the columns of files that carry their types: those that were asked for, or else
// those of all the files, by name.
func mergedFields(read input.Request, ofFiles [][]types.Field) ([]types.Field, error) {
	if read.Schema != nil {
		return read.Schema, nil
	}
	var fields []types.Field
	names := input.Names{}
	for file, own := range ofFiles {
		if file > 0 && slices.EqualFunc(own, ofFiles[file-1], isAlike) {
			continue
		}
		ownNames := input.Names{}
		for at, field := range own {
			if !ownNames.Add(field.Name, at) {
				return nil, sqlerr.FileUnreadable.New(read.Files[file].Name, "it has two columns named "+types.QuoteName(field.Name))
			}
			hint, hinted := read.Hint(field.Name)
			if hinted {
				field.Type = hint
			}
			if i := names.Index(field.Name); names.Add(field.Name, len(fields)) {
				fields = append(fields, types.Field{Name: field.Name, Type: field.Type})
			} else if wider, ok := widened(fields[i].Type, field.Type); ok {
				fields[i].Type = wider
			} else {
				return nil, sqlerr.FileColumnType.New(read.Files[file].Name, field.Name, fields[i].Type.SQL(), field.Type.SQL()).
					Hint("Give the column one type with schemaHints.")
			}
		}
	}
	return fields, nil
}

func isAlike(a, b types.Field) bool { return a.Name == b.Name && a.Type.Equal(b.Type) }

// widened returns that of two types which holds the values of both.
func widened(a, b types.Type) (types.Type, bool) {
	switch {
	case a.Equal(b) || b.Kind == types.KindNull:
		return a, true
	case a.Kind == types.KindNull:
		return b, true
	case a.IsInteger() && b.IsInteger() || a.IsFloating() && b.IsFloating():
		return types.Type{Kind: max(a.Kind, b.Kind)}, true
	case a.Kind == types.KindDecimal && b.Kind == types.KindDecimal && a.Scale == b.Scale:
		return types.Decimal(int(max(a.Precision, b.Precision)), int(a.Scale)), true
	case a.IsNested() && a.Kind == b.Kind:
		return widenedParts(a, b)
	}
	return a, false
}

// widenedParts gives a struct the members of both, by name.
func widenedParts(a, b types.Type) (_ types.Type, ok bool) {
	parts := slices.Clone(a.Fields())
	for i, part := range b.Fields() {
		if a.Kind == types.KindStruct {
			i = types.FieldIndex(parts, part.Name)
		}
		if i < 0 {
			parts = append(parts, types.Field{Name: part.Name, Type: part.Type})
		} else if parts[i].Type, ok = widened(parts[i].Type, part.Type); !ok {
			return a, false
		}
	}
	switch a.Kind {
	case types.KindArray:
		return types.Array(parts[0].Type), true
	case types.KindMap:
		return types.Map(parts[0].Type, parts[1].Type), true
	}
	return types.Struct(parts...), true
}

// conformer finds wanted columns among those of one file, by name, and gives them the wanted types.
type conformer struct {
	stored  []int            // the fields of the file to read
	types   []types.Type     // of each of stored, in the file
	places  []int            // for each of stored, its place among the columns
	casts   []conversion     // for each of stored
	columns []*vector.Vector // those that the file lacks stay NULL
}

func newConformer(env *fn.Env, file input.File, own, wanted []types.Field) (*conformer, error) {
	c, names := &conformer{columns: make([]*vector.Vector, len(wanted))}, input.NamesOf(own)
	for place, field := range wanted {
		i := names.Index(field.Name)
		if i < 0 {
			c.columns[place] = vector.NewScalar(field.Type)
			continue
		}
		convert := newConversion(env, own[i].Type, field.Type)
		if convert == nil {
			return nil, sqlerr.FileColumnType.New(file.Name, field.Name, field.Type.SQL(), own[i].Type.SQL())
		}
		c.stored, c.places, c.casts = append(c.stored, i), append(c.places, place), append(c.casts, convert)
		c.types = append(c.types, own[i].Type)
	}
	return c, nil
}

// conversion gives some rows another type. Its result is good until it is called again.
type conversion func(v *vector.Vector, rows int) (*vector.Vector, error)

// newConversion is CAST, except that the members of structs match by name. It returns nil if there is no such cast.
func newConversion(env *fn.Env, from, to types.Type) conversion {
	if from.Equal(to) {
		return func(v *vector.Vector, _ int) (*vector.Vector, error) { return v, nil }
	}
	if from.IsNested() && from.Kind == to.Kind {
		return nestedConversion(env, from, to)
	}
	overload, err := cast.Resolve(from, to)
	if err != nil {
		return nil
	}
	converter, flat := cast.NewConverter(env, overload), vector.New(from, 0)
	return func(v *vector.Vector, rows int) (*vector.Vector, error) {
		flat.Gather(v, vector.First(rows))
		return converter.Convert(flat, rows)
	}
}

func nestedConversion(env *fn.Env, from, to types.Type) conversion {
	sources, parts := make([]int, len(to.Fields())), make([]conversion, len(to.Fields()))
	for i, part := range to.Fields() {
		if sources[i] = i; to.Kind == types.KindStruct {
			sources[i] = types.FieldIndex(from.Fields(), part.Name)
		}
		if sources[i] < 0 {
			continue
		}
		if parts[i] = newConversion(env, from.Fields()[sources[i]].Type, part.Type); parts[i] == nil {
			return nil
		}
	}
	flat, result := vector.New(from, 0), vector.New(to, 0)
	return func(v *vector.Vector, rows int) (_ *vector.Vector, err error) {
		flat.Gather(v, vector.First(rows))
		result.Reset(rows)
		if result.InheritNulls(flat); to.Kind != types.KindStruct {
			copy(vector.Values[vector.Range](result), vector.Values[vector.Range](flat))
		}
		for i, source := range sources {
			if source < 0 {
				result.Children[i].SetAllNull()
			} else if result.Children[i], err = parts[i](flat.Children[source], flat.Children[source].Len()); err != nil {
				return nil, err
			}
		}
		return result, nil
	}
}

// conform turns the stored fields into the wanted columns.
func (c *conformer) conform(chunk vector.Chunk) (_ vector.Chunk, err error) {
	for i, column := range chunk.Columns {
		if c.columns[c.places[i]], err = c.casts[i](column, chunk.Rows); err != nil {
			return vector.Chunk{}, err
		}
	}
	return vector.Chunk{Columns: c.columns, Rows: chunk.Rows}, nil
}
