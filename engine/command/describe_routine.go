package command

import (
	"cmp"
	"fmt"
	"strings"

	"lakescript/arrowtable/types"
	"lakescript/engine/builtin"
	"lakescript/engine/catalog"
	"lakescript/engine/fn"
	"lakescript/engine/syntax"
)

// labelled adds a row for each line, with the label before the first.
func labelled(rows *catalog.Rows, label string, lines ...string) {
	label += ":"
	for _, line := range lines {
		if line != "" {
			rows.Text(fmt.Sprintf("%-15s%s", label, line))
			label = ""
		}
	}
}

func (r Runner) describeFunction(describe *syntax.Describe) (Result, error) {
	return lookUp(r, describe.Name, func(parts []string) (Result, error) {
		if function := builtin.Lookup(strings.ToLower(strings.Join(parts, "."))); function != nil {
			return describeBuiltIn(function, describe.Extended), nil
		}
		routine, err := r.catalog().Routine(syntax.FunctionObject, r.catalog().Current(), parts)
		if err != nil {
			return Result{}, err
		}
		return r.describeRoutine(routine, describe.Extended), nil
	})
}

func describeBuiltIn(function *fn.Function, extended bool) Result {
	var examples []string
	rows := catalog.NewRows("function_desc STRING")
	labelled(rows, "Function", function.Name)
	labelled(rows, "Aliases", strings.Join(function.Aliases, ", "))
	labelled(rows, "Usage", function.Name+function.ParameterList()+" - "+function.Doc)
	for _, example := range function.Examples {
		if extended && example.Fails == nil {
			examples = append(append(examples, "> SELECT "+example.SQL+";"), strings.Split(example.Want, "\n")...)
		}
	}
	labelled(rows, "Examples", examples...)
	return resultOf(rows)
}

func (r Runner) describeRoutine(routine *catalog.Routine, extended bool) Result {
	var params []string
	for _, param := range routine.Params() {
		line := columnSQL(catalog.Column{Field: types.Field{Name: param.Name, Type: param.Type, Comment: param.Comment}, Default: catalog.TextOf(param.Default)})
		if routine.Procedure != nil {
			line = catalog.ModeName(param.Mode) + " " + line
		}
		params = append(params, line)
	}
	if params == nil {
		params = []string{"()"}
	}
	rows := catalog.NewRows(lower(routine.Kind()) + "_desc STRING")
	if routine.Procedure != nil {
		labelled(rows, "Procedure", routine.Name.String())
		labelled(rows, "Parameters", params...)
	} else {
		kind, returns := signature(routine)
		labelled(rows, "Function", routine.Name.String())
		labelled(rows, "Type", kind)
		labelled(rows, "Input", params...)
		labelled(rows, "Returns", returns...)
	}
	if traits := routine.Traits(); extended {
		labelled(rows, "Comment", routine.Comment)
		labelled(rows, "Language", cmp.Or(traits.Language, "SQL"))
		labelled(rows, "Security", traits.Security)
		labelled(rows, "Determinism", traits.Determinism)
		labelled(rows, "Data Access", traits.DataAccess)
		labelled(rows, "Owner", routine.Owner)
		labelled(rows, "Create Time", r.catalog().TimeText(routine.Created))
		labelled(rows, "Body", routine.BodyText())
	}
	return resultOf(rows)
}

func signature(function *catalog.Routine) (kind string, returns []string) {
	if function.Function.Query == nil {
		return "SCALAR", []string{function.Returns.SQL()}
	}
	for _, field := range function.Returns.Fields() {
		returns = append(returns, columnSQL(catalog.Column{Field: field}))
	}
	return "TABLE", returns
}
