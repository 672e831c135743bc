package syntax

import (
	"slices"
	"strings"

	"lakescript/engine/sqlerr"
)

// maxTrialTokens bounds the statements in which each keyword is tried. In a longer one all are offered.
const maxTrialTokens = 1500

// phrases are offered whole, since the parser takes their first word for a keyword only if the rest
// follows. A parenthesis at the end is for the parser alone.
const phrases = `ORDER BY,GROUP BY,PARTITION BY,PARTITIONED BY,CLUSTER BY,SORT BY,DISTRIBUTE BY,ZORDER BY,BY NAME,
IF EXISTS,IF NOT EXISTS,OR REPLACE,NOT NULL,NOT IN,NOT LIKE,NOT BETWEEN,NOT FOUND,NULLS FIRST,NULLS LAST,IGNORE NULLS,
PRIMARY KEY,FOREIGN KEY,MATERIALIZED VIEW,GROUPING SETS,WITHIN GROUP,CURRENT ROW,TIME ZONE,VERSION AS OF,TIMESTAMP AS OF,
WITH SCHEMA EVOLUTION,EXIT HANDLER,CONTINUE HANDLER,CASE WHEN,INTERVAL 1 DAY,
CAST (,TRY_CAST (,EXISTS (,FILTER (,PIVOT (,UNPIVOT (,TABLESAMPLE (,PARTITION (,IDENTIFIER (,ROLLUP (,CUBE (,CHECK (`

// closers go on with the statement that encloses the place where a statement could start.
const closers = "END,END IF,END WHILE,END LOOP,END FOR,END CASE,ELSE,ELSEIF,WHEN,UNTIL"

// Keywords returns the keywords and phrases that start with a prefix and that the parser takes at
// the place, which it finds out by parsing the statement with each of them.
func (c *Caret) Keywords(prefix string) []string {
	prefix = upperASCII(prefix)
	all := append(strings.Fields(keywords), strings.Split(strings.ReplaceAll(phrases, "\n", ""), ",")...)
	found := c.try(c.statement, prefix, all)
	if len(c.Before) == 0 && c.parent >= 0 || len(c.Before) > 0 && c.Before[len(c.Before)-1] == ";" {
		found = append(found, c.try(max(c.parent, 0), prefix, strings.Split(closers, ","))...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// try parses from a statement's start to the place, and then each candidate and a name.
func (c *Caret) try(from int32, prefix string, candidates []string) (found []string) {
	candidates = slices.DeleteFunc(candidates, func(candidate string) bool { return !strings.HasPrefix(candidate, prefix) })
	text := c.source.Text[from:c.Offset] + strings.Join(candidates, " "+madeUpName+" ") + " " + madeUpName
	scanned := newParser(&sqlerr.Source{Text: text})
	head := slices.IndexFunc(scanned.tokens, func(t Token) bool { return t.Start >= c.Offset-from })
	tokens, rest := slices.Clone(scanned.tokens[:max(head, 0)]), scanned.tokens[max(head, 0):]
	for _, candidate := range candidates {
		length := strings.Count(candidate, " ") + 1
		if len(rest) <= length+1 {
			break // an unclosed comment or quote has swallowed the candidates
		}
		end := rest[length].End
		tokens = append(append(tokens[:head], rest[:length+1]...), Token{endToken, end, end})
		rest = rest[length+1:]
		if head > maxTrialTokens || c.takes(scanned, tokens, head, length) {
			found = append(found, strings.TrimSuffix(strings.TrimSuffix(candidate, " ("), " 1 DAY"))
		}
	}
	return found
}

// takes reports whether the parser gets past the tokens of a candidate, and reads no name in the first.
func (c *Caret) takes(scanned *parser, tokens []Token, head, length int) bool {
	first, last := tokens[head], tokens[head+length-1]
	p := &parser{source: scanned.source, upper: scanned.upper, tokens: tokens, inScript: c.inScript, trial: first.Start + 1}
	p.seek(0)
	var statement Statement
	failed := p.attempt(func() { statement = p.statement() })
	_, lacking := statement.(*Unsupported)
	brokeRule := failed != nil && failed.wanted == "" && failed.err.Span.Start == first.Start && failed.err.Class != sqlerr.InvalidSQLSyntax
	return p.trial != 0 && p.tok.Start >= last.End && !lacking && p.lacking == nil && !brokeRule
}
