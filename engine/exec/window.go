package exec

import (
	"math/bits"

	"lakescript/arrowtable/hash"
	"lakescript/arrowtable/parallel"
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/plan"
)

// window collects its input and deals it into buckets by the hash of the partition's keys. A bucket
// is one part: the worker that claims it sorts it, computes the calls and streams the rows while they
// are in its cache. Input that is small or has no partitions is computed whole when the operator opens.
type window struct {
	stored
	layout
	node  *plan.Window
	input *collection
	calls []windowCall
	whole *windowWorker

	chunks  []vector.Chunk
	buckets int
	starts  []int32 // for each chunk, where each bucket starts and the last one ends
	unread  claims  // the buckets
}

// windowCall is a call with the positions of its inputs in the layout.
type windowCall struct {
	*plan.WindowCall
	args               []int
	filter, start, end int
}

const (
	unplaced      = -1
	bucketBatches = 8
	maxBucketBits = 9
)

func (p *program) newWindow(node *plan.Window) operator {
	w := &window{node: node}
	w.program, w.columns = p, node.Columns()
	w.exprs = plan.Refs(node.Input.Columns())
	for _, key := range node.Partition {
		w.addKeys(plan.SortKey{Value: key, NullsFirst: true})
	}
	w.addKeys(node.Order...)
	for _, call := range node.Calls {
		w.calls = append(w.calls, w.placeCall(call))
	}
	w.input, w.whole = p.newCollection(p.build(node.Input), w.exprs), w.newWorker(p.Workers)
	return w
}

func (w *window) placeCall(call *plan.WindowCall) windowCall {
	optional := func(e *plan.Expr) int {
		if e == nil {
			return unplaced
		}
		return w.place(e)
	}
	placed := windowCall{WindowCall: call, filter: optional(call.Filter), start: optional(call.Frame.Start.Key), end: optional(call.Frame.End.Key)}
	for _, arg := range call.Args {
		switch {
		case arg.Op == plan.OpLiteral:
			arg = nil
		case call.Filter != nil && arg.Op != plan.OpColumn: // it must not fail on a row that the filter rejects
			arg = plan.Case(call.Filter, arg, plan.Null(arg.Type))
		}
		placed.args = append(placed.args, optional(arg))
	}
	return placed
}

func (w *window) open() (extent, error) {
	chunks, total, err := w.input.collect(-1)
	if err != nil {
		return extent{}, err
	}
	w.clear()
	if width := min(bits.Len(uint(total/(bucketBatches*w.program.BatchRows))), maxBucketBits); width > 0 && len(w.node.Partition) > 0 {
		w.chunks, w.buckets = chunks, 1<<width
		w.claims.reset(0)
		w.unread.reset(w.buckets)
		return extent{w.buckets, total}, w.deal(width)
	}
	w.unread.reset(0)
	if total == 0 {
		return w.ready()
	}
	all, err := w.input.join(chunks, total)
	if err == nil {
		err = w.whole.compute(all.Columns, total)
	}
	w.add(w.whole.out, vector.First(total))
	w.claims.reset(len(w.morsels))
	return extent{len(w.morsels), total}, err
}

// deal puts the rows of each chunk in the order of their buckets.
func (w *window) deal(width int) error {
	stride := w.buckets + 1
	clear(vector.Sized(&w.starts, len(w.chunks)*stride))
	return parallel.Share(w.program.Workers, len(w.chunks), func(int) func(int) error {
		var hashes []uint64
		var rows []int32
		spare := vectorsFor(w.exprs)
		return func(c int) error {
			chunk := w.chunks[c]
			clear(vector.Sized(&hashes, chunk.Rows))
			for _, key := range w.keys[:len(w.node.Partition)] {
				mixColumn(hashes, chunk.Columns[key.at])
			}
			sortByHash(vector.Sized(&rows, chunk.Rows), hashes, 64-width, w.starts[c*stride:][:stride])
			resetAll(spare)
			appendAll(spare, chunk.Columns, vector.Pick(rows))
			for i := range spare {
				chunk.Columns[i], spare[i] = spare[i], chunk.Columns[i]
			}
			return w.program.Env.Check()
		}
	})
}

func mixColumn(hashes []uint64, column *vector.Vector) {
	switch column.Layout() {
	case types.LayoutInt32:
		mixIntegers[int32](hashes, column)
	case types.LayoutInt64:
		mixIntegers[int64](hashes, column)
	default:
		for row := range hashes {
			hashes[row] = hash.Mix(hashes[row], hash.Value(column, row))
		}
	}
}

func mixIntegers[T vector.Integer](hashes []uint64, column *vector.Vector) {
	valid := column.Validity()
	for row, x := range vector.Values[T](column)[:len(hashes)] {
		if valid != nil && !vector.Bit(valid, row) {
			x = 0
		}
		hashes[row] = hash.Mix(hashes[row], uint64(x))
	}
}

// sortByHash is a stable counting sort by the high bits. The starts are zero so far.
func sortByHash(rows []int32, hashes []uint64, shift int, starts []int32) {
	places := starts[1:]
	for _, h := range hashes {
		places[h>>(shift&63)]++
	}
	total := int32(0)
	for bucket, count := range places {
		places[bucket], total = total, total+count
	}
	for row, h := range hashes {
		place := &places[h>>(shift&63)]
		rows[*place] = int32(row)
		*place++
	}
}

func (w *window) newStream() stream {
	s := &windowStream{window: w}
	s.stored = &w.stored
	s.wire(w.columns, w.program.BatchRows)
	return s
}

type windowStream struct {
	storedStream
	window *window
	worker *windowWorker
	bucket []*vector.Vector
}

func (s *windowStream) next() (int, error) {
	for s.rest.Len == 0 {
		bucket := s.window.unread.claim()
		if bucket == finished {
			break
		}
		if err := s.load(bucket); err != nil {
			return finished, err
		}
	}
	return s.storedStream.next()
}

func (s *windowStream) load(bucket int) error {
	w, rows := s.window, 0
	if s.worker == nil {
		s.worker, s.bucket = w.newWorker(1), vectorsFor(w.exprs)
	}
	for c := range w.chunks {
		rows += w.span(c, bucket).Len
	}
	if rows == 0 {
		return nil
	}
	for i, column := range s.bucket {
		column.Reset(0)
		column.Reserve(rows)
		for c, chunk := range w.chunks {
			column.Borrow(chunk.Columns[i], w.span(c, bucket))
		}
	}
	if err := s.worker.compute(s.bucket, rows); err != nil {
		return err
	}
	setAll(s.slots, s.worker.out)
	s.part, s.rest = bucket, vector.First(rows)
	return nil
}

// span returns the rows of a chunk that are in a bucket.
func (w *window) span(chunk, bucket int) vector.Selection {
	starts := w.starts[chunk*(w.buckets+1)+bucket:]
	return vector.Span(int(starts[0]), int(starts[1]-starts[0]))
}
