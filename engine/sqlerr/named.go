package sqlerr

import (
	_ "embed"
	"strings"
)

// foreign lists the name and the SQLSTATE of Spark's conditions, one to a line. Scripts that were written
// for Databricks may name any of them, though Lakescript itself raises only some.
//
//go:embed foreign.txt
var foreign string

// Named finds the condition that a handler or a SIGNAL names, in upper case, or returns nil.
// Unlike [Lookup], it returns a class of exactly that name.
func Named(name string) *Class {
	named := &Class{Name: name, Format: "The script signalled this condition."}
	if known := Lookup(name); known != nil && known.Name == name {
		return known
	} else if known = Lookup(named.MainName()); known != nil {
		named.State = known.State
		return named
	}
	if _, rest, ok := strings.Cut("\n"+foreign, "\n"+named.MainName()+" "); ok {
		named.State, _, _ = strings.Cut(rest, "\n")
		return named
	}
	if strings.HasPrefix(name, "DELTA_") {
		named.State = "KD000"
		return named
	}
	return nil
}

// ConditionNames lists the built-in conditions that a script may name, without their subclasses.
func ConditionNames() (names []string) {
	for line := range strings.Lines(foreign) {
		name, _, _ := strings.Cut(line, " ")
		names = append(names, name)
	}
	return names
}
