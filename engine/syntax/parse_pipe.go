package syntax

import "strconv"

// pipe parses the operator after |> and applies it to the input.
func (p *parser) pipe(input *Query) QueryBody {
	if startsSetOperation(p.key) {
		operator, all := p.setOperator()
		right := p.queryPrimary()
		return &SetOperation{p.node(input.At.Start), operator, all, []QueryBody{input, right}}
	}
	start, operator := p.tok.Start, p.key
	source := &Derived{Node: input.Node, Query: input, Transparent: true}
	star := &Star{Node: Node{p.here()}}
	block := &Select{Items: []Expr{star}, From: source}
	switch {
	case operator == "SELECT":
		block = p.selectList()
		block.From, block.Windows = source, p.windowClause()
	case p.accept("WHERE"):
		block.Where = p.expr()
	case p.accept("EXTEND"):
		block.Items = append(block.Items, p.exprList((*parser).aliasedExpr)...)
	case p.accept("SET"):
		return p.pipeSet(source)
	case p.accept("DROP"):
		star.Except = list(p, p.staticName)
	case p.accept("AS"):
		source.Transparent, source.Alias.Name = false, p.identifier()
	case p.accept("AGGREGATE"):
		p.pipeAggregate(block)
	case operator == "TABLESAMPLE":
		block.From = p.sample(source)
	case operator != "|>" && continuesQuery(operator):
		block.Node, block.Pipe = star.Node, operator
		return p.organization(block, start)
	default:
		if block.From = p.extendRelation(source, start); block.From == nil {
			p.expected("a pipe operator, such as SELECT, WHERE, EXTEND, AGGREGATE or JOIN")
		}
		if _, ok := block.From.(*Join); ok {
			operator = "JOIN"
		}
	}
	block.Node, block.Pipe = p.node(start), operator
	return block
}

// pipeSet gives each assignment its own Select, since it sees the result of those before it.
func (p *parser) pipeSet(source *Derived) QueryBody {
	for {
		p.descend(1)
		assignment := p.assignment()
		if len(assignment.Target.Parts) != 1 {
			p.reject(assignment.Target.At, "|> SET takes a column name without a qualifier")
		}
		star := &Star{Node: assignment.Node, Replace: []Assignment{assignment}}
		block := &Select{Node: assignment.Node, Items: []Expr{star}, From: source, Pipe: "SET"}
		if !p.accept(",") {
			return block
		}
		source = p.derived(block, TableAlias{})
		source.Transparent = true
	}
}

func (p *parser) pipeAggregate(block *Select) {
	var aggregates []Expr
	if !p.at("GROUP", "BY") {
		aggregates = p.exprList((*parser).aliasedExpr)
	}
	start := p.tok.Start
	if !p.acceptAll("GROUP", "BY") {
		block.Items = aggregates
		return
	}
	if p.atGroupingAnalytics() || p.key == "ALL" && !continuesExpr(p.peek(1)) {
		p.abandon("GROUP BY " + p.key + " in |> AGGREGATE")
		return
	}
	keys := p.exprList((*parser).aliasedExpr)
	block.Items, block.GroupBy = append(keys, aggregates...), &GroupBy{Node: p.node(start)}
	for i, key := range keys {
		block.GroupBy.add(&Literal{Node{key.Span()}, IntegerLiteral, strconv.Itoa(i + 1)})
	}
}
