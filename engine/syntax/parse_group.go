package syntax

import (
	"slices"

	"lakescript/engine/sqlerr"
)

// maxGroupingSets bounds the expansion of CUBE, which doubles with each expression.
const maxGroupingSets = 1 << 16

func (p *parser) groupBy() *GroupBy {
	start := p.tok.Start
	p.expect("GROUP", "BY")
	group := &GroupBy{}
	if next := p.peek(1); p.key == "ALL" && next != "," && next != "(" && !continuesExpr(next) {
		p.advance()
		group.All = true
	} else {
		p.groupItems(group)
	}
	group.Node = p.node(start)
	return group
}

func (p *parser) groupItems(group *GroupBy) {
	sets, plain := [][]int{{}}, true
	for more := true; more; more = p.accept(",") {
		if p.atGroupingAnalytics() {
			sets, plain = p.crossSets(sets, p.groupingAnalytics(group)), false
			continue
		}
		if p.acceptAll("(", ")") {
			plain = false
			continue
		}
		index := group.add(p.expr())
		for i := range sets {
			sets[i] = append(sets[i], index)
		}
	}
	switch {
	case !plain:
		group.Sets = sets
	case p.acceptAll("WITH", "ROLLUP"):
		group.Sets = rollup(slices.Collect(slices.Chunk(sets[0], 1)))
	case p.acceptAll("WITH", "CUBE"):
		group.Sets = p.cube(slices.Collect(slices.Chunk(sets[0], 1)))
	case p.at("GROUPING", "SETS"):
		group.Sets = p.groupingAnalytics(group)
	}
}

func (g *GroupBy) add(e Expr) int {
	g.Exprs = append(g.Exprs, e)
	return len(g.Exprs) - 1
}

func (p *parser) atGroupingAnalytics() bool {
	return p.at("ROLLUP", "(") || p.at("CUBE", "(") || p.at("GROUPING", "SETS")
}

// groupingAnalytics parses ROLLUP, CUBE or GROUPING SETS, and returns the sets that it stands for.
func (p *parser) groupingAnalytics(group *GroupBy) [][]int {
	set := func() []int { return p.groupingSet(group) }
	switch p.take() {
	case "ROLLUP":
		return rollup(parenList(p, set))
	case "CUBE":
		return p.cube(parenList(p, set))
	}
	p.advance()
	depth, count := p.descend(nestingCost), 0
	elements := parenList(p, func() [][]int {
		if !p.atGroupingAnalytics() {
			return [][]int{set()}
		}
		sets := p.groupingAnalytics(group)
		count += len(sets)
		p.limitSets(count)
		return sets
	})
	p.depth = depth
	return slices.Concat(elements...)
}

func (p *parser) groupingSet(group *GroupBy) []int {
	item := func() int { return group.add(p.expr()) }
	if p.key == "(" && !p.atSubquery() && endsItem(p.peek(p.closing(0)+1)) {
		return optionalParenList(p, item)
	}
	return []int{item()}
}

func rollup(elements [][]int) [][]int {
	all := slices.Concat(elements...)
	sets := [][]int{all}
	for _, element := range slices.Backward(elements) {
		all = slices.Clip(all[:len(all)-len(element)])
		sets = append(sets, all)
	}
	return sets
}

func (p *parser) cube(elements [][]int) [][]int {
	sets := [][]int{{}}
	for _, element := range elements {
		sets = p.crossSets(sets, [][]int{element, nil})
	}
	return sets
}

// crossSets returns the union of each left set with each right one.
func (p *parser) crossSets(left, right [][]int) [][]int {
	p.limitSets(len(left) * len(right))
	sets := make([][]int, 0, len(left)*len(right))
	for _, a := range left {
		for _, b := range right {
			sets = append(sets, slices.Concat(a, b))
		}
	}
	return sets
}

func (p *parser) limitSets(count int) {
	if count > maxGroupingSets {
		p.fail(p.here(), sqlerr.TooComplex, "it has too many grouping sets")
	}
}
