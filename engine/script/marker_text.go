package script

import (
	"slices"

	"lakescript/arrowtable/types"
)

// text returns the string just evaluated for the marker of that name.
func (u *using) text(name string) (string, bool) {
	i := slices.Index(u.names, name)
	if i < 0 || u.values.results[i].Type.Kind != types.KindString || u.values.results[i].IsNull(0) {
		return "", false
	}
	return u.values.results[i].Text(0), true
}
