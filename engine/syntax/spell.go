package syntax

import "strings"

var stringEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

// QuoteString returns the literal for a text.
func QuoteString(text string) string { return "'" + stringEscapes.Replace(text) + "'" }

// SpellIdentifiers replaces each :name marker in an IDENTIFIER clause by the string that value gives
// for it, if any. The parser then knows the name, so the clause may stand wherever a name may.
func SpellIdentifiers(text string, value func(name string) (string, bool)) string {
	if !strings.Contains(text, "IDENTIFIER") && !strings.Contains(text, "identifier") { // spares dynamic SQL in loops the scan
		return text
	}
	var spelled strings.Builder
	var previous Token
	copied, inClause := int32(0), false
	for token := range Scan(text) {
		word, before := text[token.Start:token.End], text[previous.Start:previous.End]
		switch {
		case token.Kind == WordToken && inClause && before == ":":
			if name, ok := value(word); ok {
				spelled.WriteString(text[copied:previous.Start] + " " + QuoteString(name))
				copied = token.End
			}
		case token.Kind != StringToken && word != ":":
			inClause = word == "(" && strings.EqualFold(before, "IDENTIFIER")
		}
		previous = token
	}
	if copied == 0 {
		return text
	}
	return spelled.String() + text[copied:]
}
