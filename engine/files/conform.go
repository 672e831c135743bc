package files

import (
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
	for file, own := range ofFiles {
		for at, field := range own {
			if types.FieldIndex(own, field.Name) != at {
				return nil, sqlerr.FileUnreadable.New(read.Files[file].Name, "it has two columns named "+types.QuoteName(field.Name))
			}
			hint, hinted := read.Hint(field.Name)
			if hinted {
				field.Type = hint
			}
			i := types.FieldIndex(fields, field.Name)
			if i < 0 {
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
	}
	return a, false
}

// conformer finds wanted columns among those of one file, by name, and gives them the wanted types.
type conformer struct {
	stored  []int             // the fields of the file to read
	places  []int             // for each of stored, its place among the columns
	casts   []*cast.Converter // for each of stored, or nil
	flat    []*vector.Vector
	columns []*vector.Vector // those that the file lacks stay NULL
}

func newConformer(env *fn.Env, file input.File, own, wanted []types.Field) (*conformer, error) {
	c := &conformer{columns: make([]*vector.Vector, len(wanted))}
	for place, field := range wanted {
		i := types.FieldIndex(own, field.Name)
		if i < 0 {
			c.columns[place] = vector.NewScalar(field.Type)
			continue
		}
		var converter *cast.Converter
		if from := own[i].Type; !from.Equal(field.Type) {
			overload, err := cast.Resolve(from, field.Type)
			if err != nil || !sameMembers(from, field.Type) {
				return nil, sqlerr.FileColumnType.New(file.Name, field.Name, field.Type.SQL(), from.SQL())
			}
			converter = cast.NewConverter(env, overload)
		}
		c.stored, c.places, c.casts = append(c.stored, i), append(c.places, place), append(c.casts, converter)
		c.flat = append(c.flat, vector.New(own[i].Type, 0))
	}
	return c, nil
}

// sameMembers reports whether a cast, which matches the members of structs by position, matches them by name too.
func sameMembers(from, to types.Type) bool {
	for i, field := range to.Fields() {
		if from.IsNested() && (types.FieldIndex(from.Fields(), field.Name) != i || !sameMembers(from.Fields()[i].Type, field.Type)) {
			return false
		}
	}
	return true
}

// conform turns the stored fields into the wanted columns.
func (c *conformer) conform(chunk vector.Chunk) (_ vector.Chunk, err error) {
	for i, column := range chunk.Columns {
		if c.casts[i] != nil {
			c.flat[i].Gather(column, vector.First(chunk.Rows))
			if column, err = c.casts[i].Convert(c.flat[i], chunk.Rows); err != nil {
				return vector.Chunk{}, err
			}
		}
		c.columns[c.places[i]] = column
	}
	return vector.Chunk{Columns: c.columns, Rows: chunk.Rows}, nil
}
