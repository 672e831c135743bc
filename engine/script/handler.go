package script

import (
	"cmp"
	"slices"
	"strings"

	"lakescript/engine/sqlerr"
	"lakescript/engine/syntax"
)

// The classes of SQLSTATE that SQLEXCEPTION leaves alone.
const (
	notFoundClass = "02"
	internalClass = "XX"
)

// handlers are those of one block. An error is offered to them where it is raised, before any block is
// left, which is what lets a CONTINUE handler resume.
type handlers struct {
	outer *handlers // nil at the edge of a cell or a procedure
	list  []*handler
	exit  *jump
	// sealed marks an atomic block: an error must leave it, and roll it back, before outer handlers see it.
	sealed bool
}

type handler struct {
	parsed *syntax.DeclareHandler
	body   *instruction
	then   error // nil to continue, or the jump out of the declaring block
}

func (c *compiler) declareHandler(s *syntax.DeclareHandler) statement {
	if c.atomic {
		return failing(sqlerr.HandlerInTransaction.New())
	}
	for _, name := range s.Conditions {
		if c.condition(name.Name) == nil {
			return failing(sqlerr.HandlerConditionNotFound.New(name.Name).At(name.At))
		}
	}
	inner := c.inner()
	inner.handlers, inner.once = c.handlers.outer, nil
	h := &handler{parsed: s, body: inner.statements(s.Body)}
	if !s.Continue {
		h.then = c.handlers.exit
	}
	c.handlers.list = append(c.handlers.list, h)
	return nil
}

// fit says how closely the handler names a class: the higher the closer, and 0 for not at all.
func (h *handler) fit(class *sqlerr.Class) int {
	names := func(name string) bool {
		return slices.ContainsFunc(h.parsed.Conditions, func(condition syntax.Ident) bool { return condition.Name == name })
	}
	switch {
	case names(class.Name):
		return 4
	case names(class.MainName()):
		return 3
	case slices.Contains(h.parsed.States, class.State):
		return 2
	case strings.HasPrefix(class.State, notFoundClass):
		if h.parsed.NotFound {
			return 1
		}
	case h.parsed.SQLException && !strings.HasPrefix(class.State, internalClass):
		return 1
	}
	return 0
}

// find returns the best handler of the innermost block that has one, or nil.
func (hs *handlers) find(class *sqlerr.Class) *handler {
	for ; hs != nil; hs = hs.outer {
		var best *handler
		bestFit := 0
		for _, h := range hs.list {
			if fit := h.fit(class); fit > bestFit {
				best, bestFit = h, fit
			}
		}
		// The end of a cursor is no failure, so it does not end a transaction.
		if best != nil || hs.sealed && class != sqlerr.CursorNoMoreRows {
			return best
		}
	}
	return nil
}

// handle deals with the error of an instruction. It returns the one to resume at, or an error that ends the list.
func (it *Interpreter) handle(failed *instruction, err error) (*instruction, error) {
	if asJump(err) != nil {
		return nil, err
	}
	raised := sqlerr.From(err)
	if raised == it.unhandled {
		return nil, raised
	}
	if raised.At(failed.at); it.observed != nil {
		it.observed.raise(failed, raised)
	}
	it.noteFailure(raised)
	h := failed.handlers.find(raised.Class)
	switch {
	case h == nil && raised.Class == sqlerr.CursorNoMoreRows:
		return failed.resume, nil
	case h == nil || raised.Class == sqlerr.Interrupted:
		it.unhandled = raised
		return nil, raised
	}
	outer := it.handling
	it.handling = raised
	err = it.execute(h.body)
	it.handling = outer
	return failed.resume, cmp.Or(err, h.then)
}

// reraise offers an error that has left a procedure or an atomic block to the handlers around it.
func (it *Interpreter) reraise(err error) *sqlerr.Error {
	it.unhandled = nil
	return sqlerr.From(err)
}

func (it *Interpreter) resignal() error {
	if it.handling == nil {
		return sqlerr.ResignalOutsideHandler.New()
	}
	return it.handling
}
