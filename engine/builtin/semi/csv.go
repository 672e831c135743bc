package semi

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/builtin/cast"
	"lakescript/engine/decimal"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

// CSV lists the functions of delimited text.
var CSV = []*fn.Function{
	{
		Name: "from_csv", Params: []string{"csvStr", "schema", "options?"},
		Doc:      "Reads one line of CSV as a struct. What does not fit is NULL, or fails with the option mode FAILFAST.",
		Examples: []fn.Example{{SQL: "from_csv('7;pen', 'id INT, item STRING', map('sep', ';'))", Want: "{7, pen}"}},
		Resolve:  resolveFromCSV,
	},
	{
		Name: "to_csv", Params: []string{"expr", "options?"},
		Doc:      "Writes a struct as one line of CSV.",
		Examples: []fn.Example{{SQL: "to_csv(struct(7, 'pen, red'))", Want: `7,"pen, red"`}},
		Resolve:  resolveToCSV,
	},
	{
		Name: "schema_of_csv", Params: []string{"csv", "options?"},
		Doc:      "Returns the type of a constant line of CSV, in the form that from_csv takes.",
		Examples: []fn.Example{{SQL: "schema_of_csv('2.5,true')", Want: "STRUCT<_c0: DOUBLE, _c1: BOOLEAN>"}},
		Resolve:  sampled(describeCSV),
	},
}

// csvDialect is the punctuation of a line. The quote and the escape are one character, or empty.
type csvDialect struct {
	separator, quote, escape, null string
	trimsLeft, trimsRight          bool
}

// csvDialect reads the options. Blanks around a cell are dropped by default only when writing.
func (o *Options) csvDialect(writing bool) (csvDialect, error) {
	trims := func(name string) bool { return strings.EqualFold(o.text(name, strconv.FormatBool(writing)), "true") }
	d := csvDialect{
		separator: strings.ReplaceAll(o.text("sep", o.text("delimiter", ",")), `\t`, "\t"),
		quote:     o.text("quote", `"`), escape: o.text("escape", `\`), null: o.text("nullValue", ""),
		trimsLeft: trims("ignoreLeadingWhiteSpace"), trimsRight: trims("ignoreTrailingWhiteSpace"),
	}
	switch {
	case d.separator == "":
		return d, sqlerr.FileOptionValue.New("sep", "at least one character", "")
	case len(d.quote) > 1:
		return d, sqlerr.FileOptionValue.New("quote", "one ASCII character", d.quote)
	case len(d.escape) > 1:
		return d, sqlerr.FileOptionValue.New("escape", "one ASCII character", d.escape)
	}
	return d, nil
}

func isBlank(r rune) bool { return r <= ' ' }

func (d *csvDialect) trim(cell string) string {
	if d.trimsLeft {
		cell = strings.TrimLeftFunc(cell, isBlank)
	}
	if d.trimsRight {
		cell = strings.TrimRightFunc(cell, isBlank)
	}
	return cell
}

// cut takes the first cell off a line. A quoted cell is unescaped in the buffer.
func (d *csvDialect) cut(line string, buffer *[]byte) (cell, rest string, more bool) {
	cell, rest, more = strings.Cut(line, d.separator)
	if d.quote == "" || !strings.HasPrefix(d.trim(cell), d.quote) {
		return d.trim(cell), rest, more
	}
	line, *buffer = line[strings.Index(line, d.quote):], (*buffer)[:0]
	for at := 1; at < len(line); at++ {
		switch here, next := line[at:at+1], line[at+1:min(at+2, len(line))]; {
		case here == d.escape && (next == d.quote || next == d.escape):
			at++
		case here == d.quote:
			var stray string
			if stray, rest, more = strings.Cut(line[at+1:], d.separator); strings.TrimFunc(stray, isBlank) != "" {
				return line[:at+1+len(stray)], rest, more // the quotes were ordinary characters
			}
			return vector.AsText(*buffer), rest, more
		}
		*buffer = append(*buffer, line[at])
	}
	return vector.AsText(*buffer), "", false
}

func resolveFromCSV(site *fn.Site) (fn.Overload, error) {
	t, err := structSchemaArg(site)
	if err != nil {
		return fn.Overload{}, err
	}
	if i := slices.IndexFunc(t.Fields(), func(f types.Field) bool { return f.Type.IsNested() || f.Type.Kind == types.KindVariant }); i >= 0 {
		return fn.Overload{}, sqlerr.UnsupportedDataType.New(t.Fields()[i].Type.SQL() + " in CSV")
	}
	o, d, err := csvOptionsArg(site, 2)
	if err != nil {
		return fn.Overload{}, err
	}
	return parsed(site, t, o, func(env *fn.Env) recordReader { return lineReader(env, t, o, d) })
}

func csvOptionsArg(site *fn.Site, i int) (o *Options, d csvDialect, err error) {
	if o, err = optionsArg(site, i); err == nil {
		d, err = o.csvDialect(false)
	}
	return o, d, err
}

func lineReader(env *fn.Env, t types.Type, o *Options, d csvDialect) recordReader {
	readers, corrupt, buffer := make([]recordReader, len(t.Fields())), o.corruptField(t), []byte(nil)
	for i, field := range t.Fields() {
		readers[i] = o.cellReader(env, field.Type)
	}
	return func(line string, out *vector.Vector, row int) bool {
		fits, more, isEmpty := true, true, line == ""
		for i, field := range out.Children {
			if i == corrupt {
				continue
			}
			cell, quoted := "", more && d.quote != "" && strings.HasPrefix(line, d.quote)
			if fits = fits && more; more {
				cell, line, more = d.cut(line, &buffer)
			}
			if cell == d.null || cell == "" && !quoted {
				field.SetNull(row)
			} else if !readers[i](cell, field, row) {
				field.SetNull(row)
				fits = false
			}
		}
		return fits && !more || isEmpty
	}
}

func (o *Options) cellReader(env *fn.Env, t types.Type) recordReader {
	switch {
	case t.Kind == types.KindString || t.Kind == types.KindBinary:
		return func(text string, out *vector.Vector, row int) bool {
			out.SetText(row, text)
			return true
		}
	case t.IsInteger():
		return func(text string, out *vector.Vector, row int) bool {
			return len(strings.TrimFunc(text, isBlank)) == len(text) && setInteger(text, out, row)
		}
	case t.Kind == types.KindBoolean:
		return func(text string, out *vector.Vector, row int) bool {
			isTrue := strings.EqualFold(text, "true")
			vector.Values[bool](out)[row] = isTrue
			return isTrue || strings.EqualFold(text, "false")
		}
	case t.Kind == types.KindFloat:
		return floatCellReader(o, cast.ParseFloat)
	case t.Kind == types.KindDouble:
		return floatCellReader(o, cast.ParseDouble)
	}
	return o.textReader(env, t)
}

func floatCellReader[T float32 | float64](o *Options, parse func(string) (T, bool)) recordReader {
	words := []string{o.text("nanValue", "NaN"), o.text("positiveInf", "Inf"), o.text("negativeInf", "-Inf")}
	values := []T{T(math.NaN()), T(math.Inf(1)), T(math.Inf(-1))}
	return func(text string, out *vector.Vector, row int) bool {
		if i := slices.Index(words, text); i >= 0 {
			vector.Values[T](out)[row] = values[i]
			return true
		}
		x, ok := parse(text)
		vector.Values[T](out)[row] = x
		return ok && (!strings.ContainsAny(text, "nN") || strings.HasSuffix(text, "Infinity") || text == "NaN")
	}
}

func describeCSV(o *Options, line string) (string, error) {
	d, err := o.csvDialect(false)
	var fields []types.Field
	for more := err == nil; more; {
		var cell string
		if cell, line, more = d.cut(line, new([]byte)); cell == d.null {
			cell = ""
		}
		fields = append(fields, types.Field{Name: "_c" + strconv.Itoa(len(fields)), Type: o.inferCell(cell)})
	}
	return types.Struct(fields...).SQL(), err
}

func (o *Options) inferCell(cell string) types.Type {
	candidates := []types.Type{types.Int, types.BigInt}
	if _, t, err := decimal.ParseLiteral(cell); err == nil && t.Scale == 0 && !strings.ContainsAny(cell, "eE") {
		candidates = append(candidates, t)
	}
	return o.firstFit(cell, append(candidates, types.Double))
}

// firstFit returns the first type that reads a text: one of some numeric types, a date, a timestamp, BOOLEAN or STRING.
func (o *Options) firstFit(cell string, candidates []types.Type) types.Type {
	if o.prefersDate && (o.parsers[types.KindDate] != nil || len(cell) == len("2024-01-31")) {
		candidates = append(candidates, types.Date)
	}
	for _, t := range append(candidates, types.Timestamp, types.Boolean) {
		if o.cellReader(fn.NewEnv(), t)(cell, vector.New(t, 1), 0) {
			return t
		}
	}
	return types.String
}

func resolveToCSV(site *fn.Site) (fn.Overload, error) {
	t := site.Args[0].Type
	if t.Kind != types.KindStruct || t.Contains(func(t types.Type) bool { return t.Kind == types.KindVariant }) {
		return fn.Overload{}, site.Mismatch(0, "a STRUCT without VARIANT")
	}
	o, err := optionsArg(site, 1)
	if err != nil {
		return fn.Overload{}, err
	}
	lines, err := o.CSVLines()
	return written(site, func(env *fn.Env) cast.Formatter {
		return lines.Writer(t.Fields(), func(t types.Type) cast.Formatter { return o.CSVCell(env, t) })
	}), err
}
