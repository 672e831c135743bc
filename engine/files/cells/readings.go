package cells

import (
	"strings"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/builtin/cast"
	"lakescript/engine/datetime"
	"lakescript/engine/decimal"
	"lakescript/engine/files/input"
	"lakescript/engine/sqlerr"
)

// Styles is how a file spells its values.
type Styles struct {
	Date, Timestamp, TimestampNTZ *datetime.Parser // nil for ISO 8601
	// Mark is the decimal separator if it is known, and then the other of point and comma may group digits.
	Mark byte
	// Regional also infers the dates and numbers that spreadsheets write, such as 31/01/2024 and 1,234.5.
	Regional bool
	// Delimiter is that between cells, which makes a decimal comma more or less likely.
	Delimiter string
}

// CheckLocale refuses any locale but English.
func CheckLocale(options *input.Options) { options.Only("locale", "US", "en-US", "en") }

// StylesOf reads the options that give the spellings.
func StylesOf(options *input.Options) Styles {
	parser := func(name string) *datetime.Parser {
		pattern, given := options.Lookup(name)
		if !given {
			return nil
		}
		compiled, err := datetime.NewParser(pattern)
		options.Fail(err)
		return compiled
	}
	CheckLocale(options)
	styles := Styles{Date: parser("dateFormat"), Timestamp: parser("timestampFormat"), TimestampNTZ: parser("timestampNTZFormat")}
	if mark := options.Choice("decimalSeparator", ".", ","); mark != "" {
		styles.Mark = mark[0]
	}
	return styles
}

// Strings is the reading of any text as it is.
func Strings() []Reading {
	return []Reading{{Type: types.String, quick: quickStrings, parse: parseString}}
}

func parseString(c *Converter, text string, row int) bool {
	c.Values.SetText(row, text)
	return true
}

// As returns the one reading of a column whose type was given.
func (s Styles) As(t types.Type) ([]Reading, error) {
	r := Reading{Type: t}
	switch t.Kind {
	case types.KindString, types.KindBinary:
		r.quick, r.parse = quickStrings, parseString
	case types.KindBoolean:
		r.parse = parseBoolean
	case types.KindTinyInt:
		r = integers[int8](t)
	case types.KindSmallInt:
		r = integers[int16](t)
	case types.KindInt:
		r = integers[int32](t)
	case types.KindBigInt:
		r = integers[int64](t)
	case types.KindFloat:
		r.parse = storing(cast.ParseFloat)
	case types.KindDouble:
		r.quick, r.parse = quickDoubles, storing(cast.ParseDouble)
	case types.KindDecimal:
		if r.parse = parseDecimal; t.Layout() == types.LayoutInt64 {
			r.quick = quickDecimals
		}
	case types.KindDate:
		r = dates(s.Date)
	case types.KindTimestamp:
		r = timestamps(s.Timestamp)
	case types.KindTimestampNTZ:
		if r.parse = storing(datetime.ParseTimestampNTZ); s.TimestampNTZ != nil {
			r.parse = storing(s.TimestampNTZ.TimestampNTZ)
		}
	case types.KindTime:
		r.parse = storing(func(text string) (int64, bool) {
			clock, ok := datetime.ParseTime(text)
			return datetime.TruncateTime(clock, t.Precision), ok
		})
	default:
		return nil, sqlerr.Unsupported.New("reading text as " + t.SQL())
	}
	if t.IsNumeric() && s.Mark != 0 {
		r = respelled(r, s.Mark)
	}
	return []Reading{r}, nil
}

func storing[T any](parse func(string) (T, bool)) parser {
	return func(c *Converter, text string, row int) (ok bool) {
		vector.Values[T](c.Values)[row], ok = parse(text)
		return ok
	}
}

func integers[T vector.Integer](t types.Type) Reading {
	return Reading{Type: t, quick: quickIntegers[T], parse: storing(cast.ParseInteger[T])}
}

func parseBoolean(c *Converter, text string, row int) bool {
	value := strings.EqualFold(text, "true")
	vector.Values[bool](c.Values)[row] = value
	return value || strings.EqualFold(text, "false")
}

func parseDecimal(c *Converter, text string, row int) bool {
	x, err := decimal.Parse(text, c.Values.Type)
	decimal.Set(c.Values, row, x)
	return err == nil
}

func dates(pattern *datetime.Parser) Reading {
	if pattern == nil {
		return Reading{Type: types.Date, quick: quickDates, parse: storing(datetime.ParseDate)}
	}
	return Reading{Type: types.Date, parse: storing(func(text string) (int32, bool) {
		date, _, ok := pattern.Fields(text)
		return date, ok
	})}
}

func timestamps(pattern *datetime.Parser) Reading {
	if pattern == nil {
		return Reading{Type: types.Timestamp, quick: quickTimestamps, parse: func(c *Converter, text string, row int) (ok bool) {
			vector.Values[int64](c.Values)[row], ok = datetime.ParseTimestamp(text, c.zone, c.env.Now)
			return ok
		}}
	}
	return Reading{Type: types.Timestamp, parse: func(c *Converter, text string, row int) (ok bool) {
		vector.Values[int64](c.Values)[row], ok = pattern.Timestamp(text, c.zone)
		return ok
	}}
}
