package hash

import (
	"math"
	"sync/atomic"

	"lakescript/arrowtable/parallel"
	"lakescript/arrowtable/vector"
)

// Index finds, among rows that do not change, one that has a given key. It serves joins and IN, and any number
// of goroutines may search it at once. It keeps no copy of the keys.
//
// Keys that are all integers are read as the digits of one number, if that fits 32 bits. Where the numbers are
// dense they index an array. Otherwise a slot holds a row under a tag, which is either the number, scrambled
// without loss, or else half of a hash, in which case a match must be checked against the row.
type Index struct {
	// NullsEqual says for each key whether NULL matches NULL. If it is nil, no NULL matches.
	NullsEqual []bool
	// Workers build a large index together. Check, unless nil, is called now and then, and its error ends the build.
	Workers int
	Check   func() error
	// Peers has, for each row, the one that is found for its key, or -1.
	Peers []int32

	tagged
	ranges  []keyRange // empty unless the keys make a number
	direct  []int32    // a row plus 1, by number; in use if slots is empty
	present []uint64   // a bit for each stretch of tags that has one, which fits the cache where the slots do not
	repeats atomic.Bool
	lanes   []Scratch
}

// keyRange is one digit. A value outside the range has the digit size, and NULL has the one after that.
type keyRange struct {
	low  int64
	size uint64
}

const (
	slotsPerRow  = 2
	bitsPerSlot  = 8
	sharedFrom   = 1 << 15 // rows, fewer of which do not repay waking a worker
	taskRows     = 4 * vector.BatchRows
	screenedFrom = 1 << 10
)

// Build indexes the first rows of some flat columns. The number of lookups to come says how much room they justify.
func (x *Index) Build(keys []*vector.Vector, rows, lookups int) error {
	x.keys, x.slots, x.present = keys, x.slots[:0], x.present[:0]
	x.repeats.Store(false)
	vector.Sized(&x.Peers, rows)
	workers, numbers := 1, x.measure()
	if dense := max(rows*8, min(lookups, rows*256, 1<<24), min(rows*64, 1<<18), leastSpan); numbers <= uint64(dense) {
		x.direct = vector.Grown(x.direct[:0], int(numbers))
	} else if x.slots = vector.Grown(x.slots, slotsPerRow*rows+1); rows >= sharedFrom {
		workers = max(1, x.Workers)
	}
	if len(x.lanes) < workers {
		x.lanes = make([]Scratch, workers)
	}
	if rows <= vector.BatchRows {
		x.insert(&x.lanes[0], vector.First(rows))
	} else if err := x.insertAll(rows, workers); err != nil {
		return err
	}
	if len(x.slots) > 0 && lookups > max(rows, screenedFrom) {
		x.screen()
	}
	return nil
}

// Unique reports whether no two rows have the same key.
func (x *Index) Unique() bool { return !x.repeats.Load() }

// measure finds the ranges of the keys, and returns how many numbers they make.
func (x *Index) measure() uint64 {
	x.ranges = x.ranges[:0]
	numbers := uint64(1)
	for _, key := range x.keys {
		digit := keyRange{size: math.MaxUint32}
		if key.Layout().IsInteger() {
			if low, high := key.Bounds(0); low > high {
				digit.size = 0
			} else {
				digit = keyRange{low, min(uint64(high-low), math.MaxUint32-1) + 1}
			}
		}
		if digit.size+2 > math.MaxUint32/numbers {
			x.ranges = x.ranges[:0]
			return math.MaxUint64
		}
		x.ranges, numbers = append(x.ranges, digit), numbers*(digit.size+2)
	}
	return numbers
}

func (x *Index) insertAll(rows, workers int) error {
	return parallel.Share(workers, (rows+taskRows-1)/taskRows, func(worker int) func(int) error {
		return func(task int) error {
			for start := task * taskRows; start < min(rows, (task+1)*taskRows); start += vector.BatchRows {
				x.insert(&x.lanes[worker], vector.Span(start, min(vector.BatchRows, rows-start)))
			}
			if x.Check == nil {
				return nil
			}
			return x.Check()
		}
	})
}

func (x *Index) insert(s *Scratch, rows vector.Selection) {
	keys, peers := s.flatten(x.keys, rows), x.Peers[rows.Start:][:rows.Len]
	clear(peers)
	for k, key := range keys {
		if x.NullsEqual == nil || !x.NullsEqual[k] {
			key.EachNull(rows.Len, func(row int) { peers[row] = absent })
		}
	}
	var repeats bool
	if len(x.slots) == 0 {
		repeats = x.insertNumbers(x.numbers(s, keys, rows.Len), int32(rows.Start), peers)
	} else {
		repeats = x.insertTags(s, keys, rows.Start, peers)
	}
	if repeats && !x.repeats.Load() {
		x.repeats.Store(true)
	}
}

func (x *Index) insertNumbers(numbers []uint64, first int32, peers []int32) (repeats bool) {
	var taken int32
	for i, number := range numbers {
		if peers[i] == absent {
			continue
		}
		entry := x.direct[number]
		taken |= entry
		entry |= (first + int32(i) + 1) & -int32(vector.BoolToInt(entry == 0))
		x.direct[number], peers[i] = entry, entry-1
	}
	return taken != 0
}

func (x *Index) insertTags(s *Scratch, keys []*vector.Vector, first int, peers []int32) (repeats bool) {
	tags, matched := x.tags(s, keys, len(peers)), vector.Sized(&s.open, len(peers))[:0]
	x.warm(s, tags)
	for i, tag := range tags {
		if peers[i] == absent {
			continue
		}
		if peers[i] = x.claim(tag, first+i, nil, 0); int(peers[i]) != first+i {
			matched = append(matched, int32(i))
		}
	}
	repeated := len(matched)
	if len(x.ranges) > 0 {
		return repeated > 0
	}
	for _, i := range x.mistaken(s, keys, matched, peers) {
		peers[i] = x.claim(tags[i], first+int(i), keys, int(i))
		repeated -= vector.BoolToInt(int(peers[i]) == first+int(i))
	}
	return repeated > 0
}

func (x *Index) presentBit(tag uint64) uint64 { return tag * uint64(len(x.present)) >> (32 - 6) }

func (x *Index) screen() {
	x.present = vector.Grown(x.present, vector.Words(len(x.slots)*bitsPerSlot))
	for _, slot := range x.slots {
		bit := x.presentBit(slot >> 32)
		x.present[bit/64] |= 1 << (bit & 63)
	}
}

func (x *Index) numbers(s *Scratch, keys []*vector.Vector, rows int) []uint64 {
	numbers := vector.Sized(&s.hashes, rows)
	clear(numbers)
	for k, key := range keys {
		low, size := x.ranges[k].low, x.ranges[k].size
		for i, value := range key.Ints(&s.ints)[:rows] {
			numbers[i] = numbers[i]*(size+2) + min(uint64(value-low), size)
		}
		key.EachNull(rows, func(i int) { numbers[i] += size + 1 - min(uint64(key.Int(i)-low), size) })
	}
	return numbers
}

// tags returns 32 bits for each row.
func (x *Index) tags(s *Scratch, keys []*vector.Vector, rows int) []uint64 {
	if len(x.ranges) == 0 {
		return tagsOf(s, keys, rows)
	}
	tags := x.numbers(s, keys, rows)
	for i, number := range tags { // each step can be undone, so no two numbers share a tag
		scrambled := uint32(number) * 0x9E3779B1
		tags[i] = uint64((scrambled ^ scrambled>>15) * 0x85EBCA77)
	}
	return tags
}
