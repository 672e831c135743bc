package script

import (
	"strings"

	"lakescript/engine/sqlerr"
	"lakescript/engine/syntax"
)

type transactionState uint8

const (
	noTransaction     transactionState = iota // each statement commits by itself
	atomicTransaction                         // BEGIN ATOMIC is running
	openTransaction                           // BEGIN TRANSACTION has run
	failedTransaction                         // already rolled back, but not yet ended
)

// InTransaction reports whether BEGIN TRANSACTION has been neither committed nor rolled back.
func (it *Interpreter) InTransaction() bool { return it.transaction != noTransaction }

// Close ends the session. If a transaction was open it is rolled back, and the error says so.
func (it *Interpreter) Close() error {
	defer it.local.store.Close()
	it.closeServer()
	if !it.InTransaction() {
		return nil
	}
	err := sqlerr.TransactionLeftOpen.New()
	it.abandonTransaction(err)
	return err
}

func (it *Interpreter) begin(state transactionState) {
	it.env.ReleaseClock()
	it.transaction = state
	it.backend.begin()
}

func (it *Interpreter) commit() error {
	if it.transaction == failedTransaction {
		return sqlerr.TransactionAborted.New()
	}
	it.transaction = noTransaction
	err := it.backend.commit()
	if err != nil {
		it.noteCatalog()
	}
	return err
}

// rollBack undoes the transaction's writes and describes them, table by table.
func (it *Interpreter) rollBack(next transactionState) sqlerr.Changes {
	it.transaction = next
	tables := it.backend.rollback()
	it.noteCatalog()
	return tables
}

// abandonTransaction ends any transaction because of an error, and tells the error what was undone.
func (it *Interpreter) abandonTransaction(cause *sqlerr.Error) {
	cause.RolledBack = append(cause.RolledBack, it.rollBack(noTransaction)...)
}

// failTransaction undoes the transaction's writes, and refuses to read or write until it has been ended.
func (it *Interpreter) failTransaction(cause *sqlerr.Error) {
	cause.RolledBack = append(cause.RolledBack, it.rollBack(failedTransaction)...)
}

// noteFailure applies an error, handled or not, to a transaction that spans statements.
func (it *Interpreter) noteFailure(err *sqlerr.Error) {
	switch {
	case err.Class == sqlerr.Interrupted && it.InTransaction():
		it.abandonTransaction(err)
	case it.transaction == openTransaction && !strings.HasPrefix(err.Class.State, notFoundClass):
		it.failTransaction(err)
	}
}

// atomicBlock is BEGIN ATOMIC ... END.
type atomicBlock struct {
	it      *Interpreter
	block   *block
	mayJoin bool
	parsed  *syntax.Block
	home    *scope
}

func (a *atomicBlock) run() error {
	it := a.it
	if s := it.remote(); s != nil {
		return sqlerr.Locate(s.atomic(a.parsed, a.home), a.parsed.At)
	}
	if it.InTransaction() {
		return a.join()
	}
	it.begin(atomicTransaction)
	it.inAtomic = true
	err := a.block.run()
	it.inAtomic = false
	if err == nil || asJump(err) != nil {
		failure := it.commit()
		if failure == nil {
			return err
		}
		err = failure
	}
	raised := it.reraise(err)
	it.abandonTransaction(raised)
	return raised
}

// join runs a procedure's atomic body in its caller's transaction. There are no savepoints, so a failure
// undoes the whole transaction, whatever handlers may do about the error.
func (a *atomicBlock) join() error {
	if !a.mayJoin {
		return sqlerr.NestedTransaction.New()
	}
	outer := a.it.inAtomic
	a.it.inAtomic = true
	err := a.block.run()
	a.it.inAtomic = outer
	if err != nil && a.it.InTransaction() {
		a.it.failTransaction(sqlerr.From(err))
	}
	return err
}

func (c *compiler) transaction(s *syntax.Transaction) statement {
	it := c.it
	return action(func() error {
		switch {
		case s.Action == syntax.Begin && it.InTransaction():
			return sqlerr.NestedTransaction.New()
		case s.Action == syntax.Begin:
			it.begin(openTransaction)
		case it.inAtomic:
			return sqlerr.CommandInTransaction.New(commandName(s)).Hint("An atomic block commits at its END and rolls back on an error.")
		case s.Action == syntax.Rollback:
			if tables := it.rollBack(noTransaction); len(tables) > 0 && !c.quiet {
				it.output.Note = "Rolled back: " + tables.String()
			}
		case !it.InTransaction():
			return sqlerr.NoActiveTransaction.New()
		default:
			return it.commit()
		}
		return nil
	})
}

// outsideTransaction refuses a statement that no rollback could undo.
func (it *Interpreter) outsideTransaction(s syntax.Statement) error {
	switch it.transaction {
	case noTransaction:
		return nil
	case failedTransaction:
		return sqlerr.TransactionAborted.New()
	}
	if export, ok := s.(*syntax.InsertDirectory); ok && export.OneFile {
		return nil // like a query, it shows what the transaction sees
	}
	return sqlerr.CommandInTransaction.New(commandName(s))
}

// commandName returns a statement's first word.
func commandName(s syntax.Statement) string {
	return strings.ToUpper(strings.Fields(s.Span().Text())[0])
}
