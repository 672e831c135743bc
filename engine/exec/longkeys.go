package exec

import (
	"slices"

	"lakescript/arrowtable/hash"
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
	"lakescript/engine/plan"
)

// byHashes returns the join with each key of many long strings replaced by their hashes, which all
// workers compute, and with the strings' equality as part of its condition. Numbering the strings
// themselves would take one worker three cache misses for each.
func (p *program) byHashes(node *plan.Join) *plan.Join {
	for i, key := range node.Keys {
		sources := p.sources(nil, node.Right, key.Right.Column)
		if key.NullsEqual || key.Left.Op != plan.OpColumn || len(sources) == 0 || !sources[0].hasManyLongStrings() {
			continue
		}
		changed := *node
		changed.Keys = slices.Clone(node.Keys)
		changed.Keys[i] = plan.JoinKey{Left: hashOf(key.Left), Right: hashOf(key.Right)}
		changed.Condition = plan.And(plan.Must(p.Env, "=", key.Left, key.Right), node.Condition)
		node = &changed
	}
	return node
}

func (c *storedColumn) hasManyLongStrings() bool {
	table := c.scan.node.Table
	if table.RowCount() < largeRun || !c.scan.node.Output[c.column].Type.Equal(types.String) {
		return false
	}
	values := c.scan.page(table.Groups()[0], c.column).Values
	return values.Form() == vector.Flat && !vector.At[vector.View](values, 0).IsInline()
}

func hashOf(text *plan.Expr) *plan.Expr {
	kernel := func(call *fn.Call) error {
		in, hashes := call.Args[0], vector.Values[uint64](call.Out)
		views := vector.Values[vector.View](in)
		for i := range hashes {
			hashes[i] = hash.View(in, &views[i&in.Mask()])
		}
		return nil
	}
	return plan.Call("key_hash", fn.Overload{Result: types.BigInt, NewKernel: fn.Stateless(kernel)}, text)
}
