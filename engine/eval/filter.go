package eval

import (
	"lakescript/arrowtable/simd"
	"lakescript/arrowtable/vector"
	"lakescript/engine/plan"
)

// Filter finds the rows of a batch for which a condition is true. Each term of an AND sees only the
// rows that passed those before it.
type Filter struct {
	batch *Batch
	terms []filterTerm
}

type filterTerm struct {
	rows      *Subset // nil for the first term, which sees the batch itself
	condition *Expr
	passed    Marks
	codes     Marks // the entries that are true, if the condition gives a dictionary
	composed  []int32
}

// CompileFilter wires a condition to a batch. A nil condition passes every row.
func (c *Compiler) CompileFilter(condition *plan.Expr, batch *Batch) *Filter {
	f := &Filter{batch: batch}
	for i, term := range condition.Terms(plan.OpAnd) {
		if i == 0 {
			f.terms = append(f.terms, filterTerm{condition: c.Compile(term, batch)})
			continue
		}
		rows := NewSubset(batch)
		f.terms = append(f.terms, filterTerm{rows: rows, condition: c.Compile(term, &rows.Batch)})
	}
	return f
}

// Select returns the passing rows in ascending order. They are good until the next call.
func (f *Filter) Select() (vector.Selection, error) {
	rows := vector.First(f.batch.Rows)
	for i := 0; i < len(f.terms) && rows.Len > 0; i++ {
		term := &f.terms[i]
		if term.rows != nil {
			term.rows.Choose(rows)
		}
		truth, err := term.condition.Eval()
		if err != nil {
			return rows, err
		}
		if rows.Len == 1 || truth.IsConstant() {
			if truth, at := truth.Locate(0); truth.IsNull(at) || !vector.At[bool](truth, at) {
				return vector.First(0), nil
			}
			continue
		}
		if term.passed.All(rows.Len); truth.Form() == vector.Dictionary {
			term.codes.All(truth.Entries().Len())
			term.codes.KeepTrue(truth.Entries())
			simd.KeepMembers(term.passed.Bits, vector.Values[uint32](truth), 0, term.codes.Bits)
		} else {
			term.passed.KeepTrue(truth)
		}
		rows = rows.Compose(term.passed.Selection(0), &term.composed)
	}
	return rows, nil
}

// Marks is a bitmap over some rows, which tests narrow down.
type Marks struct {
	Bits []uint64
	rows int
	list []int32
}

// All marks that many rows.
func (m *Marks) All(rows int) {
	m.rows = rows
	simd.Fill(vector.Sized(&m.Bits, vector.Words(rows)), rows)
}

// Keep unmarks the rows whose bit is clear in a bitmap. A nil bitmap has every bit set.
func (m *Marks) Keep(bitmap []uint64) {
	if bitmap != nil {
		for w := range m.Bits {
			m.Bits[w] &= bitmap[w]
		}
	}
}

// Drop unmarks the rows whose bit is set in a bitmap.
func (m *Marks) Drop(bitmap []uint64) {
	for w := range m.Bits {
		m.Bits[w] &^= bitmap[w]
	}
}

// KeepTrue unmarks the rows where a flat BOOLEAN vector is false or NULL.
func (m *Marks) KeepTrue(truth *vector.Vector) {
	m.KeepEqual(vector.Values[bool](truth), true)
	m.Keep(truth.Validity())
}

// KeepEqual unmarks the rows whose flag is not the wanted one.
func (m *Marks) KeepEqual(flags []bool, wanted bool) { simd.KeepEqual(m.Bits, flags[:m.rows], wanted) }

// Selection returns base plus each marked row. It is good until the next call.
func (m *Marks) Selection(base int) vector.Selection {
	count := simd.Count(m.Bits)
	if count == m.rows || count == 0 {
		return vector.Span(base, count)
	}
	return vector.Pick(simd.Positions(vector.Sized(&m.list, m.rows+simd.Slack), m.Bits, count, int32(base)))
}

// Others returns the rows below n that are not among the given ones, which ascend.
func (m *Marks) Others(n int, rows vector.Selection) vector.Selection {
	switch rows.Len {
	case 0:
		return vector.First(n)
	case n:
		return vector.First(0)
	}
	m.All(n)
	for i := range rows.Len {
		row := rows.Row(i)
		m.Bits[row>>6] &^= 1 << (uint(row) & 63)
	}
	return m.Selection(0)
}
