package script

import (
	"strings"

	"lakescript/arrowtable/types"
	"lakescript/engine/sqlerr"
	"lakescript/engine/syntax"
)

const (
	dynamicName = "EXECUTE IMMEDIATE"
	// keptStatements bounds the compiled statements of one EXECUTE IMMEDIATE, whose text may never repeat.
	keptStatements = 128
	keptAtOnce     = 4
)

// dynamic is EXECUTE IMMEDIATE. Its statement sees the session's variables and the markers, but no local variable.
type dynamic struct {
	it       *Interpreter
	parsed   *syntax.ExecuteImmediate
	text     *expression
	using    *using
	into     *destination // nil without INTO
	quiet    bool
	compiled map[string][]variant
	passed   map[string]bool // the latest texts that were not kept
	similar  templates
}

// variant is a text compiled for markers of certain types.
type variant struct {
	markers *markerValues
	statement
}

func (c *compiler) executeImmediate(s *syntax.ExecuteImmediate) statement {
	d := &dynamic{
		it: c.it, parsed: s, text: c.expression(s.SQL, nil), using: c.using(s.Using),
		quiet: c.quiet, compiled: map[string][]variant{},
	}
	if s.Into != nil {
		d.into = c.destination(s.Into)
	}
	d.similar = templates{compiler: compiler{it: c.it, quiet: c.quiet}, name: dynamicName, using: d.using, into: d.into}
	return d
}

func (d *dynamic) run() error {
	text, err := d.text.evaluate()
	switch at := d.parsed.SQL.Span(); {
	case err != nil:
		return err
	case text.Type.Kind != types.KindString:
		return sqlerr.DynamicSQLType.New(text.Type.SQL()).At(at)
	case text.IsNull(0):
		return sqlerr.DynamicSQLNull.New(at.Text()).At(at)
	}
	if err := d.using.evaluate(); err != nil {
		return err
	}
	spelled := syntax.SpellIdentifiers(text.Text(0), d.using.text)
	chosen, known := d.known(spelled)
	if !known {
		if d.it.depth < maxCallDepth && d.similar.run(spelled) {
			return nil
		}
		chosen = d.add(spelled)
	}
	d.using.passTo(chosen.markers)
	return d.it.enter(chosen.statement, dynamicName, d.parsed.At)
}

func (d *dynamic) known(text string) (variant, bool) {
	for _, known := range d.compiled[text] {
		if d.using.fits(known.markers) {
			return known, true
		}
	}
	return variant{}, false
}

func (d *dynamic) add(text string) variant {
	source, markers := &sqlerr.Source{Name: dynamicName, Text: strings.Clone(text)}, d.using.newMarkers()
	made := variant{markers, d.compile(source, markers)}
	if d.makeRoom(source.Text) {
		d.compiled[source.Text] = append(d.compiled[source.Text], made)
	}
	return made
}

// makeRoom reports whether a text's statement is worth keeping. The collector visits each kept plan many times, so
// after the first few a text must have come before.
func (d *dynamic) makeRoom(text string) bool {
	if len(d.compiled) >= keptAtOnce && !d.passed[text] {
		if d.passed == nil || len(d.passed) == keptStatements {
			d.passed = map[string]bool{}
		}
		d.passed[text] = true
		return false
	}
	if len(d.compiled[text]) == keptStatements {
		delete(d.compiled, text)
	} else if len(d.compiled) == keptStatements {
		clear(d.compiled)
	}
	return true
}

func (d *dynamic) compile(source *sqlerr.Source, markers *markerValues) statement {
	chargeForParsing(source)
	statements, err := syntax.Parse(source)
	switch {
	case err != nil:
		return failing(sqlerr.From(err))
	case len(statements) == 0:
		return failing(sqlerr.DynamicSQLEmpty.New())
	case len(statements) > 1:
		return failing(sqlerr.ParseSyntax.New("a second statement", "EXECUTE IMMEDIATE runs only one").At(statements[1].Span()))
	}
	c := &compiler{it: d.it, scope: &scope{markers: markers}, quiet: d.quiet}
	switch s := statements[0].(type) {
	case *syntax.Block, *syntax.If, *syntax.CaseStatement, *syntax.Loop, *syntax.For:
		return failing(sqlerr.DynamicSQLScript.New(source.Text))
	case *syntax.Query:
		if d.into != nil {
			return d.into.taking(c.query(s))
		}
	case *syntax.Unsupported: // which may have been a query
	default:
		if d.into != nil {
			return failing(sqlerr.DynamicSQLNotQuery.New(source.Text))
		}
	}
	compiled := c.statements(statements[0])
	return action(func() error {
		d.it.started-- // the two are one statement, to ROW_COUNT and the clock
		return d.it.execute(compiled)
	})
}
