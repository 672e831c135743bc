package parquet

import (
	"slices"

	"lakescript/arrowtable/types"
)

// NamesByID returns the names of the fields, at any depth, to which the file's schema gives a number.
func (f *File) NamesByID() map[int]string {
	names := map[int]string{}
	for _, element := range f.footer.Metadata().Schema {
		if element.FieldID != 0 {
			names[int(element.FieldID)] = element.Name
		}
	}
	return names
}

// Omit leaves a member of a struct column unread, if the file has it and the struct has others.
func (f *File) Omit(column, member string) {
	at := types.FieldIndex(f.Fields, column)
	if at < 0 || f.Fields[at].Type.Kind != types.KindStruct || len(f.columns[at].children) < 2 {
		return
	}
	n := f.columns[at]
	n.children = slices.DeleteFunc(n.children, func(child *node) bool { return child.name == member })
	n.typ = types.Struct(fieldsOf(n.children)...)
	f.Fields[at].Type = n.typ
}
