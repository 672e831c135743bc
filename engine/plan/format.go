package plan

import (
	"fmt"
	"strings"

	"lakescript/arrowtable/types"
	"lakescript/engine/builtin/cast"
	"lakescript/engine/fn"
)

// Format draws a plan as an indented tree, with a note after each node.
func Format(node Node, note func(Node) string) string {
	var text strings.Builder
	var draw func(node Node, indent, label string)
	draw = func(node Node, indent, label string) {
		fmt.Fprintf(&text, "%s%s%s%s\n", indent, label, describe(node), note(node))
		for _, place := range node.Exprs() {
			(*place).Each(func(e *Expr) {
				if e.Query != nil {
					draw(e.Query, indent+"  ", "subquery: ")
				}
			})
		}
		for _, input := range node.Inputs() {
			draw(*input, indent+"  ", "")
		}
	}
	draw(node, "", "")
	return strings.TrimSuffix(text.String(), "\n")
}

func (k JoinKind) String() string {
	return [...]string{"Inner", "Left", "Right", "Full", "Semi", "Anti", "Right semi", "Right anti", "Single", "Mark"}[k]
}

func (a Action) String() string { return [...]string{"insert", "update", "delete"}[a] }

func describe(node Node) string {
	switch n := node.(type) {
	case *Scan:
		return fmt.Sprintf("Scan %s (%s)", n.Name, list(n.Output))
	case *Read:
		return fmt.Sprintf("Read %s (%s)", n.Name, list(n.Output))
	case *SharedScan:
		return fmt.Sprintf("Scan %s (%s)", n.Shared.Name, list(n.Output))
	case *Values:
		return fmt.Sprintf("Values, %d rows", len(n.Rows))
	case *Range:
		return fmt.Sprintf("Range from %s to %s by %s", n.Start, n.End, n.Step)
	case *Filter:
		return "Filter " + n.Condition.String()
	case *Project:
		return "Project " + list(n.Values)
	case *Join:
		return describeJoin(n)
	case *Aggregate:
		return "Aggregate " + list(n.Calls) + clause(" by ", n.Keys)
	case *Expand:
		return fmt.Sprintf("Expand to %d grouping sets", len(n.Sets))
	case *Window:
		return "Window " + list(n.Calls) + clause(" partition by ", n.Partition) + clause(" order by ", n.Order)
	case *Label:
		return "Label " + list(n.Values)
	case *Unlabel:
		return "Look up labels"
	case *Sort:
		return "Sort by " + list(n.Keys)
	case *Limit:
		return strings.Replace(fmt.Sprintf("Limit %d offset %d", n.Count, n.Offset), "-1", "all", 1)
	case *Unnest:
		return "Unnest " + n.List.String()
	case *With:
		return "With " + n.Shared.Name
	case *Recursive:
		return "Recursive " + n.Shared.Name
	case *Write:
		return "Write" + clause(": ", n.Branches)
	}
	return "Union all"
}

func describeJoin(n *Join) string {
	text := n.Kind.String() + " join"
	if n.Lateral {
		text += ", lateral"
	}
	if text += clause(" on ", n.Keys); n.Condition != nil {
		text += " where " + n.Condition.String()
	}
	return text
}

func clause[T fmt.Stringer](keyword string, items []T) string {
	if len(items) == 0 {
		return ""
	}
	return keyword + list(items)
}

func list[T fmt.Stringer](items []T) string { return joined(items, ", ") }

func joined[T fmt.Stringer](items []T, separator string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.String()
	}
	return strings.Join(texts, separator)
}

func (c *Column) String() string { return c.Name }

func (b *Branch) String() string { return b.Action.String() }

func (k JoinKey) String() string {
	if k.NullsEqual {
		return k.Left.String() + " <=> " + k.Right.String()
	}
	return k.Left.String() + " = " + k.Right.String()
}

func (k SortKey) String() string {
	if k.Descending {
		return k.Value.String() + " DESC"
	}
	return k.Value.String()
}

func (c *AggregateCall) String() string {
	if c.Distinct {
		return c.Name + "(DISTINCT " + list(c.Args) + ")"
	}
	return c.Name + "(" + list(c.Args) + ")"
}

// String spells the expression roughly as SQL, for people to read.
func (e *Expr) String() string {
	switch e.Op {
	case OpColumn:
		return e.Column.Name
	case OpLiteral:
		return e.literalText()
	case OpVariable:
		return e.Name
	case OpCall:
		return e.callText()
	case OpAnd:
		return "(" + joined(e.Args, " AND ") + ")"
	case OpOr:
		return "(" + joined(e.Args, " OR ") + ")"
	case OpIn:
		return e.Args[0].String() + " IN (" + list(e.Args[1:]) + ")"
	case OpLambda:
		return "(" + list(e.Params) + ") -> " + e.Args[0].String()
	case OpInQuery:
		return "(" + list(e.Args) + ") IN subquery"
	}
	names := map[Op]string{OpCase: "case", OpCoalesce: "coalesce", OpLet: "let", OpScalarQuery: "subquery", OpExists: "exists"}
	return names[e.Op] + "(" + list(e.Args) + ")"
}

func (e *Expr) literalText() string {
	if e.Value.IsNull(0) {
		return "NULL"
	}
	text := string(cast.NewFormatter(fn.NewEnv(), e.Type)(nil, e.Value, 0))
	if e.Type.Kind == types.KindString {
		return "'" + text + "'"
	}
	return text
}

func (e *Expr) callText() string {
	switch {
	case e.Name == "cast" || e.Name == "try_cast":
		return fmt.Sprintf("%s(%s AS %s)", e.Name, e.Args[0], e.Type.SQL())
	case len(e.Args) == 2 && strings.ContainsAny(e.Name, "+-*/%<=>&|^"):
		return "(" + joined(e.Args, " "+e.Name+" ") + ")"
	}
	return e.Name + "(" + list(e.Args) + ")"
}
