package sqlerr

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Class is an error condition. Names and states are Spark's or Delta's; the wording is ours.
type Class struct {
	Name   string // MAIN or MAIN.SUBCLASS
	State  string
	Format string // with <placeholders>, whose names are the keys of MESSAGE_ARGUMENTS
	// Arguments, unless nil, are those keys instead, and Format is a finished message, as a server gives it.
	Arguments []string
}

var (
	classes     = map[string]*Class{}
	placeholder = regexp.MustCompile(`<[a-z][A-Za-z0-9]*>`)
)

// define declares a built-in class and makes it known to [Lookup].
func define(name, state, format string) *Class {
	class := &Class{Name: name, State: state, Format: format}
	if main := class.MainName(); classes[main] == nil {
		classes[main] = class
	}
	classes[name] = class
	return class
}

// Lookup finds a built-in class by its upper-case name, or returns nil. The main name of a
// condition that has only subclasses finds one of them.
func Lookup(name string) *Class { return classes[name] }

// New raises the class. Arguments are copied, since a string may point into a reused buffer.
func (c *Class) New(args ...any) *Error {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = fmt.Sprint(arg)
	}
	return &Error{Class: c, Args: texts}
}

// MainName returns the name without its subclass.
func (c *Class) MainName() string {
	main, _, _ := strings.Cut(c.Name, ".")
	return main
}

// Within reports whether name is this class or the class that it refines.
func (c *Class) Within(name string) bool { return c.Name == name || c.MainName() == name }

// Placeholders returns the distinct placeholder names in the order that [Class.New] takes them.
func (c *Class) Placeholders() []string {
	if c.Arguments != nil {
		return c.Arguments
	}
	var names []string
	for _, match := range placeholder.FindAllString(c.Format, -1) {
		if name := strings.Trim(match, "<>"); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (c *Class) expand(args []string) string {
	if c.Arguments != nil {
		return c.Format
	}
	names := c.Placeholders()
	return placeholder.ReplaceAllStringFunc(c.Format, func(match string) string {
		if i := slices.Index(names, strings.Trim(match, "<>")); i < len(args) {
			return args[i]
		}
		return match
	})
}
