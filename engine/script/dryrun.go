package script

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"lakescript/arrowtable"
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/builtin/cast"
	"lakescript/engine/catalog"
	"lakescript/engine/plan"
	"lakescript/engine/sqlerr"
	"lakescript/engine/syntax"
)

// rehearsal is a dry run. It is one transaction of the tables that never commits, in which the script's
// own transactions only move a savepoint. So nothing reaches a table's history, or its files.
type rehearsal struct {
	savepoint arrowtable.Savepoint
	refusal   error // kept, since a handler may catch it
}

// DryRun calls work, which runs cells, then emits what they changed and undoes it.
func (it *Interpreter) DryRun(work func() error, emit func(Event) error) error {
	l, isLocal := it.backend.(*local)
	switch {
	case !isLocal:
		return sqlerr.CannotUndo.New("writes to a remote session")
	case l.rehearsal != nil:
		return work()
	case it.InTransaction():
		return sqlerr.CannotUndo.New("part of an open transaction").Hint("End it with COMMIT or ROLLBACK first.")
	}
	if err := it.refreshStorage(); err != nil {
		return err
	}
	l.rehearsal = &rehearsal{}
	before := it.variableValues()
	defer it.checkpoint()()
	defer l.checkpoint()()
	if err := work(); err != nil || l.rehearsal.refusal != nil {
		return new(*sqlerr.From(cmp.Or(l.rehearsal.refusal, err))).Hint("This was a dry run, so nothing has changed.")
	}
	it.rollBack(noTransaction) // one that is left open would never have taken effect
	events := append(l.changedRows(it.rowsShown()), it.changedVariables(before)...)
	last := "Dry run: all of this has been undone."
	if events == nil {
		last = "Dry run: no row or variable would change."
	}
	for _, event := range append(events, Event{Note: last}) {
		if err := emit(event); err != nil {
			return err
		}
	}
	return nil
}

// checkpoint returns what puts back the variables, cursors, parameters and settings as they are now.
func (it *Interpreter) checkpoint() (restore func()) {
	variables, values := maps.Clone(it.variables), it.variableValues()
	cursors := map[*cursor]cursor{}
	for link := it.topScope; link != nil; link = link.previous {
		if link.cursor != nil {
			cursors[link.cursor] = *link.cursor
		}
	}
	top, p, checker, restoreSettings := it.topScope, it.parameters, it.checker.Clone(), it.settings.Checkpoint()
	p.injected, p.widgets, p.assigned = maps.Clone(p.injected), maps.Clone(p.widgets), maps.Clone(p.assigned)
	return func() {
		for name, value := range values {
			variables[name].value.Assign(value, 0)
		}
		for c, state := range cursors {
			*c = state
		}
		it.variables, it.topScope, it.parameters, it.checker, it.transaction = variables, top, p, checker, noTransaction
		restoreSettings()
		it.applySettings()
	}
}

// checkpoint returns what ends the rehearsal, and puts back the rows and the temporary objects as they are now.
func (l *local) checkpoint() (restore func()) {
	temporary, place := l.catalog.Temporary, l.catalog.Current()
	relations, routines := maps.Clone(temporary.Relations), maps.Clone(temporary.Routines)
	return func() {
		l.rehearsal = nil
		l.rollback()
		temporary.Relations, temporary.Routines = relations, routines
		l.catalog.Use(place)
		l.catalog.Changed()
	}
}

// rehearse stands in for a commit or a rollback.
func (l *local) rehearse(keep bool) {
	if keep {
		l.txn.Save(&l.rehearsal.savepoint)
		return
	}
	l.txn.RollbackTo(l.rehearsal.savepoint)
	if l.catalog.Version() != l.versionThen {
		l.catalog.Changed() // a schema that had evolved may have changed back
	}
}

// admit refuses a command whose effect the end of the rehearsal would not undo.
func (r *rehearsal) admit(statement syntax.Statement, temporary *catalog.Schema) error {
	isTemporary := func(c syntax.Creation) bool { return c.Temporary && !c.Global }
	var undoable bool
	switch s := statement.(type) {
	case *syntax.Describe, *syntax.DescribeQuery, *syntax.DescribeHistory, *syntax.Show, *syntax.Explain, *syntax.Use:
		undoable = true
	case *syntax.CreateView:
		undoable = isTemporary(s.Creation)
	case *syntax.CreateTable:
		undoable = isTemporary(s.Creation)
	case *syntax.CreateFunction:
		undoable = isTemporary(s.Creation)
	case *syntax.Drop:
		name, ok := catalog.TemporaryName(s.Name.Parts)
		isRelation := s.Kind == syntax.ViewObject || s.Kind == syntax.TableObject
		undoable = s.Temporary || isRelation && ok && temporary.Relations[name.Object] != nil
	}
	if undoable {
		return nil
	}
	refusal := sqlerr.CannotUndo.New("this " + commandName(statement) + " statement").At(statement.Span()).
		Hint("It can undo changes to rows, variables, settings and temporary objects. Run the rest in a cell of its own.")
	r.refusal = cmp.Or(r.refusal, error(refusal))
	return refusal
}

// changedRows gives a line and a result for each table that the rehearsal has changed but not made.
func (l *local) changedRows(limit int) (events []Event) {
	for _, table := range l.txn.Written() {
		holder := l.catalog.Holder(table)
		if holder == nil || table.LatestVersion() < 0 {
			continue
		}
		name := holder.Name.String()
		switch d, err := table.Uncommitted(); {
		case err != nil:
			events = append(events, Event{Note: "Would change: " + name + " (its rows are not shown, since its columns would change too)"})
		case d.Inserted.Len+d.After.Len+d.Deleted.Len > 0:
			change := sqlerr.Change{Table: name, Inserted: int64(d.Inserted.Len), Updated: int64(d.After.Len), Deleted: int64(d.Deleted.Len)}
			events = append(events, Event{Note: "Would change: " + change.String()}, Event{Result: differenceResult(holder.Fields(), d, limit)})
		}
	}
	return events
}

// differenceResult puts each updated row under its old self. Each kind of change gets a share of the limit.
func differenceResult(fields []types.Field, d arrowtable.Difference, limit int) *Result {
	total := d.Inserted.Len + 2*d.After.Len + d.Deleted.Len
	share := total
	if limit != everyRow && total > limit {
		share = max(limit/(min(d.Inserted.Len, 1)+2*min(d.After.Len, 1)+min(d.Deleted.Len, 1)), 1)
	}
	fields = slices.Concat([]types.Field{{Name: "_change", Type: types.String}}, fields)
	columns := vector.ForFields(fields)
	var picked []int32
	pick := func(change string, row int) {
		columns[0].AppendText(change)
		picked = append(picked, int32(row))
	}
	for i := range min(d.After.Len, share) {
		pick("before", d.Before.Start+i)
		pick("after", d.After.Start+i)
	}
	for i := range min(d.Inserted.Len, share) {
		pick("inserted", d.Inserted.Start+i)
	}
	for i := range min(d.Deleted.Len, share) {
		pick("deleted", d.Deleted.Start+i)
	}
	for i, column := range d.Columns {
		columns[i+1].Append(column, vector.Pick(picked))
	}
	return &Result{Fields: fields, Chunks: []vector.Chunk{{Columns: columns, Rows: len(picked)}}, Total: total}
}

// changedVariables compares the session's variables with the values that they had.
func (it *Interpreter) changedVariables(before map[string]*vector.Vector) []Event {
	either := maps.Clone(before)
	maps.Copy(either, it.variableValues())
	var changes []string
	for _, name := range slices.Sorted(maps.Keys(either)) {
		switch old, now := before[name], it.variables[name]; {
		case now == nil:
			changes = append(changes, name+" (dropped)")
		case old == nil:
			changes = append(changes, name+" (declared, "+cast.Spell(it.env, now.value, 0)+")")
		case !plan.Literal(old).Equal(plan.Literal(now.value)):
			changes = append(changes, name+" (from "+cast.Spell(it.env, old, 0)+" to "+cast.Spell(it.env, now.value, 0)+")")
		}
	}
	if changes == nil {
		return nil
	}
	return []Event{{Note: "Would set: " + strings.Join(changes, ", ")}}
}

// variableValues copies the values of the session's variables.
func (it *Interpreter) variableValues() map[string]*vector.Vector {
	values := map[string]*vector.Vector{}
	for name, v := range it.variables {
		values[name] = vector.ScalarAt(v.value, 0)
	}
	return values
}
