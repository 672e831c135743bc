package syntax

import (
	"fmt"
	"strings"

	"lakescript/engine/sqlerr"
)

// from parses what follows FROM. As in Spark, a comma binds as tightly as JOIN, so the ON
// clause in `a, b JOIN c ON ...` can see a.
func (p *parser) from() Relation {
	start := p.tok.Start
	depth := p.descend(nestingCost)
	relation := p.relation()
	for ; ; p.descend(1) {
		if p.accept(",") {
			right := p.relation()
			relation = &Join{Node: p.node(start), Kind: CrossJoin, Left: relation, Right: right}
		} else if extended := p.extendRelation(relation, start); extended != nil {
			relation = extended
		} else {
			p.depth = depth
			return relation
		}
	}
}

// extendRelation parses one join, PIVOT, UNPIVOT or LATERAL VIEW, or returns nil.
func (p *parser) extendRelation(input Relation, start int32) Relation {
	switch p.key {
	case "JOIN", "INNER", "CROSS", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI", "NATURAL":
		return p.join(input, start)
	case "PIVOT":
		return p.pivot(input, start)
	case "UNPIVOT":
		return p.unpivot(input, start)
	case "LATERAL":
		return p.lateralView(input, start)
	}
	return nil
}

func (p *parser) join(left Relation, start int32) Relation {
	keywords := p.tok.Start
	join := &Join{Left: left, Natural: p.accept("NATURAL"), Kind: p.joinKind()}
	p.expect("JOIN")
	at, lateral := p.since(keywords), p.key == "LATERAL"
	join.Right = p.relation()
	if !join.Natural {
		if join.On = p.exprAfter("ON"); join.On == nil && p.accept("USING") {
			join.Using = p.identifiers()
		}
	}
	kind := [...]string{"INNER", "CROSS", "LEFT OUTER", "RIGHT OUTER", "FULL OUTER", "LEFT SEMI", "LEFT ANTI"}[join.Kind]
	switch {
	case join.Natural && lateral:
		p.fail(at, sqlerr.IncompatibleJoinTypes, "LATERAL", "NATURAL")
	case join.Natural && (join.Kind == CrossJoin || join.Kind >= SemiJoin):
		p.fail(at, sqlerr.IncompatibleJoinTypes, "NATURAL", kind)
	case lateral && join.Using != nil:
		p.fail(at, sqlerr.Unsupported, "a LATERAL join with USING")
	case lateral && join.Kind > LeftJoin:
		p.fail(at, sqlerr.InvalidLateralJoin, kind)
	}
	join.Node = p.node(start)
	return join
}

func (p *parser) joinKind() JoinKind {
	var kind JoinKind
	switch p.acceptPhrase("INNER", "CROSS", "LEFT SEMI", "LEFT ANTI", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI") {
	case "CROSS":
		return CrossJoin
	case "LEFT SEMI", "SEMI":
		return SemiJoin
	case "LEFT ANTI", "ANTI":
		return AntiJoin
	case "LEFT":
		kind = LeftJoin
	case "RIGHT":
		kind = RightJoin
	case "FULL":
		kind = FullJoin
	default:
		return InnerJoin
	}
	p.accept("OUTER")
	return kind
}

// relation parses one item of FROM, without joins.
func (p *parser) relation() Relation {
	start := p.tok.Start
	lateral := p.accept("LATERAL")
	if next := p.peek(1); p.key == "STREAM" && (next == "(" || p.nameAt(1) && (p.peek(2) == "." || p.peek(2) == "(")) {
		p.lacks("streaming reads (STREAM)")
		p.advance()
	}
	if p.key == "VALUES" && p.queryAt(0) && !endsItem(p.peek(1)) && p.peek(1) != "WHERE" {
		values := p.values()
		derived := p.derived(values, p.tableAlias())
		derived.Lateral = lateral
		return derived
	}
	if p.key == "(" {
		return p.parenRelation(lateral, start)
	}
	if !p.nameAt(0) || p.atAny("SELECT", "WHERE") && p.peek(1) != "." {
		p.expected("a table or a subquery")
	}
	name := p.objectName()
	if p.key == "(" && !p.queryAt(1) || p.at("(", "(") || p.at("(", "TABLE") {
		function := &TableFunction{Call: p.plainCall(name), Lateral: lateral}
		return p.sampledAndAliased(function, &function.Node, &function.Alias, start)
	}
	if lateral {
		p.invalid(p.since(start), "LATERAL needs a subquery or a table function")
	}
	table := p.table(name)
	return p.sampledAndAliased(table, &table.Node, &table.Alias, start)
}

// sampledAndAliased parses the end of a relation into its node and alias. TABLESAMPLE belongs
// before the alias, but is also met after it.
func (p *parser) sampledAndAliased(relation Relation, node *Node, alias *TableAlias, start int32) Relation {
	*node = p.node(start)
	if p.at("TABLESAMPLE", "(") {
		relation = p.sample(relation)
	}
	if p.key == "WATERMARK" && p.nameAt(1) && p.peek(2) == "DELAY" {
		p.abandon("WATERMARK")
	}
	*alias = p.tableAlias()
	if p.at("TABLESAMPLE", "(") {
		relation = p.sample(relation)
	}
	return relation
}

func (p *parser) parenRelation(lateral bool, start int32) Relation {
	if next := p.peek(1); (next == "DESCRIBE" || next == "DESC" || next == "SHOW") && p.nameAt(2) {
		depth := p.descend(nestingCost)
		command := &CommandTable{Command: parenthesized(p, p.simpleStatement)}
		p.depth = depth
		return p.sampledAndAliased(command, &command.Node, &command.Alias, start)
	}
	derived := &Derived{Lateral: lateral}
	if p.atSubquery() && !p.atJoinOfValues() {
		derived.Query = parenthesized(p, p.query)
		return p.sampledAndAliased(derived, &derived.Node, &derived.Alias, start)
	}
	inner := parenthesized(p, p.from)
	if !lateral && p.key != "AS" && p.key != "TABLESAMPLE" && !p.atBareAlias() {
		return inner
	}
	derived.Query = &Query{Node: p.node(start), Body: p.selectAll(inner, start)}
	return p.sampledAndAliased(derived, &derived.Node, &derived.Alias, start)
}

// atJoinOfValues tells (VALUES (1) a JOIN b), which is no query, from (VALUES (1)).
func (p *parser) atJoinOfValues() bool {
	if p.peek(1) != "VALUES" {
		return false
	}
	for n := 2; ; n++ {
		switch key := p.peek(n); {
		case key == "(":
			n = p.closing(n)
		case key == "JOIN":
			return true
		case key == ")" || key == "" || continuesQuery(key):
			return false
		}
	}
}

// table parses the version and the options that may follow a table's name.
func (p *parser) table(name Name) *Table {
	table := &Table{Name: name}
	if p.key == "@" {
		table.AsOf = p.versionSuffix()
	}
	if asOf := p.asOf(); asOf != nil {
		if table.AsOf != nil {
			p.fail(asOf.At, sqlerr.TwoTimeTravels)
		}
		table.AsOf = asOf
	}
	table.Options = p.withOptions()
	table.Node = p.node(name.At.Start)
	return table
}

func (p *parser) withOptions() []Property {
	if !p.at("WITH", "(") {
		return nil
	}
	p.advance()
	return p.properties()
}

func (p *parser) asOf() *AsOf {
	start, n := p.tok.Start, 0
	if p.key == "FOR" {
		n = 1
	}
	if p.peek(n+1) != "AS" || p.peek(n+2) != "OF" {
		return nil
	}
	p.skip(n)
	kind := p.expectAny("VERSION", "TIMESTAMP", "SYSTEM_VERSION", "SYSTEM_TIME")
	p.skip(2)
	value := p.value()
	if strings.HasSuffix(kind, "VERSION") {
		return &AsOf{Node: p.node(start), Version: value}
	}
	return &AsOf{Node: p.node(start), Timestamp: value}
}

// versionSuffix parses @v12 or @yyyyMMddHHmmssSSS.
func (p *parser) versionSuffix() *AsOf {
	start := p.tok.Start
	p.advance()
	d, isVersion := strings.CutPrefix(p.key, "V")
	if d == "" || strings.Trim(d, "0123456789") != "" || !isVersion && len(d) != len("yyyyMMddHHmmssSSS") {
		p.expected("a version such as v1, or a time as yyyyMMddHHmmssSSS")
	}
	p.advance()
	if isVersion {
		return &AsOf{Node: p.node(start), Version: p.literal(IntegerLiteral, d, start)}
	}
	text := fmt.Sprintf("%s-%s-%s %s:%s:%s.%s", d[:4], d[4:6], d[6:8], d[8:10], d[10:12], d[12:14], d[14:])
	return &AsOf{Node: p.node(start), Timestamp: p.literal(TimestampLiteral, text, start)}
}

func (p *parser) sample(input Relation) Relation {
	start := p.tok.Start
	p.expect("TABLESAMPLE", "(")
	sample := &Sample{Input: input}
	switch {
	case p.accept("BUCKET"):
		share := p.count()
		p.expect("OUT", "OF")
		sample.Fraction = float64(share) / float64(p.count())
		if p.key == "ON" {
			p.abandon("TABLESAMPLE (BUCKET ... ON)")
		}
	case p.peek(1) == "PERCENT" || p.peek(2) == "PERCENT":
		sample.Fraction = p.number() / 100
		p.expect("PERCENT")
	default:
		sample.Rows = p.expr()
		if !p.accept("ROWS") {
			p.expected("ROWS, or PERCENT after a plain number")
		}
	}
	p.expect(")")
	if valid := sample.Fraction >= 0 && sample.Fraction <= 1; !valid {
		p.reject(p.since(start), "a sample takes between 0 and 100 percent of the rows")
	}
	if p.accept("REPEATABLE") {
		sample.Seed = new(parenthesized(p, p.integer))
	}
	sample.Node = p.node(input.Span().Start)
	return sample
}

func (p *parser) lateralView(input Relation, start int32) Relation {
	p.expect("LATERAL", "VIEW")
	view := &LateralView{Input: input, Outer: p.acceptModifier("OUTER")}
	view.Call = p.plainCall(p.name())
	if p.key != "AS" { // Databricks lets the table's name be left out
		view.Alias.Name = p.aliasName()
	}
	if p.accept("AS") || p.atBareAlias() {
		view.Alias.Columns = list(p, p.identifier)
	}
	view.Node = p.node(start)
	return view
}

// oneOrParenList parses one item, or a list of them in parentheses.
func oneOrParenList[T any](p *parser, item func() T) []T {
	if p.key == "(" {
		return parenList(p, item)
	}
	return []T{item()}
}

func (p *parser) pivot(input Relation, start int32) Relation {
	p.expect("PIVOT", "(")
	pivot := &Pivot{Input: input, Aggregates: p.exprList((*parser).aliasedExpr)}
	p.expect("FOR")
	pivot.Columns = oneOrParenList(p, p.name)
	p.expect("IN")
	pivot.Values = p.exprsInParens((*parser).aliasedExpr)
	p.expect(")")
	pivot.Alias = p.tableAlias()
	pivot.Node = p.node(start)
	return pivot
}

func (p *parser) unpivot(input Relation, start int32) Relation {
	p.advance()
	unpivot := &Unpivot{Input: input, IncludeNulls: p.acceptPhrase("INCLUDE NULLS", "EXCLUDE NULLS") == "INCLUDE NULLS"}
	p.expect("(")
	unpivot.ValueColumns = oneOrParenList(p, p.identifier)
	p.expect("FOR")
	unpivot.NameColumn = p.identifier()
	p.expect("IN")
	unpivot.Groups = parenList(p, p.unpivotGroup)
	p.expect(")")
	unpivot.Alias = p.tableAlias()
	unpivot.Node = p.node(start)
	return unpivot
}

func (p *parser) unpivotGroup() UnpivotGroup {
	start := p.tok.Start
	group := UnpivotGroup{Columns: oneOrParenList(p, p.name)}
	if p.accept("AS") || !endsItem(p.key) {
		group.Alias = p.nameOrString()
	}
	group.Node = p.node(start)
	return group
}
