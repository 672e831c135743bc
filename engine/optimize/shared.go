package optimize

import "lakescript/engine/plan"

// sharing is what is known of one common table expression.
type sharing struct {
	query   plan.Node
	readers []*plan.SharedScan
}

func (o *optimizer) sharingOf(shared *plan.Shared) *sharing {
	if o.shared == nil {
		o.shared = map[*plan.Shared]*sharing{}
	}
	if o.shared[shared] == nil {
		o.shared[shared] = &sharing{}
	}
	return o.shared[shared]
}

// inlineShared puts a common table expression where it is read, if that is one place or if it only
// picks from a table, which costs less to do again than to keep.
func (o *optimizer) inlineShared(node plan.Node) plan.Node {
	o.env.AbortIfInterrupted()
	with, ok := node.(*plan.With)
	if !ok {
		return mapChildren(node, o.inlineShared)
	}
	// The body goes first, so that the readers in unused expressions are gone.
	with.Body, with.Query = o.inlineShared(with.Body), o.inlineShared(with.Query)
	o.env.AbortIfInterrupted()
	readers := 0
	plan.Walk(with.Body, func(n plan.Node) {
		if scan, ok := n.(*plan.SharedScan); ok && scan.Shared == with.Shared {
			readers++
		}
	})
	if readers > 0 && plan.AnyExpr(with.Query, (*plan.Expr).IsVolatile) || readers > 1 && !onlyPicks(with.Query) {
		return with
	}
	var replace func(plan.Node) plan.Node
	replace = func(n plan.Node) plan.Node {
		scan, ok := n.(*plan.SharedScan)
		if !ok || scan.Shared != with.Shared {
			return mapChildren(n, replace)
		}
		project := &plan.Project{Input: with.Query, Output: scan.Output}
		if readers > 1 {
			project.Input = copyPicking(with.Query, substitution{})
		}
		columns := project.Input.Columns()
		for _, ordinal := range scan.Ordinals {
			project.Values = append(project.Values, plan.Ref(columns[ordinal]))
		}
		return project
	}
	return replace(with.Body)
}

func onlyPicks(node plan.Node) bool {
	switch n := node.(type) {
	case *plan.Scan:
		return true
	case *plan.Filter:
		return !n.Condition.HasSubquery() && onlyPicks(n.Input)
	case *plan.Project:
		return onlyRenames(n) && onlyPicks(n.Input)
	}
	return false
}

func onlyRenames(project *plan.Project) bool {
	_, computed := split(project.Values, (*plan.Expr).IsLeaf)
	return len(computed) == 0
}

// copyPicking copies a plan that only picks, with new columns, which it adds to renamed.
func copyPicking(node plan.Node, renamed substitution) plan.Node {
	rename := func(columns []*plan.Column) []*plan.Column {
		copies := copiesOf(columns)
		for i, column := range columns {
			renamed[column] = plan.Ref(copies[i])
		}
		return copies
	}
	switch n := node.(type) {
	case *plan.Filter:
		input := copyPicking(n.Input, renamed)
		return &plan.Filter{Input: input, Condition: renamed.in(n.Condition)}
	case *plan.Project:
		project := &plan.Project{Input: copyPicking(n.Input, renamed)}
		for _, value := range n.Values {
			project.Values = append(project.Values, renamed.in(value))
		}
		project.Output = rename(n.Output)
		return project
	}
	scan := *node.(*plan.Scan)
	scan.Output = rename(scan.Output)
	return &scan
}
