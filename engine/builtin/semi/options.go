package semi

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/builtin/cast"
	"lakescript/engine/datetime"
	"lakescript/engine/decimal"
	"lakescript/engine/fn"
	"lakescript/engine/jsontext"
	"lakescript/engine/sqlerr"
)

// Options are the checked options of a JSON or CSV format. They are immutable. As in Spark, an unknown
// name is ignored.
type Options struct {
	Dialect jsontext.Dialect

	values                                           map[string]string
	zone                                             *time.Location // nil for the session's
	parsers                                          map[types.Kind]*datetime.Parser
	formatters                                       map[types.Kind]*datetime.Formatter
	primitivesAsString, prefersDecimal, infersTimes  bool
	dropsNullFields, skipsNulls, pretty, prefersDate bool
	quotesAll, escapesQuotes                         bool
}

// optionsArg reads the options in argument i, if there is one.
func optionsArg(site *fn.Site, i int) (*Options, error) {
	values := map[string]string{}
	if i >= len(site.Args) {
		return NewOptions(values)
	}
	arg := site.Args[i]
	if arg.Type.Kind != types.KindMap || arg.Value == nil || arg.Value.IsNull(0) {
		return nil, sqlerr.OptionsNotMap.New()
	}
	if arg.Type.Key().Kind != types.KindString || arg.Type.Value().Kind != types.KindString {
		return nil, sqlerr.OptionsNotStrings.New(arg.Type.SQL())
	}
	entries, names, texts := arg.Value.Range(0), arg.Value.Children[0], arg.Value.Children[1]
	for j := int(entries.Offset); j < int(entries.End()); j++ {
		if !texts.IsNull(j) {
			values[strings.Clone(strings.ToLower(names.Text(j)))] = strings.Clone(texts.Text(j))
		}
	}
	return NewOptions(values)
}

// NewOptions checks options, whose names are in lower case.
func NewOptions(values map[string]string) (o *Options, err error) {
	o = &Options{values: values}
	flag := func(name string, otherwise bool) bool {
		text := strings.ToLower(o.text(name, ""))
		if text != "" && text != "true" && text != "false" {
			err = sqlerr.FileOptionValue.New(name, "true or false", text)
		}
		return text == "true" || text == "" && otherwise
	}
	for liberty, name := range map[jsontext.Dialect]string{
		jsontext.SingleQuotes: "allowSingleQuotes", jsontext.NonNumbers: "allowNonNumericNumbers",
		jsontext.ControlCharacters: "allowUnquotedControlChars", jsontext.LeadingZeros: "allowNumericLeadingZeros",
		jsontext.Comments: "allowComments", jsontext.BareNames: "allowUnquotedFieldNames",
		jsontext.AnyEscape: "allowBackslashEscapingAnyCharacter",
	} {
		if flag(name, liberty == jsontext.SingleQuotes || liberty == jsontext.NonNumbers) {
			o.Dialect |= liberty
		}
	}
	o.primitivesAsString, o.prefersDecimal = flag("primitivesAsString", false), flag("prefersDecimal", false)
	o.infersTimes, o.dropsNullFields = flag("inferTimestamp", false), flag("dropFieldIfAllNull", false)
	o.skipsNulls, o.pretty, o.prefersDate = flag("ignoreNullFields", true), flag("pretty", false), flag("preferDate", true)
	o.quotesAll, o.escapesQuotes = flag("quoteAll", false), flag("escapeQuotes", true)
	if locale := o.text("locale", "en"); locale != "en" && !strings.EqualFold(locale, "en-US") {
		return nil, sqlerr.Unsupported.New("the locale " + locale)
	}
	return o, cmp.Or(err, o.compileTimes())
}

func (o *Options) text(name, otherwise string) string {
	if value, ok := o.values[strings.ToLower(name)]; ok {
		return value
	}
	return otherwise
}

func (o *Options) compileTimes() (err error) {
	o.parsers, o.formatters = map[types.Kind]*datetime.Parser{}, map[types.Kind]*datetime.Formatter{}
	for _, format := range []struct {
		kind            types.Kind
		option, written string
	}{
		{types.KindDate, "dateFormat", "yyyy-MM-dd"},
		{types.KindTimestamp, "timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX"},
		{types.KindTimestampNTZ, "timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSS"},
	} {
		pattern := o.text(format.option, "")
		if o.formatters[format.kind], err = datetime.NewFormatter(cmp.Or(pattern, format.written)); err != nil {
			return err
		}
		if pattern != "" {
			o.parsers[format.kind], _ = datetime.NewParser(pattern) // nil for a pattern that can only be written
		}
	}
	if id := o.text("timeZone", ""); id != "" {
		o.zone, err = datetime.LoadLocation(id)
	}
	return err
}

func (o *Options) corruptName() string { return o.text("columnNameOfCorruptRecord", "_corrupt_record") }

// corruptField returns the position of the field that gets the text of a malformed record, or -1.
func (o *Options) corruptField(t types.Type) int {
	name := o.corruptName()
	return slices.IndexFunc(t.Fields(), func(field types.Field) bool { return field.Name == name })
}

// within returns the environment in which values are read and written.
func (o *Options) within(env *fn.Env) *fn.Env {
	return &fn.Env{Zone: cmp.Or(o.zone, env.Zone), Clock: env.Clock}
}

// textReader reads a scalar from text, as far as JSON and CSV agree.
func (o *Options) textReader(env *fn.Env, t types.Type) recordReader {
	if parser, given := o.parsers[t.Kind]; given {
		return patternReader(parser, t.Kind, datetime.NewZone(o.within(env).Zone))
	}
	if t.Kind == types.KindDecimal {
		return func(text string, out *vector.Vector, row int) bool {
			x, err := decimal.Parse(strings.ReplaceAll(text, ",", ""), t)
			decimal.Set(out, row, x)
			return err == nil
		}
	}
	fromText, err := cast.Try(types.String, t)
	if err != nil {
		return func(string, *vector.Vector, int) bool { return false }
	}
	converter, source := cast.NewConverter(o.within(env), fromText), vector.New(types.String, 1)
	return func(text string, out *vector.Vector, row int) bool {
		if _, clock, _ := strings.Cut(text, ":"); t.Kind == types.KindTimestampNTZ && strings.Trim(clock, "0123456789:. ") != "" {
			return false // it names a zone, which CAST would ignore
		}
		source.Reset(1)
		source.SetText(0, text)
		result, err := converter.Convert(source, 1)
		if err != nil || result.IsNull(0) {
			return false
		}
		out.Set(row, result, 0)
		return true
	}
}

func patternReader(parser *datetime.Parser, kind types.Kind, zone *datetime.Zone) recordReader {
	return func(text string, out *vector.Vector, row int) (ok bool) {
		var x int64
		switch {
		case parser == nil:
		case kind == types.KindTimestamp:
			x, ok = parser.Timestamp(text, zone)
		case kind == types.KindTimestampNTZ:
			x, ok = parser.TimestampNTZ(text)
		default:
			var date int32
			date, _, ok = parser.Fields(text)
			x = int64(date)
		}
		out.SetInt(row, x)
		return ok
	}
}

// reads reports whether a text is a value of a type.
func (o *Options) reads(t types.Type, text string) bool {
	return o.textReader(fn.NewEnv(), t)(text, vector.New(t, 1), 0)
}

// textWriter writes a value that is not NULL as text, as far as JSON and CSV agree.
func (o *Options) textWriter(env *fn.Env, t types.Type) cast.Formatter {
	formatter, zone := o.formatters[t.Kind], datetime.NewZone(time.UTC)
	switch t.Kind {
	case types.KindDate:
		return func(dst []byte, v *vector.Vector, row int) []byte {
			return formatter.AppendDate(dst, int32(v.Int(row)))
		}
	case types.KindTimestamp:
		zone = datetime.NewZone(o.within(env).Zone)
		fallthrough
	case types.KindTimestampNTZ:
		return func(dst []byte, v *vector.Vector, row int) []byte { return formatter.Append(dst, v.Int(row), zone) }
	case types.KindDecimal:
		return func(dst []byte, v *vector.Vector, row int) []byte {
			return appendBigDecimal(dst, decimal.At(v, row), int(t.Scale))
		}
	}
	return cast.NewFormatter(o.within(env), t)
}

// appendBigDecimal writes a decimal as Java does, with an exponent if it is below a millionth.
func appendBigDecimal(dst []byte, x decimal.Int, scale int) []byte {
	fraction := decimal.Digits(x) - 1
	if scale-fraction <= 6 {
		return decimal.Append(dst, x, scale)
	}
	return decimal.Append(append(decimal.Append(dst, x, fraction), 'E'), decimal.From(int64(fraction-scale)), 0)
}
