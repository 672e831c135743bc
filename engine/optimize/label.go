package optimize

import (
	"slices"

	"lakescript/arrowtable/types"
	"lakescript/engine/plan"
)

// largeInput is the number of rows from which rewrites that only save time, and change the rows' order, are worth it.
const largeInput = 1 << 12

// labelKeys groups by a label in place of the strings that come from the smaller side of a join. The strings are then
// hashed once for each row of that side. The joins have been ordered.
func (o *optimizer) labelKeys(node plan.Node) plan.Node {
	aggregate, ok := node.(*plan.Aggregate)
	if !ok || len(aggregate.Keys) == 0 {
		return mapChildren(node, o.labelKeys)
	}
	if expand, ok := aggregate.Input.(*plan.Expand); ok {
		o.labelSets(expand)
		return mapChildren(node, o.labelKeys)
	}
	var keys []*plan.Column
	for _, key := range aggregate.Keys {
		keys = append(keys, key.Column)
	}
	labels := o.label(aggregate.Input, keys, o.estimate(aggregate.Input))
	if mapChildren(node, o.labelKeys); len(labels) == 0 {
		return node
	}
	unlabel, outputs := &plan.Unlabel{Input: aggregate}, aggregate.KeyColumns
	aggregate.Keys, aggregate.KeyColumns = slices.Clone(aggregate.Keys), slices.Clone(outputs)
	for _, l := range labels {
		grouped := &plan.Column{Name: l.node.Output.Name, Type: types.Int}
		read := plan.Labelled{Source: l.node, Label: plan.Ref(grouped)}
		for _, k := range l.keys {
			read.Output, aggregate.Keys[k], aggregate.KeyColumns[k] = append(read.Output, outputs[k]), nil, nil
		}
		aggregate.Keys[l.keys[0]], aggregate.KeyColumns[l.keys[0]] = plan.Ref(l.node.Output), grouped
		unlabel.Labels = append(unlabel.Labels, read)
	}
	aggregate.Keys = slices.DeleteFunc(aggregate.Keys, func(key *plan.Expr) bool { return key == nil })
	aggregate.KeyColumns = slices.DeleteFunc(aggregate.KeyColumns, func(column *plan.Column) bool { return column == nil })
	return unlabel
}

// labelSets lets grouping sets be made from groups of labels.
func (o *optimizer) labelSets(expand *plan.Expand) {
	var keys []*plan.Column
	for _, value := range slices.Concat(expand.Sets...) {
		if value.Column != nil && !slices.Contains(keys, value.Column) {
			keys = append(keys, value.Column)
		}
	}
	unlabel := &plan.Unlabel{Input: expand.Input}
	for _, l := range o.label(expand.Input, keys, o.estimate(expand.Input)) {
		var labelled []*plan.Column
		for _, k := range l.keys {
			labelled = append(labelled, keys[k])
		}
		read := plan.Labelled{Source: l.node, Label: plan.Ref(l.node.Output), Output: copiesOf(labelled)}
		substituting(labelled, plan.Refs(read.Output)).inNode(expand)
		unlabel.Labels, expand.Input = append(unlabel.Labels, read), unlabel
	}
}

// placedLabel is a new node, with the position among the keys of each of its values.
type placedLabel struct {
	node *plan.Label
	keys []int
}

// label puts labels under a node, which then gives them, for keys that reach that many rows. A key may be nil.
func (o *optimizer) label(node plan.Node, keys []*plan.Column, rows float64) (labels []placedLabel) {
	switch n := node.(type) {
	case *plan.Filter:
		return o.label(n.Input, keys, rows)
	case *plan.Project:
		below := make([]*plan.Column, len(keys))
		for k, key := range keys {
			if at := slices.Index(n.Output, key); at >= 0 {
				below[k] = n.Values[at].Column
			}
		}
		labels = o.label(n.Input, below, rows)
		for _, l := range labels {
			passThrough(n, l.node.Output)
		}
	case *plan.Join:
		if n.Lateral || n.Kind > plan.AntiJoin || rows < largeInput {
			return nil
		}
		// The hashed side is read whole before the join gives a row; the streamed side is not.
		if labels = o.label(n.Left, keys, rows); n.Kind <= plan.FullJoin {
			if l := newLabel(n.Right, keys); l.node != nil && o.estimate(n.Right) <= rows {
				n.Right, labels = l.node, append(labels, l)
			}
		}
	}
	return labels
}

// newLabel labels the keys that a node gives, if one of them is a string.
func newLabel(input plan.Node, keys []*plan.Column) placedLabel {
	l, hasText, columns := placedLabel{node: &plan.Label{Input: input}}, false, setOf(input.Columns())
	for k, key := range keys {
		// Equal values of the other types may look different, and a group must show one of its own rows.
		if columns[key] && !key.Type.IsNested() && !key.Type.IsFloating() && key.Type.Collation == types.UTF8Binary {
			l.node.Values, l.keys = append(l.node.Values, plan.Ref(key)), append(l.keys, k)
			hasText = hasText || key.Type.Layout() == types.LayoutView
		}
	}
	if !hasText {
		return placedLabel{}
	}
	l.node.Output = &plan.Column{Name: "label of " + l.node.Values[0].Column.Name, Type: types.Int}
	return l
}
