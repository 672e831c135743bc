package exec

import (
	"slices"

	"lakescript/arrowtable/vector"
	"lakescript/engine/plan"
)

// sorter collects its input, followed by the keys, and streams it in order.
type sorter struct {
	stored
	node  *plan.Sort
	input *collection
	limit int
	order []int32
}

// newSort takes the number of leading rows that are wanted, or -1 for all.
func (p *program) newSort(node *plan.Sort, limit int) operator {
	s := &sorter{node: node, limit: limit}
	s.program, s.columns = p, node.Columns()
	exprs := plan.Refs(s.columns)
	for _, key := range node.Keys {
		exprs = append(exprs, key.Value)
	}
	s.input = p.newCollection(p.build(node.Input), exprs)
	return s
}

func (s *sorter) open() (extent, error) {
	all, err := s.input.collectWhole()
	if err != nil {
		return extent{}, err
	}
	order, keys := vector.First(all.Rows).List(&s.order), all.Columns[len(s.columns):]
	slices.SortStableFunc(order, func(a, b int32) int {
		for k, key := range s.node.Keys {
			sign := vector.Compare(keys[k], int(a), keys[k], int(b))
			if hasNull := keys[k].IsNull(int(a)) || keys[k].IsNull(int(b)); hasNull && !key.NullsFirst || !hasNull && key.Descending {
				sign = -sign
			}
			if sign != 0 {
				return sign
			}
		}
		return 0
	})
	if s.limit >= 0 {
		order = order[:min(s.limit, len(order))]
	}
	s.clear()
	s.add(all.Columns, vector.Pick(order))
	return s.ready()
}
