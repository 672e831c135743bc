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
	"lakescript/engine/decimal"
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
	Document jsontext.Document

	options *Options
	env     *fn.Env
	root    nodeReader
	buffer  []byte
	misfit  *Misfit // the first in the present record of a file
}

// Misfit is a value that is not of the type of its place.
type Misfit struct {
	types.Field // named by its path
	Text        string
}

// NewJSONReader returns a reader for a type whose maps have strings as keys.
func NewJSONReader(env *fn.Env, t types.Type, o *Options) *JSONReader {
	r := &JSONReader{Document: jsontext.Document{Dialect: o.Dialect}, options: o, env: env}
	r.root = r.reader(types.Field{Type: t})
	if t.Kind == types.KindArray && t.Element().Kind == types.KindStruct {
		array, element := r.root, r.reader(types.Field{Type: t.Element()})
		r.root = func(n jsontext.Node, out *vector.Vector, row int) fit {
			if r.Document.Kind(n) != jsontext.Object {
				return array(n, out, row)
			}
			return element(n, out.Children[0], openList(out, row, 1))
		}
	}
	return r
}

// ReadNode writes a node of a file's document into a row that is valid so far. It returns the first part that
// did not fit, or nil.
func (r *JSONReader) ReadNode(n jsontext.Node, out *vector.Vector, row int) *Misfit {
	r.misfit = nil
	r.root(n, out, row)
	return r.misfit
}

// read writes a text into a row that is valid so far, and reports whether it was well formed and fitted
// the type. If not, the fields of a struct that could not be read are NULL. A blank text gives NULL.
func (r *JSONReader) read(text string, out *vector.Vector, row int) bool {
	result := misfit
	if r.Document.Scan(text) {
		if r.Document.Kind(0) != jsontext.Null || out.Type.Kind == types.KindVariant {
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
func (r *JSONReader) reader(place types.Field) nodeReader {
	read, keepsNull := r.valueReader(place), place.Type.Kind == types.KindVariant
	return func(n jsontext.Node, out *vector.Vector, row int) fit {
		if r.Document.Kind(n) == jsontext.Null && !keepsNull {
			SetNull(out, row)
			return whole
		}
		result := read(n, out, row)
		if result != misfit {
			return result
		}
		if SetNull(out, row); r.options.ofFile && r.misfit == nil {
			r.misfit = &Misfit{place, string(appendNode(nil, &r.Document, n, asWritten))}
		}
		return misfit
	}
}

// SetNull makes a row NULL, and in a struct its fields too.
func SetNull(v *vector.Vector, row int) {
	if v.SetNull(row); v.Type.Kind == types.KindStruct {
		for _, field := range v.Children {
			SetNull(field, row)
		}
	}
}

func (r *JSONReader) valueReader(place types.Field) nodeReader {
	t := place.Type
	switch t.Kind {
	case types.KindStruct:
		return r.nested(place).readStruct
	case types.KindArray:
		return r.nested(place).readArray
	case types.KindMap:
		return r.nested(place).readMap
	case types.KindVariant:
		return r.variantReader()
	case types.KindBoolean:
		return r.orQuoted(t, r.readBoolean)
	case types.KindTinyInt, types.KindSmallInt, types.KindInt, types.KindBigInt:
		return r.orQuoted(t, r.readInteger)
	case types.KindFloat:
		return r.orQuoted(t, floatReader(&r.Document, cast.ParseFloat))
	case types.KindDouble:
		return r.orQuoted(t, floatReader(&r.Document, cast.ParseDouble))
	case types.KindString:
		return r.readString
	case types.KindBinary:
		return r.readBinary
	}
	return r.spelledReader(t)
}

// orQuoted lets a file have a number or a boolean in quotes.
func (r *JSONReader) orQuoted(t types.Type, read nodeReader) nodeReader {
	if !r.options.ofFile {
		return read
	}
	parse := r.options.textReader(r.env, t)
	return func(n jsontext.Node, out *vector.Vector, row int) fit {
		if r.Document.Kind(n) == jsontext.String {
			return fitIf(parse(r.Document.Text(n), out, row))
		}
		return read(n, out, row)
	}
}

// nestedReader reads a struct, an array or a map. It is no closure, in which loops over nodes would allocate.
type nestedReader struct {
	*jsontext.Document
	names   names
	members []nodeReader
	nodes   []jsontext.Node // the value of each field in the present object, or 0
}

func (r *JSONReader) nested(place types.Field) *nestedReader {
	fields := place.Type.Fields()
	nested := &nestedReader{Document: &r.Document, names: names{anyCase: r.options.ofFile}, nodes: make([]jsontext.Node, len(fields))}
	for _, field := range fields {
		if nested.names.add(field.Name); place.Name != "" {
			field.Name = place.Name + "." + field.Name
		}
		nested.members = append(nested.members, r.reader(field))
	}
	return nested
}

func (r *nestedReader) readStruct(n jsontext.Node, out *vector.Vector, row int) (result fit) {
	if r.Kind(n) != jsontext.Object {
		return misfit
	}
	next := 0
	for name, value := range r.Members(n) {
		if i := r.names.find(name, next); i >= 0 {
			r.nodes[i], next = value, i+1
		}
	}
	for i, value := range r.nodes {
		if r.nodes[i] = 0; value == 0 {
			SetNull(out.Children[i], row)
		} else if r.members[i](value, out.Children[i], row) != whole {
			result = partial
		}
	}
	return result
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
		return fitIf(builder.AddJSON(&r.Document, n) == nil && builder.Store(out, row) == nil)
	}
}

func (r *JSONReader) readBoolean(n jsontext.Node, out *vector.Vector, row int) fit {
	kind := r.Document.Kind(n)
	vector.Values[bool](out)[row] = kind == jsontext.True
	return fitIf(kind == jsontext.True || kind == jsontext.False)
}

func (r *JSONReader) readInteger(n jsontext.Node, out *vector.Vector, row int) fit {
	if r.Document.Kind(n) != jsontext.Integer {
		return misfit
	}
	x, ok := cast.ParseInteger[int64](r.Document.Text(n))
	out.SetInt(row, x)
	return fitIf(ok && (out.Int(row) == x || x>>8 == 0 && !r.options.ofFile)) // Jackson lets a TINYINT be unsigned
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
	style := narrowed
	if r.options.ofFile {
		style = asWritten
	}
	out.SetText(row, nodeText(&r.Document, n, style, &r.buffer))
	return whole
}

func (r *JSONReader) readBinary(n jsontext.Node, out *vector.Vector, row int) fit {
	if r.Document.Kind(n) != jsontext.String {
		return misfit
	}
	var err error
	r.buffer, err = base64.StdEncoding.AppendDecode(r.buffer[:0], vector.AsBytes(r.Document.Text(n)))
	out.SetBytes(row, r.buffer)
	return fitIf(err == nil)
}

// spelledReader serves the types that are read from a string. A decimal may also be a number, and a
// TIMESTAMP a number of seconds.
func (r *JSONReader) spelledReader(t types.Type) nodeReader {
	read := r.options.textReader(r.env, t)
	return func(n jsontext.Node, out *vector.Vector, row int) fit {
		switch kind, text := r.Document.Kind(n), r.Document.Text(n); {
		case kind == jsontext.String && t.Kind == types.KindDate: // Spark 1.5 wrote dates as the text of a count of days
			return fitIf(read(text, out, row) || setInteger(text, out, row))
		case kind == jsontext.String:
			return fitIf(read(text, out, row))
		case t.Kind == types.KindDecimal && (kind == jsontext.Integer || kind == jsontext.Fraction):
			x, err := decimal.Parse(text, t)
			decimal.Set(out, row, x)
			return fitIf(err == nil)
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
