package script

import (
	"slices"
	"strings"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/bind"
	"lakescript/engine/catalog"
	"lakescript/engine/sqlerr"
	"lakescript/engine/syntax"
)

// scope is one declaration, linked to all that were in reach before it. So a statement never sees what
// is declared after it, even on a loop's second pass. The nil scope has only the session's variables.
type scope struct {
	previous *scope
	label    string // qualifies the names: a block's label, the row of a FOR, or a procedure's name

	variables []*variable
	condition *sqlerr.Class
	cursor    *cursor
	markers   *markerValues
	blanks    *bind.Blanks // only where this is the whole scope of a [template]
}

// variable is a session variable, a local one, a procedure's parameter or a column of a FOR's row.
type variable struct {
	name     string
	declared types.Type     // with the length of CHAR and VARCHAR, which the value's type lacks
	value    *vector.Vector // nil until the type is known
	initial  syntax.Expr    // its DEFAULT, or nil
	home     *scope         // where initial was written
}

func newVariable(name string, t types.Type) *variable {
	return &variable{name: name, declared: t, value: vector.NewScalar(t.Unbounded())}
}

// declare adds a link to the compiler's scope.
func (c *compiler) declare(link *scope) *scope {
	link.previous, link.label, c.scope = c.scope, c.label, link
	return link
}

// find returns the latest link before end that has a declaration, which may be qualified by a label.
func (s *scope) find(end *scope, label string, has func(*scope) bool) *scope {
	for link := s; link != end; link = link.previous {
		if (label == "" || strings.EqualFold(label, link.label)) && has(link) {
			return link
		}
	}
	return nil
}

// local finds a variable that is declared after end.
func (s *scope) local(end *scope, label, name string) (found *variable) {
	s.find(end, label, func(link *scope) bool {
		found = variableNamed(link.variables, name)
		return found != nil
	})
	return found
}

func variableNamed(variables []*variable, name string) *variable {
	if i := slices.IndexFunc(variables, func(v *variable) bool { return strings.EqualFold(v.name, name) }); i >= 0 {
		return variables[i]
	}
	return nil
}

// splitLabel reads name or label.name.
func splitLabel(parts []string) (label, name string, ok bool) {
	if len(parts) == 2 {
		return parts[0], parts[1], true
	}
	return "", parts[0], len(parts) == 1
}

// sessionName reads name, session.name or system.session.name, and returns the name in lower case.
func sessionName(parts []string) (string, bool) {
	name, ok := catalog.TemporaryName(parts)
	return name.Object, ok
}

// variable finds the variable that all the parts name, or returns nil.
func (b *binding) variable(parts []string) *variable {
	if label, name, ok := splitLabel(parts); ok {
		if found := b.scope.local(nil, label, name); found != nil && found.value != nil {
			return found
		}
	}
	if name, ok := sessionName(parts); ok {
		return b.it.variables[name]
	}
	return nil
}

// name returns the parts of a name, which may be an IDENTIFIER clause.
func (b *binding) name(name syntax.Name) ([]string, error) {
	if name.Dynamic == nil {
		return name.Parts, nil
	}
	return b.it.backend.name(b, name)
}

// target finds a variable that is to be assigned.
func (b *binding) target(name syntax.Name) (*variable, error) {
	parts, err := b.name(name)
	if err != nil {
		return nil, err
	}
	if found := b.variable(parts); found != nil {
		return found, nil
	}
	return nil, catalog.Suggest(sqlerr.UnresolvedVariable.New(catalog.Quote(parts...)).At(name.At), parts[len(parts)-1], b.variableNames())
}

// targets finds the distinct variables that one statement assigns.
func (b *binding) targets(names []syntax.Name) ([]*variable, error) {
	var targets []*variable
	for _, name := range names {
		target, err := b.target(name)
		if err != nil {
			return nil, err
		}
		if slices.Contains(targets, target) {
			return nil, sqlerr.VariableAssignedTwice.New(catalog.Quote(target.name)).At(name.At)
		}
		targets = append(targets, target)
	}
	return targets, nil
}

// redefine gives a link variables of the fields' names and types. It keeps those that it has if they fit.
func (it *Interpreter) redefine(link *scope, fields []types.Field) {
	fits := func(v *variable, field types.Field) bool {
		return v.value != nil && v.name == field.Name && v.declared.Equal(field.Type)
	}
	if slices.EqualFunc(link.variables, fields, fits) {
		return
	}
	if len(link.variables) > 0 && link.variables[0].value != nil {
		it.invalidate()
	}
	link.variables = make([]*variable, len(fields))
	for i, field := range fields {
		link.variables[i] = newVariable(field.Name, field.Type)
	}
}
