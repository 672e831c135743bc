package script

import (
	"maps"
	"slices"
	"strings"

	"lakescript/engine/catalog"
	"lakescript/engine/remote"
	"lakescript/engine/sqlerr"
	"lakescript/engine/syntax"
)

func noRemoteTransactions() *sqlerr.Error {
	return sqlerr.Unsupported.New("a transaction that spans statements on a remote server").Hint("BEGIN ATOMIC works where the server has it.")
}

// begin makes every statement fail until the transaction has ended, since none could be undone.
func (s *server) begin() { s.inTransaction = true }

func (s *server) commit() error {
	s.inTransaction = false
	return nil
}

func (s *server) rollback() (none sqlerr.Changes) {
	s.inTransaction = false
	return none
}

// takeCommitted knows of no commits, which are the server's affair.
func (s *server) takeCommitted() (none sqlerr.Changes) { return none }

// vetTransactions fails, before any of the statements has run, if they or the procedures that they
// call need a transaction that a server cannot give.
func (it *Interpreter) vetTransactions(statements ...syntax.Statement) error {
	if s := it.remote(); s != nil {
		return s.vet(statements, map[*catalog.Routine]bool{})
	}
	return nil
}

func (s *server) vet(statements []syntax.Statement, seen map[*catalog.Routine]bool) error {
	for _, statement := range statements {
		inner := slices.Concat(syntax.Bodies(statement)...)
		var err error
		switch parsed := statement.(type) {
		case *syntax.CreateProcedure:
			continue
		case *syntax.Transaction:
			if parsed.Action == syntax.Begin {
				err = noRemoteTransactions()
			}
		case *syntax.Block:
			if parsed.Atomic {
				inner, err = nil, s.needAtomic()
			}
		case *syntax.CallProcedure:
			inner = s.bodyOf(parsed, seen)
		}
		if err != nil {
			return sqlerr.Locate(err, statement.Span())
		}
		if err := s.vet(inner, seen); err != nil {
			return err
		}
	}
	return nil
}

// bodyOf returns the body of a procedure that is called, unless it has been seen or cannot be found yet.
func (s *server) bodyOf(call *syntax.CallProcedure, seen map[*catalog.Routine]bool) []syntax.Statement {
	if call.Name.Dynamic != nil {
		return nil
	}
	routine, err := s.procedure(call.Name.Parts)
	if err != nil || seen[routine] {
		return nil
	}
	seen[routine] = true
	return []syntax.Statement{routine.Procedure.Body}
}

// needAtomic asks the server whether it has atomic blocks, with one that writes nothing.
func (s *server) needAtomic() error {
	if s.hasAtomic {
		return nil
	}
	_, err := s.client.Run(remote.Statement{SQL: "BEGIN ATOMIC SELECT 1; END"}, remote.EveryRow)
	if s.hasAtomic = err == nil; s.hasAtomic {
		return nil
	}
	if state := sqlerr.From(err).Class.State; strings.HasPrefix(state, "42") || strings.HasPrefix(state, "0A") {
		return sqlerr.Unsupported.New("BEGIN ATOMIC on this server, which lacks it").Hint("No statement of the block has run.")
	}
	return err
}

// atomic sends a block whole, and then takes back what it has assigned to variables outside it.
func (s *server) atomic(block *syntax.Block, home *scope) error {
	if err := s.needAtomic(); err != nil {
		return err
	}
	text := s.text(&binding{it: s.it, scope: home}, block)
	rows, err := s.run(text)
	s.client.Doubt()
	if err != nil {
		return err
	}
	if event := s.event(rows); event.Result != nil {
		s.it.output = event
	}
	var names []string
	var targets []*variable
	for _, name := range slices.Sorted(maps.Keys(text.names)) {
		if v := text.names[name].variable; v != nil {
			names, targets = append(names, catalog.Quote(catalog.SessionSchema, name)), append(targets, v)
		}
	}
	if targets == nil {
		return nil
	}
	if rows, err = s.client.Query(remote.Statement{SQL: "SELECT " + strings.Join(names, ", ")}, remote.EveryRow); err != nil {
		return sqlerr.From(err).Hint("The block has committed, but its variables could not be read back.")
	}
	into, err := (&binding{it: s.it}).receiver(targets, rows.Fields)
	if columns, row, ok := (&position{chunks: rows.Chunks}).advance(); ok && err == nil {
		return into.receive(columns, row)
	}
	return err
}
