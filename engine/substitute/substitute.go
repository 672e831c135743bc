// Package substitute writes the values of ${name}, $name and {{name}} into a cell before it is parsed.
//
// A value may come from an earlier statement of the same cell, so the cell is handed out in pieces,
// each of which is to run before the next is made. Every piece knows the text as it was written.
package substitute

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"lakescript/engine/sqlerr"
	"lakescript/engine/syntax"
)

// Values has what references stand for.
type Values interface {
	// Parameter returns the text of a parameter or a widget.
	Parameter(name string) (string, bool)
	// Setting returns the text that SET gave a key.
	Setting(key string) (string, bool)
}

// reference also matches $$, so that the text after that quote is not taken for a name.
var reference = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{[^\s{}]+\}|\$\$|\$[A-Za-z_]\w*|\{\{ *[\w ]+\}\}`)
})

// mayEndBlock matches the word END, or a reference in the place of a statement, which could bring it.
var mayEndBlock = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\bEND\b|;\s*[${]`) })

// hivePrefixes name the same settings as no prefix does.
var hivePrefixes = []string{"", "hivevar:", "hiveconf:", "spark:", "sparkconf:"}

// Pieces yields the parts of a cell with their references replaced. A part ends after each
// top-level statement that may define a value. A cell without references or widgets is yielded as it is.
func Pieces(cell *sqlerr.Source, values Values) iter.Seq2[*sqlerr.Source, error] {
	return func(yield func(*sqlerr.Source, error) bool) {
		references := find(cell.Text)
		if references == nil && !strings.Contains(cell.Text, "WIDGET") && !strings.Contains(cell.Text, "widget") {
			yield(cell, nil)
			return
		}
		start, inBlockAt := int32(0), int32(0)
		for end := range definitionEnds(cell.Text) {
			if inBlockAt > start && !mayEndBlock().MatchString(cell.Text[inBlockAt:end]) {
				inBlockAt = end
				continue
			}
			piece, err := replace(sqlerr.Span{Source: cell, Start: start, End: end}, references, values)
			if err == nil && syntax.Incomplete(piece.Text) {
				inBlockAt = end
				continue
			}
			if start = end; !yield(piece, err) || err != nil {
				return
			}
		}
		yield(replace(sqlerr.Span{Source: cell, Start: start, End: int32(len(cell.Text))}, references, values))
	}
}

// Text replaces the references in a part of a cell.
func Text(part sqlerr.Span, values Values) (string, error) {
	replaced, err := replace(part, find(part.Source.Text), values)
	if err != nil {
		return "", err
	}
	return replaced.Text, nil
}

// extent is a byte range.
type extent struct{ start, end int32 }

// find returns the references outside comments.
func find(text string) []extent {
	if !strings.Contains(text, "$") && !strings.Contains(text, "{{") {
		return nil
	}
	var found []extent
	for _, match := range reference().FindAllStringIndex(text, -1) {
		found = append(found, extent{int32(match[0]), int32(match[1])})
	}
	if found == nil {
		return nil
	}
	var outside []extent
	for token := range syntax.Scan(text) {
		for ; len(found) > 0 && found[0].start < token.End; found = found[1:] {
			if token.Kind != syntax.CommentToken {
				outside = append(outside, found[0])
			}
		}
	}
	return outside
}

// definitionEnds yields the offset after the semicolon of each statement about a setting or a widget.
func definitionEnds(text string) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		position, defines := 0, false
		for token := range syntax.Scan(text) {
			switch word := text[token.Start:token.End]; {
			case token.Kind == syntax.CommentToken:
				continue
			case word == ";":
				if defines && !yield(token.End) {
					return
				}
				position, defines = -1, false
			case position == 0:
				defines = strings.EqualFold(word, "SET") || strings.EqualFold(word, "RESET")
			case position == 1:
				defines = defines || strings.EqualFold(word, "WIDGET")
			}
			position++
		}
	}
}

func replace(part sqlerr.Span, references []extent, values Values) (*sqlerr.Source, error) {
	cell, copied := part.Source, part.Start
	piece := &sqlerr.Source{Name: cell.Name, Written: cell, Edits: []sqlerr.Edit{{WrittenEnd: part.Start}}}
	var text strings.Builder
	first, _ := slices.BinarySearchFunc(references, part.Start, func(at extent, start int32) int { return int(at.start - start) })
	for _, at := range references[first:] {
		if at.end > part.End {
			break
		}
		written := cell.Text[at.start:at.end]
		value, err := valueOf(written, values)
		if err != nil {
			return nil, err.At(sqlerr.Span{Source: cell, Start: at.start, End: at.end})
		}
		if value == written {
			continue
		}
		text.WriteString(cell.Text[copied:at.start])
		start := int32(text.Len())
		text.WriteString(value)
		piece.Edits = append(piece.Edits, sqlerr.Edit{Start: start, End: int32(text.Len()), WrittenStart: at.start, WrittenEnd: at.end})
		copied = at.end
	}
	piece.Text = text.String() + cell.Text[copied:part.End]
	return piece, nil
}

// valueOf leaves $name and {{name}} alone unless they name a parameter, since patterns and templates hold such text.
func valueOf(written string, values Values) (string, *sqlerr.Error) {
	name := strings.Trim(written, "${} ")
	if value, ok := values.Parameter(name); ok {
		return value, nil
	}
	if !strings.HasPrefix(written, "${") {
		return written, nil
	}
	key := name
	for _, prefix := range hivePrefixes {
		key = strings.TrimPrefix(key, prefix)
	}
	for _, prefix := range hivePrefixes {
		if value, ok := values.Setting(prefix + key); ok {
			return value, nil
		}
	}
	return "", sqlerr.UnboundParameter.New(name).Hint("Give it one with --param %s=VALUE, CREATE WIDGET or SET.", name)
}
