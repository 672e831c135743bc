package syntax

import (
	"strings"

	"lakescript/arrowtable/types"
	"lakescript/engine/sqlerr"
)

// MaxText is the most bytes that are parsed at once.
const MaxText = 32 << 20

// Parse parses a cell: statements separated by semicolons. A cell without any is no error.
func Parse(source *sqlerr.Source) ([]Statement, error) {
	return parseAll(source, (*parser).cell)
}

// ParseWith is [Parse] for a cell that has parameters, so that a :name may stand where only a string literal could.
func ParseWith(source *sqlerr.Source, parameter func(name string) (string, bool)) ([]Statement, error) {
	return parseAll(source, func(p *parser) []Statement {
		p.parameter = parameter
		return p.cell()
	})
}

// ParseExpression parses a text that is one expression.
func ParseExpression(source *sqlerr.Source) (Expr, error) {
	return parseAll(source, (*parser).expr)
}

// ParseType parses a type such as ARRAY<INT>. Like those of [ParseSchema] and [ParseName], its
// errors have no span, so that the caller can place them in the user's text.
func ParseType(text string) (types.Type, error) {
	return parseValue(text, (*parser).dataType)
}

// ParseSchema parses a type, or a list of columns such as "a INT, b STRING" as a struct.
func ParseSchema(text string) (types.Type, error) {
	return parseValue(text, (*parser).schema)
}

// ParseName splits a dotted name, such as the value of an IDENTIFIER clause, into its parts.
func ParseName(text string) ([]string, error) {
	return parseValue(text, (*parser).nameParts)
}

// Incomplete reports whether a cell fails to parse only because it ends too soon.
func Incomplete(text string) bool {
	p := newParser(&sqlerr.Source{Text: text})
	failed := p.attempt(func() { p.cell() })
	return failed != nil && failed.truncated
}

func parseAll[T any](source *sqlerr.Source, rule func(*parser) T) (T, error) {
	var result, zero T
	if len(source.Text) > MaxText {
		return zero, sqlerr.TooComplex.New("its text is longer than 32 MiB").Hint("Load data from a file with read_files.")
	}
	p := newParser(source)
	failed := p.attempt(func() {
		result = rule(p)
		if p.tok.Kind != endToken {
			p.expected("the end of the text")
		}
	})
	switch {
	case failed != nil:
		return zero, failed.err
	case p.lacking != nil:
		return zero, sqlerr.Unsupported.New(p.lacking.Feature).At(p.lacking.At)
	}
	return result, nil
}

func parseValue[T any](text string, rule func(*parser) T) (T, error) {
	result, err := parseAll(&sqlerr.Source{Text: text}, rule)
	if err != nil {
		sqlerr.From(err).Hint("The text being read was: %s", strings.TrimSpace(text)).Span = sqlerr.Span{}
	}
	return result, err
}
