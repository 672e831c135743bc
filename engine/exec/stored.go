package exec

import (
	"lakescript/arrowtable/vector"
	"lakescript/engine/eval"
	"lakescript/engine/plan"
)

// stored streams rows that an operator computed when it opened.
type stored struct {
	program  *program
	columns  []*plan.Column
	ordinals []int // where each of columns is in a morsel; nil if they are in order
	morsels  []morsel
	rows     int
	claims   claims
}

type morsel struct {
	columns []*vector.Vector
	rows    vector.Selection
}

// morselBatches is the number of batches that a worker claims at once.
const morselBatches = 8

func (s *stored) clear() { s.morsels, s.rows = s.morsels[:0], 0 }

func (s *stored) add(columns []*vector.Vector, rows vector.Selection) {
	size := morselBatches * s.program.BatchRows
	for start := 0; start < rows.Len; start += size {
		s.morsels = append(s.morsels, morsel{columns, rows.Part(start, min(size, rows.Len-start))})
	}
	s.rows += rows.Len
}

// ready ends an open.
func (s *stored) ready() (extent, error) {
	s.claims.reset(len(s.morsels))
	return extent{len(s.morsels), s.rows}, nil
}

// serve is a whole open for rows that lie in chunks.
func (s *stored) serve(chunks []vector.Chunk) (extent, error) {
	s.clear()
	for _, chunk := range chunks {
		s.add(chunk.Columns, vector.First(chunk.Rows))
	}
	return s.ready()
}

func (s *stored) newStream() stream {
	reader := &storedStream{stored: s}
	reader.wire(s.columns, s.program.BatchRows)
	return reader
}

type storedStream struct {
	slicer
	stored *stored
	part   int
}

func (s *storedStream) next() (int, error) {
	for !s.advance() {
		if s.part = s.stored.claims.claim(); s.part == finished {
			return finished, nil
		}
		morsel := s.stored.morsels[s.part]
		for i, slot := range s.slots {
			if s.stored.ordinals != nil {
				i = s.stored.ordinals[i]
			}
			slot.Set(morsel.columns[i])
		}
		s.rest = morsel.rows
	}
	return s.part, s.stored.program.Env.Check()
}

// slicer cuts rows of whole columns into batches.
type slicer struct {
	whole     eval.Batch
	slots     []*eval.Slot
	out       *eval.Subset
	rest      vector.Selection
	current   vector.Selection
	batchRows int
}

func (s *slicer) wire(columns []*plan.Column, batchRows int) {
	s.slots, s.out, s.batchRows = s.whole.DefineAll(columns), eval.NewSubset(&s.whole), batchRows
}

func (s *slicer) batch() *eval.Batch { return &s.out.Batch }

func (s *slicer) start() { s.rest.Len = 0 }

// advance makes the next rows the batch, if there are any.
func (s *slicer) advance() bool {
	if s.rest.Len == 0 {
		return false
	}
	n := min(s.batchRows, s.rest.Len)
	s.current, s.rest = s.rest.Part(0, n), s.rest.Part(n, s.rest.Len-n)
	s.out.Choose(s.current)
	return true
}
