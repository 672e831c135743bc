package arrowtable

const (
	blockBits = 10
	blockLen  = 1 << blockBits
)

// queue is a sequence that grows and shrinks at its end, is forgotten from its start, and never
// renumbers its elements. It lies in blocks, so that a long one is never copied.
type queue[T any] struct {
	blocks     [][]T // the first holds the element at start
	start, end int
}

func (q *queue[T]) at(i int) *T { return &q.blocks[i>>blockBits-q.start>>blockBits][i&(blockLen-1)] }

func (q *queue[T]) push(element T) {
	b := q.end>>blockBits - q.start>>blockBits
	if b == len(q.blocks) {
		// The first block starts with no room, since most tables have a short history.
		q.blocks = append(q.blocks, make([]T, 0, min(q.end, blockLen)))
	}
	q.blocks[b] = append(q.blocks[b][:q.end&(blockLen-1)], element)
	q.end++
}

// truncate removes the elements from end on.
func (q *queue[T]) truncate(end int) {
	q.erase(end, q.end)
	q.end = end
	if keep := end>>blockBits - q.start>>blockBits + 2; keep < len(q.blocks) {
		clear(q.blocks[keep:])
		q.blocks = q.blocks[:keep]
	}
}

// forget removes the elements before start.
func (q *queue[T]) forget(start int) {
	q.erase(q.start, start)
	dropped := start>>blockBits - q.start>>blockBits
	clear(q.blocks[:dropped])
	q.blocks, q.start = q.blocks[dropped:], start
}

// erase lets go of what some elements point to.
func (q *queue[T]) erase(from, to int) {
	var zero T
	for i := from; i < to; i++ {
		*q.at(i) = zero
	}
}
