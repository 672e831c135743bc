package semi

import (
	"slices"
	"strings"
	"testing"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
)

func TestRowsAllocateNothing(t *testing.T) {
	const rows = 200
	text := func(s string) *vector.Vector { return vector.TextScalar(types.String, s) }
	run := func(name string, args ...*vector.Vector) *vector.Vector {
		site, all := &fn.Site{Name: name, Env: fn.NewEnv()}, slices.Concat(JSON, CSV, Variants)
		for _, arg := range args {
			site.Args = append(site.Args, fn.Arg{Type: arg.Type, Value: arg})
		}
		o, err := all[slices.IndexFunc(all, func(f *fn.Function) bool { return f.Name == name })].Bind(site)
		if err != nil {
			t.Fatal(err)
		}
		kernel, call := o.NewKernel(site.Env), fn.Call{Args: args, Rows: rows, Out: vector.New(o.Result, 0)}
		if count := testing.AllocsPerRun(3, func() { err = call.Invoke(&o, kernel) }); count > rows/10 || err != nil || call.Out.IsNull(0) {
			t.Errorf("%s: %v allocations for %d rows, error %v", name, count, rows, err)
		}
		return call.Out
	}
	doc := text(`{"a": [{"b": 1.5}, {"b": 2}], "m": {"k": "` + strings.Repeat(`é\n`, 20) + `"}, "d": "2025-03-01"}`)
	run("to_json", run("from_json", doc, text("a ARRAY<STRUCT<b: DECIMAL(3,1)>>, m MAP<STRING, STRING>, d DATE")))
	run("get_json_object", doc, text("$.a[*].b"))
	run("json_path", doc, text("$.A[*]"))
	run("json_tuple", doc, text("m"))
	run("json_object_keys", doc)
	parsed := run("parse_json", doc)
	run("variant_get", parsed, text("$.a"), text("ARRAY<STRUCT<b: DOUBLE>>"))
	run("variant_explode", parsed)
	run("to_json", parsed)
	run("to_csv", run("from_csv", text(`7,"a,b",2.5`), text("a INT, b STRING, c DOUBLE")))
}
