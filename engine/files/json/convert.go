package json

import (
	"slices"

	"github.com/valyala/fastjson"

	"lakescript/arrowtable"
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/datetime"
	"lakescript/engine/files/cells"
	"lakescript/engine/files/input"
	"lakescript/engine/sqlerr"
)

// writer puts the values of one place of the records into vectors.
type writer struct {
	name     string
	typ      types.Type
	names    names
	children []*writer
	leaf     *cells.Converter
	text     []byte
	misfit   *misfit // shared by all the writers of a block
}

// misfit is the first value of a record that is not of its place's type.
type misfit struct {
	place *writer
	text  string
}

func (c *config) newWriter(field types.Field, found *misfit) (*writer, error) {
	w := &writer{name: field.Name, typ: field.Type, misfit: found}
	switch t := field.Type; {
	case t.Kind == types.KindBinary || t.Kind == types.KindMap && t.Key().Kind != types.KindString:
		return nil, sqlerr.Unsupported.New("reading JSON as " + t.SQL())
	case !t.IsNested():
		readings, err := c.styles.As(t)
		w.leaf = cells.NewConverter(c.Env, readings)
		return w, err
	}
	for _, member := range field.Type.Fields() {
		if w.names.add(member.Name); field.Name != "" {
			member.Name = field.Name + "." + member.Name
		}
		child, err := c.newWriter(member, found)
		if err != nil {
			return nil, err
		}
		w.children = append(w.children, child)
	}
	return w, nil
}

func (c *config) convert(b block, fields []types.Field, see func(record)) ([]*arrowtable.RowGroup, error) {
	var found misfit
	root, err := c.newWriter(types.Field{Type: types.Struct(fields...)}, &found)
	if err != nil {
		return nil, err
	}
	rows, builder := vector.New(root.typ, 0), arrowtable.NewBuilder(fields)
	flush := func() {
		builder.Add(vector.Chunk{Columns: rows.Children, Rows: rows.Len()})
		rows.Reset(0)
	}
	corrupt := slices.IndexFunc(fields, func(f types.Field) bool { return f.Name == c.corrupt && f.Type.Kind == types.KindString })
	err = c.each(b, func(r record) error {
		if see(r); rows.Len() == vector.BatchRows {
			flush()
		}
		row := rows.Len()
		found = misfit{}
		switch root.append(rows, r.value); {
		case r.value != nil && found.place == nil:
		case c.mode == input.FailFast:
			return b.text.Misfit(r.offset, found.text, found.place.name, found.place.typ)
		case c.mode == input.DropMalformed:
			rows.Resize(row)
		case corrupt >= 0:
			rows.Children[corrupt].SetValid(row)
			rows.Children[corrupt].SetBytes(row, r.text)
		}
		return nil
	})
	flush()
	return builder.Finish(), err
}

func (w *writer) append(v *vector.Vector, value *fastjson.Value) {
	v.Resize(v.Len() + 1)
	w.write(v, v.Len()-1, value)
}

func setNull(v *vector.Vector, row int) {
	if v.SetNull(row); v.Type.Kind == types.KindStruct {
		for _, child := range v.Children {
			setNull(child, row)
		}
	}
}

func (w *writer) write(v *vector.Vector, row int, value *fastjson.Value) {
	switch {
	case value == nil || value.Type() == fastjson.TypeNull:
		setNull(v, row)
	case w.fill(v, row, value):
		v.SetValid(row)
	default:
		if setNull(v, row); w.misfit.place == nil {
			*w.misfit = misfit{w, value.String()}
		}
	}
}

// fill reports whether the value is of the writer's type.
func (w *writer) fill(v *vector.Vector, row int, value *fastjson.Value) bool {
	switch kind := w.typ.Kind; {
	case w.leaf != nil:
		return w.fillLeaf(v, row, value)
	case kind == types.KindArray && value.Type() == fastjson.TypeArray:
		start := v.Children[0].Len()
		for _, element := range value.GetArray() {
			w.children[0].append(v.Children[0], element)
		}
		v.CloseList(row, start)
	case kind == types.KindArray || value.Type() != fastjson.TypeObject:
		return false
	case kind == types.KindMap:
		start := v.Children[0].Len()
		value.GetObject().Visit(func(name []byte, member *fastjson.Value) {
			v.Children[0].AppendText(vector.AsText(name))
			w.children[1].append(v.Children[1], member)
		})
		v.CloseList(row, start)
	default:
		setNull(v, row)
		value.GetObject().Visit(func(name []byte, member *fastjson.Value) {
			if i := w.names.find(name); i >= 0 {
				w.children[i].write(v.Children[i], row, member)
			}
		})
	}
	return true
}

// fillLeaf gives a STRING the JSON of any value that is no string.
func (w *writer) fillLeaf(v *vector.Vector, row int, value *fastjson.Value) bool {
	text := value.GetStringBytes()
	if value.Type() != fastjson.TypeString {
		w.text = value.MarshalTo(w.text[:0])
		text = w.text
	}
	switch kind := w.typ.Kind; {
	case kind == types.KindString:
		v.SetBytes(row, text)
		return true
	case kind == types.KindTimestamp && value.Type() == fastjson.TypeNumber:
		seconds, err := value.Int64()
		micros, fits := datetime.MulAdd(seconds, datetime.MicrosPerSecond, 0)
		v.SetInt(row, micros)
		return err == nil && fits
	case w.typ.IsDatetime() && value.Type() != fastjson.TypeString:
		return false
	}
	return w.leaf.Parse(vector.AsText(text), v, row)
}
