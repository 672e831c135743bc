package semi

import (
	"encoding/base64"
	"math"
	"strconv"
	"strings"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/builtin/cast"
	"lakescript/engine/datetime"
	"lakescript/engine/fn"
	"lakescript/engine/jsontext"
	"lakescript/engine/variant"
)

// fit says how much of a value was read.
type fit uint8

const (
	whole   fit = iota
	partial     // some field inside it is NULL because it did not fit
	misfit
)

func fitIf(ok bool) fit {
	if ok {
		return whole
	}
	return misfit
}

// nodeReader writes a node into a row that is valid so far.
type nodeReader func(n jsontext.Node, out *vector.Vector, row int) fit

// JSONReader turns JSON texts into values of one type, as from_json does. It belongs to one goroutine.
type JSONReader struct {
	document jsontext.Document
	options  *Options
	env      *fn.Env
	root     nodeReader
	buffer   []byte
}

// NewJSONReader returns a reader for a type whose maps have strings as keys.
func NewJSONReader(env *fn.Env, t types.Type, o *Options) *JSONReader {
	r := &JSONReader{document: jsontext.Document{Dialect: o.Dialect}, options: o, env: env}
	r.root = r.reader(t)
	if t.Kind == types.KindArray && t.Element().Kind == types.KindStruct {
		array, element := r.root, r.reader(t.Element())
		r.root = func(n jsontext.Node, out *vector.Vector, row int) fit {
			if r.document.Kind(n) != jsontext.Object {
				return array(n, out, row)
			}
			return element(n, out.Children[0], openList(out, row, 1))
		}
	}
	return r
}

// Read writes a text into a row that is valid so far, and reports whether it was well formed and fitted
// the type. If not, the fields of a struct that could not be read are NULL. A blank text gives NULL.
func (r *JSONReader) Read(text string, out *vector.Vector, row int) bool {
	result := misfit
	if r.document.Scan(text) {
		if r.document.Kind(0) != jsontext.Null || out.Type.Kind == types.KindVariant {
			result = r.root(0, out, row)
		}
	} else if strings.Trim(text, " \t\r\n") == "" {
		out.SetNull(row)
		return true
	}
	return result.finish(out, row)
}

// finish completes a record, and reports whether it was read whole. A struct is never NULL itself.
func (f fit) finish(out *vector.Vector, row int) bool {
	switch {
	case f != misfit:
	case out.Type.Kind == types.KindStruct:
		out.SetValid(row)
		for _, field := range out.Children {
			field.SetNull(row)
		}
	default:
		out.SetNull(row)
	}
	return f == whole
}

// openList gives a row of an array or a map n new elements, and returns the first.
func openList(out *vector.Vector, row, n int) int {
	start := out.Children[0].Len()
	for _, child := range out.Children {
		child.Resize(start + n)
	}
	out.CloseList(row, start)
	return start
}

// reader makes NULL of a JSON null, and of what does not fit.
func (r *JSONReader) reader(t types.Type) nodeReader {
	read, keepsNull := r.valueReader(t), t.Kind == types.KindVariant
	return func(n jsontext.Node, out *vector.Vector, row int) fit {
		if r.document.Kind(n) == jsontext.Null && !keepsNull {
			out.SetNull(row)
			return whole
		}
		result := read(n, out, row)
		if result == misfit {
			out.SetNull(row)
		}
		return result
	}
}

func (r *JSONReader) valueReader(t types.Type) nodeReader {
	switch t.Kind {
	case types.KindStruct:
		return r.nested(t).readStruct
	case types.KindArray:
		return r.nested(t).readArray
	case types.KindMap:
		return r.nested(t).readMap
	case types.KindVariant:
		return r.variantReader()
	case types.KindBoolean:
		return r.readBoolean
	case types.KindTinyInt, types.KindSmallInt, types.KindInt, types.KindBigInt:
		return r.readInteger
	case types.KindFloat:
		return floatReader(&r.document, cast.ParseFloat)
	case types.KindDouble:
		return floatReader(&r.document, cast.ParseDouble)
	case types.KindString:
		return r.readString
	case types.KindBinary:
		return r.readBinary
	}
	return r.spelledReader(t)
}

// nestedReader reads a struct, an array or a map. It is no closure, in which loops over nodes would allocate.
type nestedReader struct {
	*jsontext.Document
	fields    []types.Field
	members   []nodeReader
	positions map[string]int
	nodes     []jsontext.Node // the value of each field in the present object, or 0
}

func (r *JSONReader) nested(t types.Type) *nestedReader {
	nested := &nestedReader{Document: &r.document, fields: t.Fields(), positions: map[string]int{}, nodes: make([]jsontext.Node, len(t.Fields()))}
	for i, field := range t.Fields() {
		nested.members, nested.positions[field.Name] = append(nested.members, r.reader(field.Type)), i
	}
	return nested
}

func (r *nestedReader) readStruct(n jsontext.Node, out *vector.Vector, row int) (result fit) {
	if r.Kind(n) != jsontext.Object {
		return misfit
	}
	next := 0 // members mostly come in the order of the fields
	for name, value := range r.Members(n) {
		if next < len(r.fields) && r.fields[next].Name == name {
			r.nodes[next], next = value, next+1
		} else if i, ok := r.position(name); ok {
			r.nodes[i], next = value, i+1
		}
	}
	for i, value := range r.nodes {
		if r.nodes[i] = 0; value == 0 {
			out.Children[i].SetNull(row)
		} else if r.members[i](value, out.Children[i], row) != whole {
			result = partial
		}
	}
	return result
}

// position finds a field by its exact name. Among a few, comparing is quicker than hashing.
func (r *nestedReader) position(name string) (i int, ok bool) {
	if len(r.fields) > 8 {
		i, ok = r.positions[name]
		return i, ok
	}
	for i := range r.fields {
		if r.fields[i].Name == name {
			return i, true
		}
	}
	return 0, false
}

func (r *nestedReader) readArray(n jsontext.Node, out *vector.Vector, row int) (result fit) {
	if r.Kind(n) != jsontext.Array {
		return misfit
	}
	at := openList(out, row, r.Len(n))
	for element := range r.Elements(n) {
		result, at = max(result, r.members[0](element, out.Children[0], at)), at+1
	}
	return result
}

func (r *nestedReader) readMap(n jsontext.Node, out *vector.Vector, row int) (result fit) {
	if r.Kind(n) != jsontext.Object {
		return misfit
	}
	at := openList(out, row, r.Len(n))
	for name, value := range r.Members(n) {
		out.Children[0].SetText(at, name)
		result, at = max(result, r.members[1](value, out.Children[1], at)), at+1
	}
	return result
}

func (r *JSONReader) variantReader() nodeReader {
	var builder variant.Builder
	return func(n jsontext.Node, out *vector.Vector, row int) fit {
		builder.Reset()
		err := builder.AddJSON(&r.document, n)
		out.SetBytes(row, builder.Finish())
		return fitIf(err == nil)
	}
}

func (r *JSONReader) readBoolean(n jsontext.Node, out *vector.Vector, row int) fit {
	kind := r.document.Kind(n)
	vector.Values[bool](out)[row] = kind == jsontext.True
	return fitIf(kind == jsontext.True || kind == jsontext.False)
}

func (r *JSONReader) readInteger(n jsontext.Node, out *vector.Vector, row int) fit {
	if r.document.Kind(n) != jsontext.Integer {
		return misfit
	}
	x, ok := cast.ParseInteger[int64](r.document.Text(n))
	out.SetInt(row, x)
	return fitIf(ok && (out.Int(row) == x || x>>8 == 0)) // Jackson lets a TINYINT be unsigned
}

func setInteger(text string, out *vector.Vector, row int) bool {
	x, ok := cast.ParseInteger[int64](text)
	out.SetInt(row, x)
	return ok && out.Int(row) == x
}

func floatReader[T float32 | float64](d *jsontext.Document, parse func(string) (T, bool)) nodeReader {
	return func(n jsontext.Node, out *vector.Vector, row int) fit {
		kind, text := d.Kind(n), d.Text(n)
		if kind != jsontext.Integer && kind != jsontext.Fraction && (d.Dialect&jsontext.NonNumbers == 0 || !jsontext.IsNonNumber(text)) {
			return misfit
		}
		x, ok := parse(text)
		if text == "-0" {
			x = 0
		}
		vector.Values[T](out)[row] = x
		return fitIf(ok)
	}
}

func (r *JSONReader) readString(n jsontext.Node, out *vector.Vector, row int) fit {
	out.SetText(row, nodeText(&r.document, n, narrowed, &r.buffer))
	return whole
}

func (r *JSONReader) readBinary(n jsontext.Node, out *vector.Vector, row int) fit {
	if r.document.Kind(n) != jsontext.String {
		return misfit
	}
	var err error
	r.buffer, err = base64.StdEncoding.AppendDecode(r.buffer[:0], vector.AsBytes(r.document.Text(n)))
	out.SetBytes(row, r.buffer)
	return fitIf(err == nil)
}

// spelledReader serves the types that are read from a string. A decimal may also be a number, and a
// TIMESTAMP a number of seconds.
func (r *JSONReader) spelledReader(t types.Type) nodeReader {
	read := r.options.textReader(r.env, t)
	return func(n jsontext.Node, out *vector.Vector, row int) fit {
		switch kind, text := r.document.Kind(n), r.document.Text(n); {
		case kind == jsontext.String, t.Kind == types.KindDecimal && (kind == jsontext.Integer || kind == jsontext.Fraction):
			return fitIf(read(text, out, row))
		case kind == jsontext.Integer && t.Kind == types.KindTimestamp && setInteger(text, out, row):
			micros, ok := datetime.MulAdd(out.Int(row), 1e6, 0)
			out.SetInt(row, micros)
			return fitIf(ok)
		}
		return misfit
	}
}

// copyStyle says how values are copied from one JSON text to another.
type copyStyle uint8

const (
	asWritten copyStyle = iota
	respelled           // a fraction passes through a DOUBLE, as in Jackson
	narrowed            // and an emoji is escaped too
)

// nodeText returns the value of a string, and any other node as JSON, perhaps in the buffer.
func nodeText(d *jsontext.Document, n jsontext.Node, style copyStyle, buffer *[]byte) string {
	if d.Kind(n) == jsontext.String {
		return d.Text(n)
	}
	*buffer = appendNode((*buffer)[:0], d, n, style)
	return vector.AsText(*buffer)
}

// appendNode writes a node as JSON without blanks.
func appendNode(dst []byte, d *jsontext.Document, n jsontext.Node, style copyStyle) []byte {
	switch kind, text := d.Kind(n), d.Text(n); {
	case kind == jsontext.String:
		return style.quote(dst, text)
	case kind == jsontext.Array:
		dst = append(dst, '[')
		for element := range d.Elements(n) {
			dst = appendNode(jsontext.AppendComma(dst), d, element, style)
		}
		return append(dst, ']')
	case kind == jsontext.Object:
		dst = append(dst, '{')
		for name, value := range d.Members(n) {
			dst = appendNode(append(style.quote(jsontext.AppendComma(dst), name), ':'), d, value, style)
		}
		return append(dst, '}')
	case style >= respelled && (kind == jsontext.Fraction || kind == jsontext.NonNumber):
		x, _ := cast.ParseDouble(text) // the scanner has checked it
		return appendFloat(dst, x, cast.AppendDouble)
	case style >= respelled && kind == jsontext.Integer && len(text) > 1 && (text[0] == '0' || text[:2] == "-0"):
		if x, ok := cast.ParseInteger[int64](text); ok {
			return strconv.AppendInt(dst, x, 10)
		}
	}
	return append(dst, d.Text(n)...)
}

func (s copyStyle) quote(dst []byte, text string) []byte {
	if s == narrowed {
		return jsontext.AppendNarrow(dst, text)
	}
	return jsontext.AppendQuoted(dst, text)
}

// appendFloat puts NaN and the infinities in quotes.
func appendFloat[T float32 | float64](dst []byte, x T, write func([]byte, T) []byte) []byte {
	if math.Abs(float64(x)) <= math.MaxFloat64 {
		return write(dst, x)
	}
	return append(write(append(dst, '"'), x), '"')
}
