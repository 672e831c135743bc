package syntax

// Walk calls visit on e and then, unless visit returns false, on each expression within it. It
// does not enter subqueries. A nil e is skipped.
func Walk(e Expr, visit func(Expr) bool) {
	if e == nil || !visit(e) {
		return
	}
	switch e := e.(type) {
	case *Name:
		Walk(e.Dynamic, visit)
	case *Call:
		walkCall(e, visit)
	case *Logical:
		walkAll(visit, e.Args...)
	case *Between:
		walkAll(visit, e.Value, e.Low, e.High)
	case *In:
		Walk(e.Value, visit)
		walkAll(visit, e.List...)
	case *Case:
		Walk(e.Operand, visit)
		for _, when := range e.Whens {
			walkAll(visit, when.Condition, when.Result)
		}
		Walk(e.Else, visit)
	case *Cast:
		Walk(e.Value, visit)
	case *Field:
		Walk(e.Value, visit)
	case *Subscript:
		walkAll(visit, e.Value, e.Index)
	case *JSONPath:
		Walk(e.Value, visit)
	case *Lambda:
		Walk(e.Body, visit)
	case *Alias:
		Walk(e.Value, visit)
	case *Star:
		for _, assignment := range e.Replace {
			Walk(assignment.Value, visit)
		}
	}
}

func walkAll(visit func(Expr) bool, exprs ...Expr) {
	for _, e := range exprs {
		Walk(e, visit)
	}
}

func walkKeys(keys []SortKey, visit func(Expr) bool) {
	for _, key := range keys {
		Walk(key.Expr, visit)
	}
}

func walkCall(call *Call, visit func(Expr) bool) {
	Walk(call.Name.Dynamic, visit)
	walkAll(visit, call.Args...)
	for _, arg := range call.Named {
		Walk(arg.Value, visit)
	}
	walkKeys(call.WithinGroup, visit)
	Walk(call.Filter, visit)
	if window := call.Over; window != nil {
		walkAll(visit, window.PartitionBy...)
		walkKeys(window.OrderBy, visit)
		if window.Frame != nil {
			walkAll(visit, window.Frame.Start.Offset, window.Frame.End.Offset)
		}
	}
}
