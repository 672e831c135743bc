package syntax

import "encoding/binary"

// Shape is a text without the values of its numbers and strings. Texts of one shape have the same
// tokens, so they parse alike as long as the values that the parser reads, as in DECIMAL(8, 2), agree.
type Shape struct {
	Key      []byte  // equal for texts of one shape, and only for those
	Literals []Token // the numbers and strings, in order
}

// Read makes the shape that of a text, reusing its memory.
func (s *Shape) Read(text string) {
	s.Key, s.Literals = s.Key[:0], s.Literals[:0]
	copied := int32(0)
	for tokens := (scanner{text: text}); ; {
		token, kind := tokens.next(), StringLiteral
		switch token.Kind {
		case endToken:
			s.Key = append(binary.AppendUvarint(s.Key, uint64(token.End-copied)), text[copied:]...)
			return
		case NumberToken:
			kind, _ = numberKind(text[token.Start:token.End])
		case StringToken:
		default:
			continue
		}
		s.Key = append(binary.AppendUvarint(s.Key, uint64(token.Start-copied)), text[copied:token.Start]...)
		s.Key, s.Literals, copied = append(s.Key, byte(kind)), append(s.Literals, token), token.End
	}
}

// Respelled returns the text that the literal would have if its last token, a number or a string, were another.
func (l *Literal) Respelled(token string) string {
	if l.Kind >= StringLiteral {
		return unquoteString(token)
	}
	_, suffix := numberKind(token)
	digits := token[:len(token)-int(suffix)]
	if l.Text[0] == '-' {
		return "-" + digits
	}
	return digits
}
