package syntax

import (
	"slices"
	"strings"

	"lakescript/engine/sqlerr"
)

// maxTrialTokens bounds the statements in which each keyword is tried. In a longer one all are offered.
const maxTrialTokens = 1500

// phrases are tried whole, since the parser takes their first word for a keyword only if the rest
// follows. What comes after a bar is for the parser alone.
const phrases = `ORDER BY,GROUP BY,PARTITION BY,PARTITIONED BY,CLUSTER BY,SORT BY,DISTRIBUTE BY,ZORDER BY,BY NAME,
IF EXISTS,IF NOT EXISTS,OR REPLACE,NOT NULL,NOT IN,NOT LIKE,NOT BETWEEN,NOT FOUND,NULLS FIRST,NULLS LAST,IGNORE NULLS,
PRIMARY KEY,FOREIGN KEY,MATERIALIZED VIEW,GROUPING SETS,WITHIN GROUP,CURRENT ROW,VERSION AS OF,TIMESTAMP AS OF,
WITH SCHEMA EVOLUTION,EXIT HANDLER,CONTINUE HANDLER,CASE WHEN,BEGIN ATOMIC,BEGIN TRANSACTION,SQL SECURITY,DEEP CLONE,SHALLOW CLONE,
UNBOUNDED PRECEDING,UNBOUNDED FOLLOWING,COMPUTE STATISTICS,DRY RUN,OWNER TO,INCLUDE NULLS,SHOW| TABLES,SHOW CREATE TABLE,
SET VAR,SET TIME ZONE,INTERVAL| 1 DAY,DATE| '2000-01-01',TIMESTAMP| '2000-01-01',WINDOW| _ AS,CONSTRAINT| _ CHECK,
OUT| _ INT,INOUT| _ INT,ARRAY| <,MAP| <,STRUCT| <,CHAR| ( 1 ),VARCHAR| ( 1 ),CAST| (,TRY_CAST| (,EXISTS| (,FILTER| (,PIVOT| (,
UNPIVOT| (,TABLESAMPLE| (,PARTITION| (,IDENTIFIER| (,ROLLUP| (,CUBE| (,CHECK| (,EXCEPT| (`

// continuations go on with the statement that encloses the place where a statement could start.
const continuations = "ATOMIC,TRANSACTION,END,END IF,END WHILE,END LOOP,END FOR,END CASE,ELSE,ELSEIF,WHEN,UNTIL"

// Keywords returns the keywords and phrases that start with a prefix and that the parser takes at
// the place, which it finds out by parsing the statement with each of them.
func (c *Caret) Keywords(prefix string) []string {
	prefix = upperASCII(prefix)
	candidates := c.restsOfPhrases()
	if !slices.Equal(c.Before, []string{"SET"}) { // where any word is the key of a setting
		candidates = slices.Concat(candidates, strings.Fields(keywords), splitPhrases(phrases))
	}
	found := c.try(c.statement, prefix, candidates)
	if n := len(c.open); len(c.Before) == 0 && n > 1 {
		found = append(found, c.try(c.open[n-2], prefix, splitPhrases(continuations))...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func splitPhrases(list string) []string {
	return strings.Split(strings.ReplaceAll(list, "\n", ""), ",")
}

// restsOfPhrases returns what is missing from the phrases that have been begun.
func (c *Caret) restsOfPhrases() (rests []string) {
	for _, phrase := range splitPhrases(phrases) {
		for n := 1; n <= min(len(c.Before), 2); n++ {
			if rest, ok := strings.CutPrefix(phrase, strings.Join(c.Before[len(c.Before)-n:], " ")+" "); ok {
				rests = append(rests, rest)
			}
		}
	}
	return rests
}

// try parses from a statement's start to the place, and then each candidate and a name.
func (c *Caret) try(from opening, prefix string, candidates []string) (found []string) {
	candidates = slices.DeleteFunc(candidates, func(candidate string) bool { return !strings.HasPrefix(candidate, prefix) })
	lead := c.text[min(from.start, c.Offset):c.Offset] + " "
	scanned := newParser(&sqlerr.Source{Text: lead + strings.ReplaceAll(strings.Join(candidates, " "+madeUpName+" "), "|", "") + " " + madeUpName})
	head := max(slices.IndexFunc(scanned.tokens, func(t Token) bool { return int(t.Start) >= len(lead) }), 0)
	tokens, rest := slices.Clone(scanned.tokens[:head]), scanned.tokens[head:]
	for _, candidate := range candidates {
		length := strings.Count(candidate, " ") + 1
		if len(rest) <= length+1 {
			break // an unclosed comment or quote has swallowed the candidates
		}
		end := rest[length].End
		tokens = append(append(tokens[:head], rest[:length+1]...), Token{endToken, end, end})
		p := &parser{source: scanned.source, upper: scanned.upper, tokens: tokens, labels: slices.Clone(from.labels), inScript: from.inScript}
		if head > maxTrialTokens || p.takes(rest[0], rest[length-1]) {
			shown, _, _ := strings.Cut(candidate, "|")
			found = append(found, shown)
		}
		rest = rest[length+1:]
	}
	return found
}

// takes reports whether a statement gets past a range of tokens, and reads no name in the first.
func (p *parser) takes(first, last Token) bool {
	p.trial = first.Start + 1
	p.seek(0)
	var statement Statement
	failed := p.attempt(func() { statement = p.statement() })
	_, lacking := statement.(*Unsupported)
	brokeRule := failed != nil && failed.wanted == "" && failed.err.Span.Start == first.Start && failed.err.Class != sqlerr.InvalidSQLSyntax
	return p.trial != 0 && p.tok.Start >= last.End && !lacking && p.lacking == nil && !brokeRule
}
