package json

import (
	"slices"

	"lakescript/arrowtable"
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/builtin/semi"
	"lakescript/engine/files/input"
	"lakescript/engine/sqlerr"
)

// checkTypes refuses columns that JSON cannot fill.
func checkTypes(fields []types.Field) error {
	for _, field := range fields {
		if field.Type.Contains(func(t types.Type) bool { return t.Kind == types.KindMap && t.Key().Kind != types.KindString }) {
			return sqlerr.Unsupported.New("reading JSON as " + field.Type.SQL())
		}
	}
	return nil
}

// convert reads the records of a block, and adds them to a shape too unless that is nil.
func (c *config) convert(b block, fields []types.Field, shape *semi.Shape) ([]*arrowtable.RowGroup, error) {
	rows, builder := vector.New(types.Struct(fields...), vector.BatchRows), arrowtable.NewBuilder(fields)
	reader := semi.NewJSONReader(c.Env, rows.Type, c.values)
	corrupt := slices.IndexFunc(fields, func(f types.Field) bool { return f.Name == c.values.CorruptName && f.Type.Kind == types.KindString })
	used, kept := 0, make([]int32, 0, vector.BatchRows)
	flush := func() {
		if len(kept) == used {
			builder.AddRows(rows.Children, vector.First(used))
		} else {
			builder.AddRows(rows.Children, vector.Pick(kept))
		}
		rows.Reset(vector.BatchRows)
		used, kept = 0, kept[:0]
	}
	err := c.each(b, &reader.Document, func(r record) error {
		if shape != nil {
			r.addTo(shape, &reader.Document)
		}
		if used == vector.BatchRows {
			flush()
		}
		row := used
		used++
		if r.node == malformed {
			for _, column := range rows.Children {
				semi.SetNull(column, row)
			}
		} else if misfit := reader.ReadNode(r.node, rows, row); misfit == nil {
			kept = append(kept, int32(row))
			return nil
		} else if c.mode == input.FailFast {
			return b.text.Misfit(r.offset, misfit.Text, misfit.Name, misfit.Type)
		} else if c.mode == input.DropMalformed {
			return nil
		}
		if kept = append(kept, int32(row)); corrupt >= 0 {
			rows.Children[corrupt].SetValid(row)
			rows.Children[corrupt].SetText(row, r.text)
		}
		return nil
	})
	flush()
	return builder.Finish(), err
}
