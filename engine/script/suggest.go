package script

import (
	"maps"
	"slices"
	"strings"

	"lakescript/engine/catalog"
	"lakescript/engine/settings"
	"lakescript/engine/sqlerr"
)

// variableNames lists the variables in reach.
func (b *binding) variableNames() []string {
	known := slices.Collect(maps.Keys(b.it.variables))
	for link := b.scope; link != nil; link = link.previous {
		for _, v := range link.variables {
			known = append(known, v.name)
		}
	}
	return known
}

// suggestVariable adds to the error of an unknown name the variable that may have been meant. The binder
// cannot, since it only looks variables up.
func (b *binding) suggestVariable(err error) error {
	failure := sqlerr.From(err)
	quoted := failure.Args[0]
	name := strings.Trim(quoted[strings.LastIndex(quoted, ".`")+1:], "`")
	known := b.variableNames()
	if failure.Hints != nil || slices.Contains(known, name) { // as in a view, which sees no variables
		return err
	}
	return catalog.Suggest(failure, name, known)
}

// nearestSetting returns the known setting that an unknown key is a slip for, if any.
func nearestSetting(key string) string {
	if settings.IsKnown(key) {
		return ""
	}
	prefix, name := key[:strings.LastIndexByte(key, '.')+1], key[strings.LastIndexByte(key, '.')+1:]
	var siblings []string
	for _, setting := range slices.Concat(settings.Own, settings.Spark) {
		if strings.EqualFold(setting.Key[:strings.LastIndexByte(setting.Key, '.')+1], prefix) {
			siblings = append(siblings, setting.Key)
		}
	}
	return catalog.Nearest(name, siblings)
}
