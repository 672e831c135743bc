package bind

import (
	"lakescript/engine/plan"
	"lakescript/engine/sqlerr"
	"lakescript/engine/syntax"
)

// pipeItem returns the column of the input that a key of |> AGGREGATE names by its position. It
// returns nil for any other item.
func (q *block) pipeItem(e *syntax.Select, i int) *item {
	if star, ok := e.Items[i].(*syntax.Star); ok && e.Pipe == "EXTEND" && i > 0 {
		fail(sqlerr.MisplacedStar.New(star.At.Text(), "|> EXTEND").At(star.At))
	}
	position, ok := ordinal(e.Items[i])
	if !ok || e.Pipe != "AGGREGATE" || e.GroupBy == nil || i >= len(e.GroupBy.Exprs) {
		return nil
	}
	shown := q.input.shown()
	if position < 1 || position > len(shown) {
		fail(sqlerr.GroupPosition.New(position, len(shown)).At(e.Items[i].Span()))
	}
	return itemsFor(shown)[position-1]
}

// checkPipe fails unless the aggregates of a pipe operator stand exactly where they must.
func (q *block) checkPipe(e *syntax.Select) {
	if e.Pipe == "" {
		return
	}
	for _, it := range q.items[min(len(q.keys), len(q.items)):] {
		switch aggregates := q.dependsOn(it.value, fromAggregate); {
		case e.Pipe == "AGGREGATE" && !aggregates:
			fail(sqlerr.PipeWithoutAggregate.New(it.at.Text()).At(it.at))
		case e.Pipe != "AGGREGATE" && aggregates:
			fail(sqlerr.PipeHoldsAggregate.New(e.Pipe, it.at.Text()).At(it.at))
		}
	}
}

// hiddenForPipe returns the columns of the input that the next pipe operator can still reach through
// their table's name, although SET or DROP has removed them.
func (q *block) hiddenForPipe(e *syntax.Select) (hidden []attribute) {
	if star, ok := e.Items[0].(*syntax.Star); !ok || star.Qualifier != nil || e.Pipe == "SELECT" {
		return nil
	}
	kept := make(map[*plan.Column]bool, len(q.items))
	for _, it := range q.items {
		kept[it.value.Column] = kept[it.value.Column] || it.qualifier != nil
	}
	for _, a := range q.input.attributes {
		if a.exposure == visible && (kept[a.column] || a.qualifier == nil) {
			continue
		}
		a.exposure = max(a.exposure, qualifiedOnly)
		hidden = append(hidden, a)
	}
	return hidden
}
