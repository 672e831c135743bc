package catalog

import (
	"maps"
	"slices"
	"strings"

	"lakescript/arrowtable/types"
	"lakescript/engine/sqlerr"
	"lakescript/engine/syntax"
)

// Routine is a SQL function or a procedure; the two share a schema's names. One of Function and Procedure is set.
type Routine struct {
	Object
	Origin
	Function  *syntax.CreateFunction
	Procedure *syntax.CreateProcedure
	// Returns is the declared or inferred type of a scalar function, and a struct of the columns of a table function.
	Returns types.Type
}

// Kind says whether the routine is a function or a procedure.
func (r *Routine) Kind() syntax.ObjectKind {
	if r.Function != nil {
		return syntax.FunctionObject
	}
	return syntax.ProcedureObject
}

// Params returns the routine's parameters.
func (r *Routine) Params() []syntax.Param {
	if r.Function != nil {
		return r.Function.Params
	}
	return r.Procedure.Params
}

// Traits returns the routine's characteristics.
func (r *Routine) Traits() syntax.Traits {
	if r.Function != nil {
		return r.Function.Traits
	}
	return r.Procedure.Traits
}

// BodyText returns the source of the routine's body.
func (r *Routine) BodyText() string {
	switch {
	case r.Procedure != nil:
		return r.Procedure.Body.At.Text()
	case r.Function.Query != nil:
		return r.Function.Query.At.Text()
	}
	return TextOf(r.Function.Body)
}

// ModeName spells the direction of a parameter.
func ModeName(mode syntax.ParamMode) string {
	return [...]string{syntax.ModeIn: "IN", syntax.ModeOut: "OUT", syntax.ModeInOut: "INOUT"}[mode]
}

// Function finds a SQL function, or returns nil. A temporary one hides others.
func (m *Metastore) Function(at Place, parts []string) *Routine {
	if found, _ := m.routine(at, parts); found != nil && found.Function != nil {
		return found
	}
	return nil
}

// FunctionsNear lists the SQL functions that a name might have been meant for: the temporary ones, and those of its schema.
func (m *Metastore) FunctionsNear(at Place, parts []string) (names []string) {
	_, neighbours := m.routine(at, parts)
	for _, routine := range slices.Concat(Sorted(m.Temporary.Routines), Sorted(neighbours)) {
		if routine.Function != nil {
			names = append(names, routine.Name.Object)
		}
	}
	return names
}

// Procedure finds a procedure.
func (m *Metastore) Procedure(at Place, parts []string) (*Routine, error) {
	return m.Routine(syntax.ProcedureObject, at, parts)
}

// Routine finds a routine of one kind.
func (m *Metastore) Routine(kind syntax.ObjectKind, at Place, parts []string) (*Routine, error) {
	found, neighbours := m.routine(at, parts)
	if found != nil && found.Kind() == kind {
		return found, nil
	}
	missing := sqlerr.RoutineNotFound.New(Quote(parts...))
	if found != nil {
		return nil, missing.Hint("%s is a %s.", found.Name, strings.ToLower(string(found.Kind())))
	}
	return nil, Suggest(missing, parts[len(parts)-1], slices.Collect(maps.Keys(neighbours)))
}

// routine also returns the routines of the schema that it looked in.
func (m *Metastore) routine(at Place, parts []string) (*Routine, map[string]*Routine) {
	if name, ok := TemporaryName(parts); ok && m.Temporary.Routines[name.Object] != nil {
		return m.Temporary.Routines[name.Object], nil
	}
	name, err := at.Qualify(parts)
	if err != nil {
		return nil, nil
	}
	schema, err := m.Schema(name.Place)
	if err != nil {
		return nil, nil
	}
	return schema.Routines[name.Object], schema.Routines
}
