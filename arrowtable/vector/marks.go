package vector

import "lakescript/arrowtable/simd"

// Marks is a bitmap over some rows, which tests narrow down.
type Marks struct {
	Bits []uint64
	rows int
	list []int32
}

// All marks that many rows.
func (m *Marks) All(rows int) {
	m.rows = rows
	simd.Fill(Sized(&m.Bits, Words(rows)), rows)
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
func (m *Marks) KeepTrue(truth *Vector) {
	m.KeepEqual(Values[bool](truth), true)
	m.Keep(truth.Validity())
}

// KeepEqual unmarks the rows whose flag is not the wanted one.
func (m *Marks) KeepEqual(flags []bool, wanted bool) { simd.KeepEqual(m.Bits, flags[:m.rows], wanted) }

// Selection returns base plus each marked row. It is good until the next call.
func (m *Marks) Selection(base int) Selection {
	count := simd.Count(m.Bits)
	if count == m.rows || count == 0 {
		return Span(base, count)
	}
	return Pick(simd.Positions(Sized(&m.list, m.rows+simd.Slack), m.Bits, count, int32(base)))
}

// Others returns the rows below n that are not among the given ones, which ascend.
func (m *Marks) Others(n int, rows Selection) Selection {
	switch rows.Len {
	case 0:
		return First(n)
	case n:
		return First(0)
	}
	m.All(n)
	for i := range rows.Len {
		row := rows.Row(i)
		m.Bits[row>>6] &^= 1 << (uint(row) & 63)
	}
	return m.Selection(0)
}
