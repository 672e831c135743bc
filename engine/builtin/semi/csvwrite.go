package semi

import (
	"fmt"
	"strings"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/builtin/cast"
	"lakescript/engine/fn"
)

// CSVLines writes rows as lines of CSV.
type CSVLines struct {
	// QuotesNullText tells a value that spells the marker of NULL from NULL, which Spark does not.
	QuotesNullText bool

	csvDialect
	empty                    string
	quotesAll, escapesQuotes bool
	suspect                  [256]bool // the bytes without which a cell needs no quotes
}

// CSVLines checks the options for writing CSV.
func (o *Options) CSVLines() (*CSVLines, error) {
	d, err := o.csvDialect(true)
	if err != nil {
		return nil, err
	}
	l := &CSVLines{csvDialect: d, empty: o.text("emptyValue", `""`), quotesAll: o.quotesAll, escapesQuotes: o.escapesQuotes}
	for _, c := range []byte(d.separator[:1] + d.quote + "\r\n#") {
		l.suspect[c] = true
	}
	return l, nil
}

// CSVCell returns the formatter that gives a value its text in to_csv.
func (o *Options) CSVCell(env *fn.Env, t types.Type) cast.Formatter {
	if t.Kind == types.KindBinary {
		return func(dst []byte, v *vector.Vector, row int) []byte { return fmt.Appendf(dst, "[% X]", v.Text(row)) }
	}
	return o.textWriter(env, t)
}

// Header returns the line that names the fields.
func (l *CSVLines) Header(fields []types.Field) []byte {
	var line []byte
	for i, field := range fields {
		if i > 0 {
			line = append(line, l.separator...)
		}
		line = l.appendCell(line, field.Name, l.needsQuotes(field.Name, i == 0))
	}
	return line
}

// Writer returns the formatter of a struct, whose values get their texts from the formatters that cell makes.
func (l *CSVLines) Writer(fields []types.Field, cell func(types.Type) cast.Formatter) cast.Formatter {
	writers, buffer := make([]cast.Formatter, len(fields)), []byte(nil)
	for i, field := range fields {
		writers[i] = cell(field.Type)
	}
	null := l.appendCell(nil, l.null, l.needsQuotes(l.null, false))
	verbatim := !l.quotesAll
	return func(dst []byte, v *vector.Vector, row int) []byte {
		row &= v.Mask()
		for i, field := range v.Children {
			if i > 0 && len(l.separator) == 1 {
				dst = append(dst, l.separator[0])
			} else if i > 0 {
				dst = append(dst, l.separator...)
			}
			if field.IsNull(row) {
				dst = append(dst, null...)
				continue
			}
			start := len(dst)
			if dst = writers[i](dst, field, row); verbatim && l.isPlain(dst[start:]) {
				continue
			}
			buffer = append(buffer[:0], dst[start:]...)
			if text := l.trim(vector.AsText(buffer)); text == "" {
				dst = append(dst[:start], l.empty...)
			} else {
				dst = l.appendCell(dst[:start], text, l.needsQuotes(text, i == 0) || l.QuotesNullText && text == l.null)
			}
		}
		return dst
	}
}

// isPlain reports whether a cell surely needs neither trimming nor quotes.
func (l *CSVLines) isPlain(cell []byte) bool {
	for _, c := range cell {
		if l.suspect[c] {
			return false
		}
	}
	return len(cell) > 0 && cell[0] > ' ' && cell[len(cell)-1] > ' ' && string(cell) != l.null
}

func (l *CSVLines) needsQuotes(cell string, startsLine bool) bool {
	return l.quotesAll || startsLine && strings.HasPrefix(cell, "#") || strings.Contains(cell, l.separator) ||
		strings.ContainsAny(cell, "\r\n") || strings.HasPrefix(cell, l.quote) || l.escapesQuotes && strings.Contains(cell, l.quote)
}

func (l *CSVLines) appendCell(dst []byte, cell string, quoted bool) []byte {
	if l.quote == "" || !quoted {
		return append(dst, cell...)
	}
	dst = append(dst, l.quote...)
	for i := range len(cell) {
		if here := cell[i : i+1]; here == l.quote || here == l.escape {
			dst = append(dst, l.escape...)
		}
		dst = append(dst, cell[i])
	}
	return append(dst, l.quote...)
}
