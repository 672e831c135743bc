package order

import (
	"sync/atomic"

	"lakescript/arrowtable/hash"
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
)

// fewValues is the most that are ranked. Their tables stay in the nearest cache.
const fewValues = 1 << 12

// asRanks returns integers that order as the strings of a large column do, or nil if there are many different ones.
// A rank takes a few bits of a word, where text would end it and leave the later keys to another sort.
func (s *Sorter) asRanks(column *vector.Vector) (*vector.Vector, error) {
	if len(s.rows) < largeRows || s.unranked {
		return nil, nil
	}
	ranked, seen := vector.New(types.Int, 0), make([]*valueSet, len(s.lanes))
	for w := range seen {
		seen[w] = &valueSet{Groups: hash.NewGroups([]types.Type{column.Type}), batch: []*vector.Vector{vector.New(column.Type, 0)}}
	}
	var many atomic.Bool
	if !seen[0].number(make([]int32, 2*fewValues), column, 0) {
		return nil, nil
	}
	ranked.Reset(len(s.rows))
	numbers := vector.Values[int32](ranked)
	err := s.share(len(numbers), func(w, start, end int) {
		if !many.Load() && !seen[w].number(numbers[start:end], column, start) {
			many.Store(true)
		}
	})
	if err != nil || many.Load() {
		return nil, err
	}
	ranks := rankAll(seen)
	return ranked, s.share(len(numbers), func(w, start, end int) {
		for i, number := range numbers[start:end] {
			numbers[start+i] = ranks[w][number]
		}
	})
}

// valueSet is the values that one worker has met.
type valueSet struct {
	*hash.Groups
	scratch hash.Scratch
	batch   []*vector.Vector
}

// number numbers the rows from first on, and reports false once they have too many values.
func (v *valueSet) number(numbers []int32, column *vector.Vector, first int) bool {
	for done := 0; done < len(numbers) && v.Len() <= fewValues; done += vector.BatchRows {
		rows := min(vector.BatchRows, len(numbers)-done)
		v.batch[0].Gather(column, vector.Span(first+done, rows))
		copy(numbers[done:], v.Insert(&v.scratch, v.batch, rows))
	}
	return v.Len() <= fewValues
}

// rankAll returns, for each set, the rank of each of its values among those of all.
func rankAll(sets []*valueSet) [][]int32 {
	all := vector.New(sets[0].Keys[0].Type, 0)
	for _, set := range sets {
		all.Append(set.Keys[0], vector.First(set.Len()))
	}
	sorted, _ := (&Sorter{unranked: true}).Sort([]Key{{Column: all}}, all.Len()) // only its Check could fail
	ranks, rank := make([]int32, all.Len()), int32(0)
	for i, row := range sorted {
		if i > 0 && vector.Compare(all, int(sorted[i-1]), all, int(row)) != 0 {
			rank++
		}
		ranks[row] = rank
	}
	bySet := make([][]int32, len(sets))
	for w, set := range sets {
		bySet[w], ranks = ranks[:set.Len()], ranks[set.Len():]
	}
	return bySet
}
