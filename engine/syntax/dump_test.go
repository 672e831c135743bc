package syntax

import (
	"fmt"
	"reflect"
	"strings"

	"lakescript/arrowtable/types"
	"lakescript/engine/sqlerr"
)

// dump prints a tree compactly, leaving out spans and zero fields.
func dump(node any) string {
	switch n := node.(type) {
	case *Name:
		return dump(*n)
	case Name:
		if n.Dynamic != nil {
			return "identifier(" + dump(n.Dynamic) + ")"
		}
		return strings.Join(n.Parts, "·")
	case Ident:
		return n.Name
	case *Literal:
		form := [...]string{"null%s", "%s", "%s", "%sY", "%sS", "%sL", "%sBD", "%sF", "%sD", "%q", "X%q", "date%q", "time%q", "ts%q", "ntz%q", "ltz%q"}
		return fmt.Sprintf(form[n.Kind], n.Text)
	case *Call:
		rest := *n
		rest.Name, rest.Args, rest.Operator = Name{}, nil, false
		return dump(n.Name) + "(" + strings.Trim(dump(n.Args), "[]") + ")" + strings.TrimSuffix(strings.TrimPrefix(dump(rest), "Call"), "{}")
	case types.Type:
		return n.String()
	case *sqlerr.Error:
		return n.Class.State
	}
	return dumpValue(reflect.ValueOf(node))
}

func dumpValue(v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.Pointer:
		return dump(v.Elem().Interface())
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, dump(v.Index(i).Interface()))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case reflect.Struct:
		for field, value := range v.Fields() {
			switch {
			case field.Name == "Node" || field.Name == "Whole" || value.IsZero():
			case value.Kind() == reflect.Bool:
				parts = append(parts, field.Name)
			case field.Anonymous:
				parts = append(parts, dump(value.Interface()))
			default:
				parts = append(parts, field.Name+":"+dump(value.Interface()))
			}
		}
		return v.Type().Name() + "{" + strings.Join(parts, " ") + "}"
	}
	return fmt.Sprint(v)
}

// eachSpan visits the span of every node in a tree.
func eachSpan(v reflect.Value, visit func(sqlerr.Span)) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		eachSpan(v.Elem(), visit)
	case reflect.Slice:
		for i := range v.Len() {
			eachSpan(v.Index(i), visit)
		}
	case reflect.Struct:
		switch node := v.Interface().(type) {
		case Node:
			visit(node.At)
		case types.Type, sqlerr.Error:
		default:
			if v.IsZero() {
				return
			}
			for _, value := range v.Fields() {
				eachSpan(value, visit)
			}
		}
	}
}
