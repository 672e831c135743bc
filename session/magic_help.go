package session

import (
	"slices"
	"strings"

	"lakescript/engine/catalog"
	"lakescript/engine/sqlerr"
)

// showHelp is %help. It lists the magics, or explains one.
func showHelp(in *invocation) error {
	wanted := strings.ToLower(strings.Trim(in.body().Text, "% \t\r\n"))
	var lines []string
	for _, m := range magics() {
		summary, _, _ := strings.Cut(m.doc, "\n")
		switch {
		case m.usage == "":
		case wanted == "":
			lines = append(lines, m.usage, "    "+summary)
		case slices.ContainsFunc(m.names, func(name string) bool { return strings.TrimLeft(name, "%") == wanted }):
			return in.emit(Event{Note: m.usage + "\n    " + strings.ReplaceAll(m.doc, "\n", "\n    ")})
		}
	}
	if wanted != "" {
		return suggestMagic(sqlerr.InvalidMagic.New(in.name, "there is no magic %"+wanted), "%"+wanted)
	}
	return in.emit(Event{Note: strings.Join(lines, "\n")})
}

// suggestMagic names the magic that may have been meant.
func suggestMagic(err *sqlerr.Error, written string) *sqlerr.Error {
	var names []string
	for _, m := range magics() {
		if m.usage != "" {
			names = append(names, m.names...)
		}
	}
	return catalog.Suggest(err, written, names).Hint("%%help lists the magics.")
}
