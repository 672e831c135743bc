package variant

import "lakescript/arrowtable/types"

// Split returns the two parts of a stored value, which Parquet keeps in two columns.
func Split(stored string) (metadata, value string) {
	v := Open(stored)
	return v.metadata, v.data
}

// IsValid reports whether bytes from outside can be read as a stored value.
func IsValid(stored string) (valid bool) {
	defer func() { valid = recover() == nil }() // reading fails only by running past the end
	Open(stored).visit()
	return true
}

func (v Value) visit() {
	_ = v.data[:v.size()]
	if kind := v.Kind(); kind == types.KindStruct || kind == types.KindArray {
		members := v.Members()
		for i := range members.Len {
			if members.At(i).visit(); kind == types.KindStruct {
				members.Key(i)
			}
		}
	}
}
