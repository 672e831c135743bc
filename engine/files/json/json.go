// Package json loads JSON Lines, and documents that are an object or an array of objects, with Spark's types.
//
// Blocks of lines are parsed side by side, with the types of the first lines. Only if others turn up are they parsed again.
package json

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"lakescript/arrowtable"
	"lakescript/arrowtable/parallel"
	"lakescript/arrowtable/types"
	"lakescript/engine/files/cells"
	"lakescript/engine/files/input"
	"lakescript/engine/sqlerr"
)

const (
	blockBytes  = 8 << 20
	sampleBytes = 256 << 10
)

// config is the options of a read.
type config struct {
	input.Request
	styles  cells.Styles
	mode    input.Mode
	corrupt string // the column for the text of a malformed record
	asText  bool   // numbers and booleans are inferred as STRING
}

// block is whole lines of a file, or a whole document.
type block struct {
	text       *input.Text
	file       int
	data       []byte
	offset     int64
	isDocument bool
}

// Load reads JSON files.
func Load(request input.Request) (loaded input.Loaded, err error) {
	o := request.Options
	c := &config{
		Request: request, styles: cells.StylesOf(o), mode: request.Mode(), corrupt: o.Text("_corrupt_record", "columnNameOfCorruptRecord"),
		asText: o.Bool(false, "primitivesAsString") || !o.Bool(true, "inferColumnTypes"),
	}
	blocks, err := c.blocks()
	if err != nil {
		return loaded, err
	}
	fields := c.Schema
	if fields == nil {
		if loaded, ok := c.loadByGuess(blocks); ok {
			return loaded, nil
		}
		if fields, err = c.inferFields(blocks); err != nil {
			return loaded, err
		}
	}
	return c.convertAll(blocks, fields, func(int, record) {})
}

// loadByGuess reports whether the types of the first lines are those of all. It leaves errors to the careful way.
func (c *config) loadByGuess(blocks []block) (_ input.Loaded, ok bool) {
	if len(blocks) == 0 || blocks[0].isDocument || len(blocks[0].data) <= sampleBytes {
		return input.Loaded{}, false
	}
	sample := blocks[0]
	sample.data = sample.data[:sampleBytes+lineLength(sample.data[sampleBytes:])]
	guess, err := c.inferFields([]block{sample})
	if err != nil {
		return input.Loaded{}, false
	}
	shapes := make([]shape, len(blocks))
	loaded, err := c.convertAll(blocks, guess, func(i int, r record) { c.observe(&shapes[i], r) })
	if err != nil {
		return loaded, false
	}
	fields, err := c.fieldsOf(shapes)
	return loaded, err == nil && types.Struct(fields...).Equal(types.Struct(guess...))
}

// convertAll also shows each record, and the index of its block, to a function.
func (c *config) convertAll(blocks []block, fields []types.Field, see func(int, record)) (input.Loaded, error) {
	groups := make([][]*arrowtable.RowGroup, len(blocks))
	err := parallel.For(len(blocks), func(i int) (err error) {
		groups[i], err = c.convert(blocks[i], fields, func(r record) { see(i, r) })
		return err
	})
	loaded := input.Loaded{Fields: fields, Groups: make([][]*arrowtable.RowGroup, len(c.Files))}
	for i, b := range blocks {
		loaded.Groups[b.file] = append(loaded.Groups[b.file], groups[i]...)
	}
	return loaded, err
}

func (c *config) blocks() (blocks []block, err error) {
	o := c.Options
	charset, multiLine, detects := o.Encoding(), o.Bool(false, "multiLine"), c.Inferring && !o.Has("multiLine")
	o.Has("samplingRatio") // every row counts
	for _, off := range []string{"inferTimestamp", "prefersDecimal", "dropFieldIfAllNull", "allowComments", "allowUnquotedFieldNames"} {
		o.Only(off, "false")
	}
	if err := o.Done("JSON"); err != nil {
		return nil, err
	}
	for i, file := range c.Files {
		text, data, err := input.ReadText(c.Env, file, charset)
		if err != nil {
			return nil, err
		}
		if multiLine || detects && isDocument(data) {
			blocks = append(blocks, block{text: text, file: i, data: data, isDocument: true})
			continue
		}
		for at, end := 0, 0; at < len(data); at = end {
			end = min(at+blockBytes, len(data))
			end += lineLength(data[end:])
			blocks = append(blocks, block{text: text, file: i, data: data[at:end], offset: int64(at)})
		}
	}
	return blocks, nil
}

func lineLength(data []byte) int {
	if end := bytes.IndexByte(data, '\n'); end >= 0 {
		return end + 1
	}
	return len(data)
}

// isDocument reports whether the first line is no value of its own, and is not just a bad one among JSON Lines.
func isDocument(data []byte) bool {
	data = bytes.TrimSpace(data)
	first := lineLength(data)
	second := data[first:][:lineLength(data[first:])]
	return !stdjson.Valid(data[:first]) && (bytes.HasPrefix(data, []byte("[")) || !bytes.HasPrefix(second, []byte("{")) || !stdjson.Valid(second))
}

// record is one row. Its value is nil if its text is malformed.
type record struct {
	value  *fastjson.Value
	text   []byte
	offset int64
}

// each visits the records of a block. A malformed one is an error or left out, if the mode says so.
func (c *config) each(b block, visit func(record) error) error {
	var parser fastjson.Parser
	parse := func(text []byte, offset int64) error {
		value, err := parser.ParseBytes(text)
		values := []*fastjson.Value{value}
		if err == nil && value.Type() == fastjson.TypeArray {
			values = value.GetArray()
		}
		if err != nil || slices.ContainsFunc(values, func(v *fastjson.Value) bool { return v.Type() != fastjson.TypeObject }) {
			return c.malformed(b, record{text: text, offset: offset}, whyMalformed(text), visit)
		}
		for _, value := range values {
			if err := visit(record{value, text, offset}); err != nil {
				return err
			}
		}
		return c.Env.Check()
	}
	if b.isDocument {
		return c.eachValue(b, parse, visit)
	}
	offset := b.offset
	for line := range bytes.Lines(b.data) {
		if text := bytes.TrimSpace(line); len(text) > 0 {
			if err := parse(text, offset); err != nil {
				return err
			}
		}
		offset += int64(len(line))
	}
	return nil
}

// eachValue parses the values that follow each other in a document.
func (c *config) eachValue(b block, parse func([]byte, int64) error, visit func(record) error) error {
	decoder := stdjson.NewDecoder(bytes.NewReader(b.data))
	for {
		var text stdjson.RawMessage
		start := decoder.InputOffset()
		err := decoder.Decode(&text)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			rest := record{text: b.data[start:], offset: int64(len(bytes.TrimRight(b.data, "\r\n")))}
			if syntax, ok := errors.AsType[*stdjson.SyntaxError](stdjson.Unmarshal(rest.text, &text)); ok {
				rest.offset = min(rest.offset, start+syntax.Offset-1)
			}
			return c.malformed(b, rest, "it is not JSON ("+err.Error()+")", visit)
		}
		if err := parse(text, decoder.InputOffset()-int64(len(text))); err != nil {
			return err
		}
	}
}

func whyMalformed(text []byte) string {
	if err := stdjson.Unmarshal(text, new(stdjson.RawMessage)); err != nil {
		return "it is not JSON (" + err.Error() + "); a record of several lines needs multiLine => true"
	}
	return input.Excerpt(string(text)) + " is neither an object nor an array of objects"
}

func (c *config) malformed(b block, r record, reason string, visit func(record) error) error {
	switch c.mode {
	case input.FailFast:
		return b.text.Malformed(r.offset, "%s; mode => 'PERMISSIVE' keeps such text in the column %s", reason, c.corrupt)
	case input.Permissive:
		return visit(r)
	}
	return nil
}

func (c *config) inferFields(blocks []block) ([]types.Field, error) {
	shapes := make([]shape, len(blocks))
	err := parallel.For(len(blocks), func(i int) error {
		return c.each(blocks[i], func(r record) error {
			c.observe(&shapes[i], r)
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	return c.fieldsOf(shapes)
}

func (c *config) observe(s *shape, r record) {
	if r.value == nil {
		s.member([]byte(c.corrupt)).seen |= seenString
	} else {
		s.observe(r.value)
	}
}

func (c *config) fieldsOf(shapes []shape) ([]types.Field, error) {
	var all shape
	for i := range shapes {
		all.merge(&shapes[i])
	}
	fields := all.fields(c.asText)
	for _, hint := range c.Hints {
		if i := types.FieldIndex(fields, hint.Name); i >= 0 {
			fields[i].Type = hint.Type
		} else if strings.Contains(hint.Name, ".") {
			return nil, sqlerr.Unsupported.New("a hint for a nested field")
		} else {
			fields = append(fields, hint)
		}
	}
	if len(fields) == 0 {
		return nil, sqlerr.FileSchemaUnknown.New(c.Files[0].Name, "it has no object with a field")
	}
	return fields, nil
}
