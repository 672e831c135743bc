package command

import (
	"slices"

	"lakescript/arrowtable/types"
	"lakescript/engine/syntax"
)

// replaceFields gives the table, or the struct at a path, exactly the listed columns. Those that it has already keep
// their values, so each step is one that ALTER TABLE could take by itself, under the same rules.
func (c *tableChange) replaceFields(parent []string, listed []types.Field) error {
	before, err := c.siblings(parent)
	if err != nil {
		return err
	}
	position := syntax.Position{First: true}
	for _, field := range listed {
		if at := types.FieldIndex(before, field.Name); at >= 0 {
			err = c.restateField(parent, before[at], field, position)
		} else {
			added := syntax.ColumnDef{Name: field.Name, Parent: parent, Type: field.Type, NotNull: field.NotNull, Comment: field.Comment, Position: position}
			err = c.addColumn(added, false)
		}
		if err != nil {
			return err
		}
		position = syntax.Position{After: field.Name}
	}
	return each(before, func(field types.Field) error {
		if types.FieldIndex(listed, field.Name) >= 0 {
			return nil
		}
		return c.dropColumn(nameOf(parent, field), false)
	})
}

func nameOf(parent []string, field types.Field) syntax.Name {
	return syntax.Name{Parts: append(slices.Clip(parent), field.Name)}
}

func (c *tableChange) restateField(parent []string, old, field types.Field, position syntax.Position) error {
	name := nameOf(parent, old)
	if err := c.replaceMembers(name.Parts, old.Type, field.Type); err != nil {
		return err
	}
	return c.alterColumn(syntax.ColumnChange{
		Column: name, Type: &field.Type, Comment: &field.Comment, Position: position,
		SetNotNull: field.NotNull && !old.NotNull, DropNotNull: old.NotNull && !field.NotNull,
	})
}

// replaceMembers applies [tableChange.replaceFields] to the structs within a column.
func (c *tableChange) replaceMembers(path []string, old, t types.Type) error {
	switch {
	case old.Kind != t.Kind:
		return nil
	case t.Kind == types.KindStruct:
		return c.replaceFields(path, t.Fields())
	}
	for i, member := range old.Fields() {
		if err := c.replaceMembers(nameOf(path, member).Parts, member.Type, t.Fields()[i].Type); err != nil {
			return err
		}
	}
	return nil
}
