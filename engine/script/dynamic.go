package script

import (
	"slices"
	"strings"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/sqlerr"
	"lakescript/engine/syntax"
)

const (
	dynamicName = "EXECUTE IMMEDIATE"
	// keptTexts bounds the compiled statements of one EXECUTE IMMEDIATE, whose text may never repeat.
	keptTexts = 64
)

// markerValues are what the ? and :name markers of a statement stand for.
type markerValues struct {
	from   *using // nil before any were given
	values []*vector.Vector
}

// markerValues returns those in reach, or nil.
func (s *scope) markerValues() *markerValues {
	if link := s.find(nil, "", func(link *scope) bool { return link.markers != nil }); link != nil {
		return link.markers
	}
	return nil
}

func (m *markerValues) find(marker *syntax.Parameter) *vector.Vector {
	if m == nil {
		return nil
	}
	i := marker.Index
	if marker.Name != "" {
		i = slices.Index(m.from.names, marker.Name)
	}
	if i < 0 || i >= len(m.values) {
		return nil
	}
	return m.values[i]
}

// unnamed returns the first value that has no name, or nil.
func (m *markerValues) unnamed() syntax.Expr {
	if m == nil || !slices.Contains(m.from.names, "") {
		return nil
	}
	return m.from.exprs[slices.Index(m.from.names, "")]
}

// using is a USING clause.
type using struct {
	site
	exprs  []syntax.Expr
	names  []string // the alias, or that of a variable, or empty
	values scalars
}

func (c *compiler) using(exprs []syntax.Expr) *using {
	u := &using{exprs: slices.Clone(exprs), names: make([]string, len(exprs))}
	for i, expr := range exprs {
		switch e := expr.(type) {
		case *syntax.Alias:
			u.exprs[i], u.names[i] = e.Value, e.Name
		case *syntax.Name:
			if e.Dynamic == nil {
				u.names[i] = e.Parts[len(e.Parts)-1]
			}
		}
	}
	u.site = c.site(func(b *binding) error {
		u.values = scalars{}
		for i, expr := range u.exprs {
			if _, aliased := exprs[i].(*syntax.Alias); aliased && slices.Index(u.names, u.names[i]) < i {
				return sqlerr.MarkerNamedTwice.New(u.names[i]).At(exprs[i].Span())
			}
			if err := u.values.add(b.expression(expr, nil)); err != nil {
				return err
			}
		}
		return nil
	})
	return u
}

// passTo evaluates the clause. The markers keep their scalars, and so their plans, unless a name or a type changes.
func (u *using) passTo(markers *markerValues) error {
	if err := u.prepare(); err != nil {
		return err
	}
	if err := u.values.run(); err != nil {
		return err
	}
	sameType := func(a, b *vector.Vector) bool { return a.Type.Equal(b.Type) }
	if markers.from == nil || !slices.Equal(markers.from.names, u.names) || !slices.EqualFunc(markers.values, u.values.results, sameType) {
		if markers.from != nil {
			u.it.invalidate()
		}
		*markers = markerValues{from: u}
		for _, value := range u.values.results {
			markers.values = append(markers.values, vector.NewScalar(value.Type))
		}
	}
	for i, value := range u.values.results {
		markers.values[i].Assign(value, 0)
	}
	return nil
}

// dynamic is EXECUTE IMMEDIATE. Its statement sees the session's variables and the markers, but no local variable.
type dynamic struct {
	it       *Interpreter
	parsed   *syntax.ExecuteImmediate
	text     *expression
	using    *using
	markers  markerValues
	into     *destination // nil without INTO
	quiet    bool
	compiled map[string]statement
}

func (c *compiler) executeImmediate(s *syntax.ExecuteImmediate) statement {
	d := &dynamic{
		it: c.it, parsed: s, text: c.expression(s.SQL, nil), using: c.using(s.Using),
		quiet: c.quiet, compiled: map[string]statement{},
	}
	if s.Into != nil {
		d.into = c.destination(s.Into)
	}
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
	if err := d.using.passTo(&d.markers); err != nil {
		return err
	}
	compiled := d.compiled[text.Text(0)]
	if compiled == nil {
		if len(d.compiled) == keptTexts {
			clear(d.compiled)
		}
		source := &sqlerr.Source{Name: dynamicName, Text: strings.Clone(text.Text(0))}
		compiled = d.compile(source)
		d.compiled[source.Text] = compiled
	}
	return d.it.enter(compiled, dynamicName, d.parsed.At)
}

func (d *dynamic) compile(source *sqlerr.Source) statement {
	statements, err := syntax.Parse(source)
	switch {
	case err != nil:
		return failing(sqlerr.From(err))
	case len(statements) == 0:
		return failing(sqlerr.DynamicSQLEmpty.New())
	case len(statements) > 1:
		return failing(sqlerr.ParseSyntax.New("a second statement", "EXECUTE IMMEDIATE runs only one").At(statements[1].Span()))
	}
	c := &compiler{it: d.it, scope: &scope{markers: &d.markers}, quiet: d.quiet}
	switch s := statements[0].(type) {
	case *syntax.Block, *syntax.If, *syntax.CaseStatement, *syntax.Loop, *syntax.For, *syntax.DeclareHandler:
		return failing(sqlerr.DynamicSQLScript.New(source.Text))
	case *syntax.Query:
		if d.into != nil {
			q := c.query(s)
			return action(func() error { return d.into.takeOnlyRow(q) })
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
