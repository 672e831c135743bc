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

// converter reads one block after another, in the same memory.
type converter struct {
	*config
	reader  *semi.JSONReader
	builder *arrowtable.Builder
	rows    *vector.Vector
	used    int     // of the rows
	kept    []int32 // of those that are used
	corrupt int     // the column for the text of a malformed record, or -1
	buffer  []byte
}

func (c *config) newConverter(fields []types.Field) *converter {
	row := types.Struct(fields...)
	return &converter{
		config: c, reader: semi.NewJSONReader(c.Env, row, c.values), builder: arrowtable.NewBuilder(fields), rows: vector.New(row, vector.BatchRows),
		corrupt: slices.IndexFunc(fields, func(f types.Field) bool { return f.Name == c.values.CorruptName && f.Type.Kind == types.KindString }),
	}
}

// convert reads the records of a block. Unless the shape is nil, it gets those that might change the types.
func (c *converter) convert(b block, shape *semi.Shape) ([]*arrowtable.RowGroup, error) {
	err := c.each(b, &c.reader.Document, &c.buffer, func(r record) error {
		err := c.add(b.text, r)
		if shape != nil && (c.reader.Surprised || r.node == malformed || c.Hints != nil) {
			r.addTo(shape, &c.reader.Document)
		}
		return err
	})
	c.flush()
	return c.builder.Finish(), err
}

func (c *converter) add(text *input.Text, r record) error {
	if c.used == vector.BatchRows {
		c.flush()
	}
	row := c.used
	c.used++
	if r.node == malformed {
		for _, column := range c.rows.Children {
			semi.SetNull(column, row)
		}
	} else {
		switch misfit := c.reader.ReadNode(r.node, c.rows, row); {
		case misfit == nil:
			c.kept = append(c.kept, int32(row))
			return nil
		case c.mode == input.FailFast:
			return text.Misfit(r.offset, misfit.Text, misfit.Name, misfit.Type)
		case c.mode == input.DropMalformed:
			return nil
		}
	}
	if c.kept = append(c.kept, int32(row)); c.corrupt >= 0 {
		c.rows.Children[c.corrupt].SetValid(row)
		c.rows.Children[c.corrupt].SetText(row, r.text)
	}
	return nil
}

func (c *converter) flush() {
	switch len(c.kept) {
	case 0:
	case c.used:
		c.builder.AddRows(c.rows.Children, vector.First(c.used))
	default:
		c.builder.AddRows(c.rows.Children, vector.Pick(c.kept))
	}
	c.rows.Reset(vector.BatchRows)
	c.used, c.kept = 0, c.kept[:0]
}
