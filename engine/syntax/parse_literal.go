package syntax

import (
	"encoding/hex"
	"slices"
	"strings"

	"lakescript/arrowtable/types"
	"lakescript/engine/sqlerr"
)

func (p *parser) literal(kind LiteralKind, text string, start int32) *Literal {
	return &p.literals.of(Literal{p.node(start), kind, text})[0]
}

func (p *parser) stringLiteral() *Literal {
	start := p.tok.Start
	return p.literal(StringLiteral, p.stringValue(), start)
}

// numberLiteral takes in a minus sign, since the lowest integer of a type has no positive twin.
func (p *parser) numberLiteral() *Literal {
	start := p.tok.Start
	negative := p.accept("-")
	kind, suffix := numberKind(p.key)
	digits := p.source.Text[p.tok.Start : p.tok.End-suffix]
	if negative {
		digits = "-" + digits
	}
	p.advance()
	return p.literal(kind, digits, start)
}

// numberKind classifies a number token, and measures its suffix.
func numberKind(token string) (LiteralKind, int32) {
	const lower = 'a' - 'A' // which digits and the point have set already
	switch token[len(token)-1] | lower {
	case 'y':
		return TinyIntLiteral, 1
	case 's':
		return SmallIntLiteral, 1
	case 'l':
		return BigIntLiteral, 1
	case 'f':
		return FloatLiteral, 1
	case 'd':
		if token[len(token)-2]|lower == 'b' {
			return DecimalLiteral, 2
		}
		return DoubleLiteral, 1
	}
	kind := IntegerLiteral
	for i := range len(token) {
		switch token[i] | lower {
		case '.':
			kind = DecimalLiteral
		case 'e':
			return DoubleLiteral, 0
		}
	}
	return kind, 0
}

// typedLiteral parses a word followed by a string.
func (p *parser) typedLiteral() Expr {
	at := p.here()
	var kind LiteralKind
	switch key := p.take(); key {
	case "DATE":
		kind = DateLiteral
	case "TIME":
		kind = TimeLiteral
	case "TIMESTAMP":
		kind = TimestampLiteral
	case "TIMESTAMP_NTZ":
		kind = TimestampNTZLiteral
	case "TIMESTAMP_LTZ":
		kind = TimestampLTZLiteral
	case "X":
		return p.binaryLiteral(at.Start)
	default:
		p.fail(at, sqlerr.UnknownLiteralType, key)
	}
	return p.literal(kind, p.stringValue(), at.Start)
}

func (p *parser) binaryLiteral(start int32) Expr {
	digits := p.stringValue()
	bytes, err := hex.DecodeString(strings.Repeat("0", len(digits)%2) + digits)
	if err != nil {
		p.fail(p.since(start), sqlerr.InvalidTypedLiteral, "X", digits)
	}
	return p.literal(BinaryLiteral, string(bytes), start)
}

var intervalUnits = []string{"YEAR", "MONTH", "WEEK", "DAY", "HOUR", "MINUTE", "SECOND", "MILLISECOND", "MICROSECOND", "NANOSECOND"}

// intervalPartAt reports whether a signed amount and a unit start n tokens ahead.
func (p *parser) intervalPartAt(n int) bool {
	if sign := p.peek(n); sign == "-" || sign == "+" {
		n++
	}
	if p.peek(n) == ":" && p.nameAt(n+1) {
		n++
	} else if kind := p.ahead(n).Kind; kind != NumberToken && kind != StringToken {
		return false
	}
	return slices.Contains(intervalUnits, strings.TrimSuffix(p.peek(n+1), "S"))
}

func (p *parser) interval() Expr {
	start := p.tok.Start
	p.advance()
	interval := &Interval{}
	if !p.intervalPartAt(0) {
		interval.Text = p.stringValue()
	}
	for interval.Text == "" && p.intervalPartAt(0) {
		quoted := p.tok.Kind == StringToken || p.ahead(1).Kind == StringToken
		amount := p.intervalAmount()
		if p.peek(1) != "TO" {
			interval.Parts = append(interval.Parts, IntervalPart{amount, strings.ToLower(strings.TrimSuffix(p.take(), "S"))})
			continue
		}
		interval.Text, interval.Type = amount, p.intervalRange(amount, start)
		if !quoted || interval.Parts != nil {
			p.reject(p.since(start), "an interval with TO takes one string, as in INTERVAL '1-2' YEAR TO MONTH")
		}
		break
	}
	interval.Node = p.node(start)
	return interval
}

func (p *parser) intervalAmount() string {
	negative := p.key == "-"
	p.acceptAny("-", "+")
	var amount string
	if p.tok.Kind == NumberToken {
		if kind, suffix := numberKind(p.key); suffix > 0 || kind == DoubleLiteral {
			p.expected("a plain number")
		}
		amount = p.take()
	} else {
		amount = p.stringValue()
	}
	if !negative {
		return amount
	}
	if positive, ok := strings.CutPrefix(amount, "-"); ok {
		return positive
	}
	return "-" + strings.TrimPrefix(amount, "+")
}

func (p *parser) intervalRange(amount string, start int32) types.Type {
	from := p.intervalField()
	p.expect("TO")
	to := p.intervalField()
	if !isIntervalRange(from, to) {
		p.fail(p.since(start), sqlerr.IntervalUnsupportedRange, amount, from, to)
	}
	return types.Interval(from, to)
}
