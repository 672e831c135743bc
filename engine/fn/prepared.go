package fn

import "strings"

// Prepared remembers what a kernel has made of recent texts, such as patterns. The text is nearly always
// constant, and otherwise mostly comes from a join with a small table.
type Prepared[T any] struct {
	Prepare func(text string) (T, error)

	known  map[string]*preparedText[T]
	latest *preparedText[T]
}

type preparedText[T any] struct {
	text  string
	value T
	err   error
}

// maxPrepared bounds the memory of a kernel whose text is new in each row.
const maxPrepared = 512

// Get returns what Prepare gives for a copy of the text.
func (p *Prepared[T]) Get(text string) (T, error) {
	if p.latest == nil || p.latest.text != text {
		p.find(text)
	}
	return p.latest.value, p.latest.err
}

func (p *Prepared[T]) find(text string) {
	if p.latest = p.known[text]; p.latest != nil {
		return
	}
	entry := &preparedText[T]{text: strings.Clone(text)}
	entry.value, entry.err = p.Prepare(entry.text)
	if p.known == nil || len(p.known) == maxPrepared {
		p.known = map[string]*preparedText[T]{}
	}
	p.known[entry.text], p.latest = entry, entry
}
