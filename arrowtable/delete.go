package arrowtable

// Delete removes distinct live rows, given in any order.
func (x *Txn) Delete(t *Table, rows []RowID) {
	x.enlist(t)
	t.written += int64(len(rows))
	if !t.isSmallWrite(len(rows)) {
		t.deleteMany(rows)
		return
	}
	for _, id := range rows {
		t.deleteRow(id)
	}
}

func (t *Table) deleteRow(id RowID) {
	g, place := splitRowID(id)
	t.log.add(record{kind: deletedRow, row: id})
	t.unindexRows(g, place, place+1)
	t.ownGroup(g).markDeleted(place)
	t.rows--
}

func (t *Table) undelete(id RowID) {
	g, place := splitRowID(id)
	t.ownGroup(g).unmarkDeleted(place)
	t.indexRows(g, place, place+1)
	t.rows++
}

func (t *Table) deleteMany(rows []RowID) {
	next := t.clone()
	next.rows -= int64(len(rows))
	for _, id := range rows {
		g, place := splitRowID(id)
		if next.groups[g] == t.groups[g] {
			next.groups[g] = t.groups[g].clone()
		}
		next.groups[g].markDeleted(place)
	}
	t.replaceRoot(deletedMany, next)
}
