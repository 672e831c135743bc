package exec

import (
	"slices"

	"lakescript/arrowtable"
	"lakescript/arrowtable/vector"
	"lakescript/engine/eval"
)

// pointLookup is a term that equates a column with one value.
type pointLookup struct {
	term *scanTerm
	key  *eval.Scalar
	found
}

// found holds the answer of an index.
type found struct {
	ids  []arrowtable.RowID
	rows []int32
}

// isSelective reports whether one value of a column picks few enough rows for an index to beat a scan.
func (s *scan) isSelective(column int) bool {
	const rowsPerKey, keysToBeSure = 16, 1000
	if !s.program.Indexes || s.node.Output[column].Type.IsNested() {
		return false
	}
	distinct := s.node.Table.DistinctEstimate(s.node.Ordinals[column])
	return distinct >= keysToBeSure || distinct*rowsPerKey >= s.node.Table.RowCount()
}

// lookUp makes the parts from an index if it can.
func (s *scan) lookUp() (indexed bool, err error) {
	if point := s.point; point != nil {
		if err := point.key.Run(); err != nil {
			return false, err
		}
		if point.ids, indexed = point.ids[:0], true; !point.key.Result.IsNull(0) {
			point.ids, indexed = s.node.Table.Lookup(s.node.Ordinals[point.term.column], point.key.Result, point.ids)
		}
		if point.term.settled = indexed; indexed {
			s.addFound(&point.found)
			return true, nil
		}
	}
	for _, join := range s.joins {
		if join.selective && s.lookUpKeys(join) {
			return true, nil
		}
	}
	return false, nil
}

// maxLookups is the most keys of a join for which an index is asked.
const maxLookups = 64

func (s *scan) lookUpKeys(join *keyFilter) bool {
	if join.keys.Len() > maxLookups {
		return false
	}
	join.ids = join.ids[:0]
	for row := range join.keys.Len() {
		if join.key.Assign(join.keys, row); join.key.IsNull(0) {
			continue
		}
		var indexed bool
		if join.more, indexed = s.node.Table.Lookup(s.node.Ordinals[join.column], join.key, join.more[:0]); !indexed {
			return false
		}
		join.ids = append(join.ids, join.more...)
	}
	slices.Sort(join.ids)
	join.ids = slices.Compact(join.ids)
	s.addFound(&join.found)
	return true
}

// addFound makes a part of the rows in each group.
func (s *scan) addFound(f *found) {
	rows, start := vector.Sized(&f.rows, len(f.ids)), 0
	for i, id := range f.ids {
		rows[i] = int32(id % arrowtable.GroupRows)
		if group := id / arrowtable.GroupRows; i+1 == len(rows) || f.ids[i+1]/arrowtable.GroupRows != group {
			s.parts, start = append(s.parts, scanPart{int(group), vector.Pick(rows[start : i+1])}), i+1
		}
	}
}
