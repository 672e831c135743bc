// Package jsontext scans JSON text into a flat list of nodes, and parses paths into it.
//
// The dialect is that of Jackson, which Spark uses and no Go library reads: by option it has single
// quotes, NaN, comments and bare names, and whatever follows the first value is not looked at.
// A [Document] reuses its memory, so scanning allocates nothing.
package jsontext

import "strings"

// MaxDepth is the deepest nesting that is well formed, as in Jackson. It bounds every recursion over nodes.
const MaxDepth = 1000

// Dialect is a set of liberties that a text may take.
type Dialect uint8

// The liberties.
const (
	SingleQuotes Dialect = 1 << iota
	ControlCharacters
	NonNumbers // NaN and Infinity
	LeadingZeros
	Comments
	BareNames
	AnyEscape
)

// Kind is the type of a node.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	False
	True
	Integer
	Fraction // a number with a point or an exponent
	NonNumber
	String
	Array
	Object
)

// Node is the position of a value in a document. The root is 0. In an object, the value of the
// name at n is at n+1.
type Node = int32

type node struct {
	kind       Kind
	escaped    bool
	start, end int32 // without the quotes of a string
	next       Node  // the first that is not inside this one
}

// Document is one scanned text. It belongs to one goroutine.
type Document struct {
	Dialect Dialect

	text      string
	nodes     []node
	unescaped []byte
}

// malformed is the position that a scanning method returns when it fails.
const malformed = -1

// Scan reads the first value of a text, and reports whether it is well formed.
func (d *Document) Scan(text string) bool {
	_, ok := d.ScanPrefix(text)
	return ok
}

// ScanPrefix is [Document.Scan], and also returns the text that follows the value.
func (d *Document) ScanPrefix(text string) (rest string, ok bool) {
	d.text, d.nodes, d.unescaped = text, d.nodes[:0], d.unescaped[:0]
	end := d.value(0, 0)
	if end == malformed {
		return "", false
	}
	if kind := d.Kind(0); (kind == Integer || kind == Fraction) && end < len(text) && !isSpace(text[end]) {
		return "", false
	}
	return text[end:], true
}

// Kind returns the type of a node.
func (d *Document) Kind(n Node) Kind { return d.nodes[n].kind }

// Next returns the node that follows n and all that is inside it.
func (d *Document) Next(n Node) Node { return d.nodes[n].next }

// Text returns the value of a string, or the source of any other node. It is good until the next scan.
func (d *Document) Text(n Node) string {
	at := &d.nodes[n]
	if at.escaped {
		return d.unescape(d.text[at.start:at.end])
	}
	return d.text[at.start:at.end]
}

// Elements yields the elements of an array.
func (d *Document) Elements(array Node) func(yield func(Node) bool) {
	return func(yield func(Node) bool) {
		for n, end := array+1, d.Next(array); n < end && yield(n); {
			n = d.Next(n)
		}
	}
}

// Members yields the names and values of an object.
func (d *Document) Members(object Node) func(yield func(string, Node) bool) {
	return func(yield func(string, Node) bool) {
		for n, end := object+1, d.Next(object); n < end && yield(d.Text(n), n+1); {
			n = d.Next(n + 1)
		}
	}
}

// Len counts the elements of an array or the members of an object.
func (d *Document) Len(n Node) (count int) {
	for range d.Elements(n) {
		count++
	}
	if d.Kind(n) == Object {
		return count / 2
	}
	return count
}

func isSpace(b byte) bool { return b == ' ' || b == '\n' || b == '\t' || b == '\r' }

// peek returns the next byte that means something and its position, or 0 at the end.
func (d *Document) peek(at int) (byte, int) {
	if at < len(d.text) && d.text[at] > ' ' && d.text[at] != '/' {
		return d.text[at], at
	}
	return d.skipBlanks(at)
}

func (d *Document) skipBlanks(at int) (byte, int) {
	for ; at < len(d.text); at++ {
		switch b, rest := d.text[at], d.text[at+1:]; {
		case isSpace(b):
		case b != '/' || d.Dialect&Comments == 0:
			return b, at
		case strings.HasPrefix(rest, "/") && strings.Contains(rest, "\n"):
			at += 1 + strings.IndexByte(rest, '\n')
		case strings.HasPrefix(rest, "*") && strings.Contains(rest[1:], "*/"):
			at += 3 + strings.Index(rest[1:], "*/")
		default:
			return b, at
		}
	}
	return 0, at
}

func (d *Document) add(kind Kind, escaped bool, start, end int) {
	d.nodes = append(d.nodes, node{kind, escaped, int32(start), int32(end), Node(len(d.nodes) + 1)})
}

func (d *Document) value(at, depth int) int {
	b, at := d.peek(at)
	switch {
	case b == '"' || b == '\'' && d.Dialect&SingleQuotes != 0:
		return d.quoted(at+1, b)
	case b-'0' <= 9 || b == '-':
		return d.number(at)
	case b == '{':
		return d.container(Object, '}', at, depth+1)
	case b == '[':
		return d.container(Array, ']', at, depth+1)
	}
	return d.word(at)
}

func (d *Document) container(kind Kind, closing byte, start, depth int) int {
	if depth > MaxDepth {
		return malformed
	}
	self := len(d.nodes)
	d.add(kind, false, start, start)
	b, at := d.peek(start + 1)
	for b != closing {
		if kind == Object {
			if at = d.name(at); at == malformed {
				return malformed
			}
		}
		if at = d.value(at, depth); at == malformed {
			return malformed
		}
		if b, at = d.peek(at); b == ',' {
			at++
		} else if b != closing {
			return malformed
		}
	}
	d.nodes[self].end, d.nodes[self].next = int32(at+1), Node(len(d.nodes))
	return at + 1
}

// name reads the name of a member and its colon.
func (d *Document) name(at int) int {
	switch b, start := d.peek(at); {
	case b == '"' || b == '\'' && d.Dialect&SingleQuotes != 0:
		if at = d.quoted(start+1, b); at == malformed {
			return malformed
		}
	case d.Dialect&BareNames != 0 && isNameByte(b):
		at = d.wordEnd(start)
		d.add(String, false, start, at)
	default:
		return malformed
	}
	if b, at := d.peek(at); b == ':' {
		return at + 1
	}
	return malformed
}

func isNameByte(b byte) bool {
	return b|' '-'a' < 26 || b-'0' <= 9 || b >= 0x80 || strings.IndexByte("_$@#*+-", b) >= 0
}

func (d *Document) wordEnd(at int) int {
	for at < len(d.text) && isNameByte(d.text[at]) {
		at++
	}
	return at
}

func (d *Document) word(start int) int {
	end, kind := d.wordEnd(start), Null
	switch word := d.text[start:end]; {
	case word == "null":
	case word == "true":
		kind = True
	case word == "false":
		kind = False
	case d.Dialect&NonNumbers != 0 && IsNonNumber(word):
		kind = NonNumber
	default:
		return malformed
	}
	d.add(kind, false, start, end)
	return end
}

// IsNonNumber reports whether a word is a spelling of NaN or of an infinity.
func IsNonNumber(word string) bool {
	switch word {
	case "NaN", "Infinity", "+Infinity", "-Infinity", "+INF", "-INF":
		return true
	}
	return false
}

func digitsEnd(text string, at int) int {
	for at < len(text) && text[at]-'0' <= 9 {
		at++
	}
	return at
}

func (d *Document) number(start int) int {
	text, first, kind := d.text, start, Integer
	if text[first] == '-' {
		first++
	}
	at := digitsEnd(text, first)
	if at == first {
		return d.word(start)
	}
	if text[first] == '0' && at > first+1 && d.Dialect&LeadingZeros == 0 {
		return malformed
	}
	if at < len(text) && text[at] == '.' {
		first, kind = at+1, Fraction
		if at = digitsEnd(text, first); at == first {
			return malformed
		}
	}
	if at < len(text) && text[at]|' ' == 'e' {
		if first, kind = at+1, Fraction; first < len(text) && (text[first] == '+' || text[first] == '-') {
			first++
		}
		if at = digitsEnd(text, first); at == first {
			return malformed
		}
	}
	d.add(kind, false, start, at)
	return at
}
