package script

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/catalog"
	"lakescript/engine/eval"
	"lakescript/engine/exec"
	"lakescript/engine/plan"
	"lakescript/engine/remote"
	"lakescript/engine/remote/address"
	"lakescript/engine/settings"
	"lakescript/engine/sqlerr"
	"lakescript/engine/syntax"
)

// server is the backend whose tables are on a Spark Connect server. Others may change those at any
// time, so nothing that it binds there is used twice. Procedures stay in the local catalog.
type server struct {
	it     *Interpreter
	url    string
	client *remote.Client
	// calculator has an empty catalog. It computes the expressions that need nothing of the server.
	calculator *local

	options map[string]string // the settings that the server is to have
	place   catalog.Place     // where the server is to be, or zero for wherever it is
	pinned  map[string]bool   // the session variables that temporary views and functions may read
	changes uint64

	inTransaction bool // the interpreter has begun one, which it could never roll back
	hasAtomic     bool // the server is known to have BEGIN ATOMIC
}

// chooseBackend follows the setting for the server. Going local keeps the session on the server.
func (it *Interpreter) chooseBackend() {
	url := it.settings.Remote
	if url != "" && (it.server == nil || it.server.url != url) {
		it.closeServer()
		it.server = newServer(it, url)
	}
	it.local.configure(it.settings)
	if it.backend = it.local; url != "" {
		it.backend = it.server
	}
	if it.server != nil {
		it.server.configure(it.settings)
	}
	it.noteCatalog()
}

func (it *Interpreter) closeServer() {
	if it.server != nil {
		it.server.client.Close()
	}
}

// remote returns the server if statements go there, and else nil.
func (it *Interpreter) remote() *server {
	chosen, _ := it.backend.(*server)
	return chosen
}

func newServer(it *Interpreter, url string) *server {
	at, _ := address.Parse(url) // the setting has checked it
	token := ""
	// A notebook may name any server, but only whoever started the session can give one the token.
	if first, err := address.Parse(it.settings.Initial(settings.RemoteKey)); err == nil && first.HostPort == at.HostPort {
		token = strings.TrimSpace(os.Getenv(address.TokenVariable))
	}
	return &server{
		it: it, url: url, client: remote.New(at, token, it.env.Interrupted),
		calculator: &local{catalog: catalog.New(it.env)}, pinned: map[string]bool{},
	}
}

func (s *server) configure(values *settings.Settings) {
	s.calculator.executor, s.calculator.settings = s.it.local.executor, values
	s.options = values.ForServer()
}

// ready brings the session on the server up to date, apart from its variables.
func (s *server) ready() error {
	switch {
	case s.it.local.rehearsal != nil:
		return sqlerr.CannotUndo.New("writes to a remote session")
	case s.inTransaction:
		return noRemoteTransactions()
	case !s.it.settings.Now.IsZero():
		return sqlerr.Unsupported.New("stopping the clock of a remote server").Hint("Leave lakescript.now empty.")
	}
	err := s.client.Configure(s.options)
	if err != nil || s.place == (catalog.Place{}) {
		return err
	}
	if err = s.client.Use(s.place); err != nil && strings.HasPrefix(sqlerr.From(err).Class.State, "42") {
		s.place = catalog.Place{} // or not even USE could leave a schema that is gone
	}
	return err
}

// needsServer reports whether an expression has a query in it, or asks about the server's session.
func needsServer(expr syntax.Expr) (needs bool) {
	asksServer := func(name syntax.Name) bool {
		return len(name.Parts) == 1 && slices.Contains([]string{
			"current_catalog", "current_database", "current_schema", "current_user", "session_user", "user", "version",
			"current_version", "current_metastore", "is_member", "is_account_group_member",
		}, strings.ToLower(name.Parts[0]))
	}
	syntax.Walk(expr, func(part syntax.Expr) bool {
		switch e := part.(type) {
		case *syntax.Subquery, *syntax.Exists:
			needs = true
		case *syntax.In:
			needs = needs || e.Query != nil
		case *syntax.Call:
			needs = needs || asksServer(e.Name)
		case *syntax.Name:
			needs = needs || asksServer(*e)
		}
		return !needs
	})
	return needs
}

func (s *server) expression(b *binding, expr syntax.Expr, to *types.Type) (*eval.Scalar, error) {
	if !needsServer(expr) {
		scalar, err := s.calculator.expression(b, expr, to)
		if !sqlerr.Is(err, sqlerr.UnresolvedRoutine) && !sqlerr.Is(err, sqlerr.Unsupported) {
			return scalar, err
		}
	}
	query := &serverQuery{server: s, text: s.expressionText(b, expr)}
	if err := query.describe(b); err != nil {
		return nil, err
	}
	if len(query.fields) != 1 {
		return nil, sqlerr.AssignmentArity.New(1, len(query.fields))
	}
	fetched := vector.NewScalar(query.fields[0].Type)
	value := &plan.Expr{Op: plan.OpVariable, Type: fetched.Type, Value: fetched}
	if to != nil {
		var err error
		if value, err = convert(value, *to, expr.Span()); err != nil {
			return nil, err
		}
	}
	scalar := (&eval.Compiler{Env: s.it.env}).CompileScalar(value)
	scalar.Before(func() error {
		chunks, _, err := query.Collect(everyRow)
		fetched.SetNull(0)
		if columns, row, ok := (&position{chunks: chunks}).advance(); ok {
			fetched.Assign(columns[0], row)
		}
		return err
	})
	return scalar, nil
}

func (s *server) name(b *binding, name syntax.Name) ([]string, error) {
	return s.calculator.name(b, name)
}

// serverQuery is a query on the server.
type serverQuery struct {
	server *server
	text   *serverText
	fields []types.Field
}

func (s *server) query(b *binding, parsed *syntax.Query) (queryPlan, []types.Field, error) {
	if hasDefaultsFilledIn(parsed) {
		return s.calculator.query(b, parsed)
	}
	query := &serverQuery{server: s, text: s.text(b, parsed)}
	err := query.describe(b)
	return query, query.fields, err
}

// hasDefaultsFilledIn reports whether a query reads no table and comes from [withDefaults], so that it has no text.
func hasDefaultsFilledIn(query *syntax.Query) bool {
	var items []syntax.Expr
	switch body := query.Body.(type) {
	case *syntax.Select:
		if body.From == nil {
			items = body.Items
		}
	case *syntax.Values:
		items = slices.Concat(body.Rows...)
	}
	return !slices.ContainsFunc(items, needsServer) && slices.ContainsFunc(items, func(item syntax.Expr) bool { return !within(item.Span(), query.At) })
}

func within(inner, outer sqlerr.Span) bool {
	return inner.Source == outer.Source && inner.Start >= outer.Start && inner.End <= outer.End
}

func (q *serverQuery) describe(b *binding) error {
	b.singleUse, b.readsTables = true, true
	statement, err := q.text.prepare()
	if err == nil {
		q.fields, err = q.server.client.Describe(statement)
	}
	return err
}

func (q *serverQuery) Stale() bool { return false }

func (q *serverQuery) Peek(maxRows int) ([]vector.Chunk, int64, error) { return q.Collect(maxRows) }

func (q *serverQuery) Collect(maxRows int) ([]vector.Chunk, int64, error) {
	statement, err := q.text.prepare()
	if err != nil {
		return nil, 0, err
	}
	rows, err := q.server.client.Query(statement, oneMore(maxRows))
	if err != nil {
		return nil, 0, err
	}
	if !slices.EqualFunc(rows.Fields, q.fields, sameType) {
		return nil, 0, sqlerr.RemoteFailed.New("the columns of the query changed while it started.")
	}
	result := resultOf(rows, maxRows)
	return result.Chunks, int64(result.Total), nil
}

// oneMore is the number of rows to fetch, to learn whether there are more than are wanted without counting them.
func oneMore(maxRows int) int {
	if maxRows == everyRow {
		return remote.EveryRow
	}
	return maxRows + 1
}

// resultOf takes off the row that [oneMore] has asked for.
func resultOf(rows remote.Rows, maxRows int) *Result {
	result := &Result{Fields: rows.Fields, Chunks: rows.Chunks, Total: rows.Count}
	if rows.Count == oneMore(maxRows) {
		result.Chunks[len(result.Chunks)-1].Rows--
		result.Total = uncounted
	}
	return result
}

// serverWrite is a write on the server.
type serverWrite struct {
	server *server
	text   *serverText
	table  syntax.Name
}

func (s *server) write(b *binding, statement syntax.Statement) (writePlan, error) {
	b.singleUse = true
	w := &serverWrite{server: s, text: s.text(b, statement)}
	switch parsed := statement.(type) {
	case *syntax.Insert:
		w.table = parsed.Table
	case *syntax.Update:
		w.table = parsed.Table
	case *syntax.Delete:
		w.table = parsed.Table
	case *syntax.Merge:
		w.table = parsed.Table
	case *syntax.Truncate:
		w.table = parsed.Table
	}
	return w, w.text.unbound
}

func (w *serverWrite) Stale() bool { return false }

func (w *serverWrite) target() string { return w.table.At.Text() }

// run reads the row of counts that Delta returns. Spark's own tables give none.
func (w *serverWrite) run() (exec.Counts, error) {
	rows, err := w.server.run(w.text)
	if err != nil || rows.Count != 1 {
		return uncountedWrite, err
	}
	columns, row, _ := (&position{chunks: rows.Chunks}).advance()
	count := func(name string) int64 {
		if i := types.FieldIndex(rows.Fields, "num_"+name+"_rows"); i >= 0 && rows.Fields[i].Type.IsInteger() && !columns[i].IsNull(row) {
			return columns[i].Int(row)
		}
		return uncounted
	}
	counts := exec.Counts{Inserted: count("affected")}
	switch w.text.parsed.(type) {
	case *syntax.Update:
		counts = exec.Counts{Updated: count("affected")}
	case *syntax.Delete:
		counts = exec.Counts{Deleted: count("affected")}
	case *syntax.Merge:
		counts = exec.Counts{Inserted: count("inserted"), Updated: count("updated"), Deleted: count("deleted")}
	}
	if min(counts.Inserted, counts.Updated, counts.Deleted) < 0 {
		return uncountedWrite, nil
	}
	return counts, nil
}

func (s *server) run(text *serverText) (remote.Rows, error) {
	statement, err := text.prepare()
	if err != nil {
		return remote.Rows{}, err
	}
	return s.client.Run(statement, oneMore(s.it.rowsShown()))
}

func (s *server) command(b *binding, statement syntax.Statement) (Event, error) {
	s.changes++
	if isAboutProcedures(statement) {
		return s.procedureCommand(b, statement)
	}
	text := s.text(b, statement)
	rows, err := s.run(text)
	if err != nil {
		return Event{}, err
	}
	text.pin()
	if _, moves := statement.(*syntax.Use); moves {
		s.client.Doubt()
		s.place, err = s.client.Place()
	}
	return s.event(rows), err
}

// event shows the rows of a command, if it has any columns.
func (s *server) event(rows remote.Rows) Event {
	if rows.Fields == nil {
		return Event{}
	}
	return Event{Result: resultOf(rows, s.it.rowsShown())}
}

func (s *server) version() uint64 { return s.changes + s.it.local.version() }

// dataWords start the statements that are no part of scripting. That stays the interpreter's job, since
// what a server did to its copies of the variables would be lost.
var dataWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(\(|(SELECT|WITH|FROM|VALUES|TABLE|INSERT|UPDATE|DELETE|MERGE|COPY|LOAD|CREATE|REPLACE|ALTER|DROP|UNDROP|COMMENT|` +
		`GRANT|REVOKE|DENY|SHOW|LIST|DESC|DESCRIBE|EXPLAIN|ANALYZE|OPTIMIZE|VACUUM|REORG|CONVERT|FSCK|MSCK|REPAIR|GENERATE|REFRESH|SYNC)\b)`)
})

// unsupported compiles a statement that the local engine lacks, but that a server may have.
func (c *compiler) unsupported(s *syntax.Unsupported) statement {
	it, sent := c.it, c.command(&syntax.Unsupported{Node: syntax.Node{At: s.Whole}})
	return action(func() error {
		if it.remote() == nil || !dataWords().MatchString(s.Whole.Text()) {
			return sqlerr.Unsupported.New(s.Feature)
		}
		return sent.run()
	})
}
