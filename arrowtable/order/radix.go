package order

import (
	"math"
	"math/bits"
	"slices"

	"lakescript/arrowtable/parallel"
	"lakescript/arrowtable/vector"
)

const (
	insertionRows = 24
	digitBits     = 13
	// spreadBits is smaller, since a pass over main memory can keep only so many pages open.
	spreadBits = 9
)

// extent is the range of some words.
type extent struct{ low, high uint64 }

var noExtent = extent{low: math.MaxUint64}

func (e extent) with(words []uint64) extent {
	for _, word := range words {
		e.low, e.high = min(e.low, word), max(e.high, word)
	}
	return e
}

// digit maps a word to its bucket.
type digit struct {
	low   uint64
	shift int
}

func (e extent) digit(width int) digit { return digit{e.low, max(bits.Len64(e.high-e.low)-width, 0)} }

func (d digit) count(counts []int32, words []uint64) {
	for _, word := range words {
		counts[(word-d.low)>>(d.shift&63)]++
	}
}

// scatter moves each word to the next place of its bucket.
func (d digit) scatter(to, words []uint64, places []int32) {
	for _, word := range words {
		place := &places[(word-d.low)>>(d.shift&63)]
		to[*place] = word
		*place++
	}
}

// sortWords is a radix sort from the highest bit that varies. It overwrites spare, which is as long.
func (l *lane) sortWords(words, spare []uint64) error {
	if len(words) <= insertionRows {
		insertInto(words, words)
		return nil
	}
	if err := l.check(); err != nil || slices.IsSorted(words) {
		return err
	}
	width, base := min(bits.Len(uint(len(words))), digitBits), len(l.counts)
	l.counts = vector.Grown(l.counts, base+1<<width)
	defer func() { l.counts = l.counts[:base] }()
	places, d := l.counts[base:], noExtent.with(words).digit(width)
	d.count(places, words)
	var total, largest int32
	for bucket, count := range places {
		places[bucket], total, largest = total, total+count, max(largest, count)
	}
	d.scatter(spare, words, places)
	if largest > insertionRows {
		start := int32(0)
		for _, end := range places {
			if end-start > insertionRows {
				if err := l.sortWords(spare[start:end], words[start:end]); err != nil {
					return err
				}
			}
			start = end
		}
	}
	insertInto(words, spare)
	return nil
}

// insertInto is an insertion sort from one slice to another, or to itself.
func insertInto(sorted, words []uint64) {
	for i, word := range words {
		for ; i > 0 && sorted[i-1] > word; i-- {
			sorted[i] = sorted[i-1]
		}
		sorted[i] = word
	}
}

// spread is one radix pass on all workers. It keeps together the words that differ only in their lowest
// bits, and returns the end of each bucket.
func (s *Sorter) spread(to, words []uint64, lowest int) ([]int32, error) {
	extents := slices.Repeat([]extent{noExtent}, len(s.lanes))
	if err := s.share(len(words), func(w, start, end int) { extents[w] = extents[w].with(words[start:end]) }); err != nil {
		return nil, err
	}
	all := noExtent
	for _, e := range extents {
		all = extent{min(all.low, e.low>>lowest<<lowest), max(all.high, e.high)}
	}
	d, places := all.digit(spreadBits), make([][1 << spreadBits]int32, len(s.lanes))
	d.shift = max(d.shift, lowest)
	if err := s.share(len(words), func(w, start, end int) { d.count(places[w][:], words[start:end]) }); err != nil {
		return nil, err
	}
	total := int32(0)
	for bucket := range 1 << spreadBits {
		for w := range places {
			places[w][bucket], total = total, total+places[w][bucket]
		}
	}
	return places[len(places)-1][:], s.share(len(words), func(w, start, end int) { d.scatter(to, words[start:end], places[w][:]) })
}

func (s *Sorter) eachBucket(ends []int32, work func(l *lane, start, end int) error) error {
	return parallel.Share(len(s.lanes), len(ends), func(worker int) func(int) error {
		return func(bucket int) error {
			start := 0
			if bucket > 0 {
				start = int(ends[bucket-1])
			}
			return work(s.lanes[worker], start, int(ends[bucket]))
		}
	})
}
