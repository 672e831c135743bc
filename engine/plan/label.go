package plan

import "slices"

// Label adds an INT that is the same exactly for rows with equal Values, and NULL if they are all NULL. Grouping by
// it spares hashing them again for each row that a join pairs them with.
type Label struct {
	Input  Node
	Values []*Expr
	Output *Column
}

// Unlabel adds the values that labels stand for. Its input has read all rows of their [Label] nodes before it gives one.
type Unlabel struct {
	Input  Node
	Labels []Labelled
}

// Labelled is a column of labels, with a new column for each of the values of the node that made them.
type Labelled struct {
	Source *Label
	Label  *Expr
	Output []*Column
}

// Columns implements [Node].
func (n *Label) Columns() []*Column { return append(slices.Clip(n.Input.Columns()), n.Output) }

// Inputs implements [Node].
func (n *Label) Inputs() []*Node { return []*Node{&n.Input} }

// Exprs implements [Node].
func (n *Label) Exprs() []**Expr { return each(nil, n.Values) }

// Columns implements [Node].
func (n *Unlabel) Columns() []*Column {
	columns := slices.Clip(n.Input.Columns())
	for _, label := range n.Labels {
		columns = append(columns, label.Output...)
	}
	return columns
}

// Inputs implements [Node].
func (n *Unlabel) Inputs() []*Node { return []*Node{&n.Input} }

// Exprs implements [Node].
func (n *Unlabel) Exprs() (places []**Expr) {
	for i := range n.Labels {
		places = append(places, &n.Labels[i].Label)
	}
	return places
}
