package cast

import (
	"strings"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
)

// Spell returns a value for a message: quoted if it is a string, and cut short if it is long.
func Spell(env *fn.Env, v *vector.Vector, row int) string {
	if stored, at := v.Locate(row); stored.IsNull(at) {
		return "NULL"
	}
	text := excerpt(string(NewFormatter(env, v.Type)(nil, v, row)))
	if v.Type.Kind == types.KindString {
		return "'" + text + "'"
	}
	return text
}

func excerpt(text string) string {
	const shown = 60
	if runes := []rune(text); len(runes) > shown {
		return string(runes[:shown]) + "..."
	}
	return text
}

// SpellRow returns the first values of a row for a message, as in "id = 1, name = 'a'".
func SpellRow(env *fn.Env, names []string, columns []*vector.Vector, row int) string {
	const shown = 10
	var values []string
	for i, name := range names[:min(len(names), shown)] {
		values = append(values, name+" = "+Spell(env, columns[i], row))
	}
	if len(names) > shown {
		values = append(values, "...")
	}
	return strings.Join(values, ", ")
}
