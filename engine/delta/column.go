package delta

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"lakescript/arrowtable/types"
	"lakescript/engine/files/sparktype"
	"lakescript/engine/sqlerr"
	"lakescript/engine/syntax"
)

// The keys of a field's metadata that hold its rules, in memory and on disk.
const (
	DefaultKey     = "CURRENT_DEFAULT"
	GeneratedKey   = "delta.generationExpression"
	IdentityPrefix = "delta.identity."
)

// The other keys of a field's metadata.
const (
	idKey        = "delta.columnMapping.id"
	physicalKey  = "delta.columnMapping.physicalName"
	invariantKey = "delta.invariants"
	boundedKey   = "__CHAR_VARCHAR_TYPE_STRING"
	// exactKey lists the SQL types of a field's leaves, if Delta lacks any of them.
	exactKey = "lakescript.types"
)

// column is a field, at any depth, with the way it is stored.
type column struct {
	types.Field
	stored    types.Field // with its physical names and Delta's types
	id        int         // under column mapping
	parts     []column
	invariant bool // it or a part has a condition of the kind that CHECK has replaced
}

// storedLeaf returns the type of Delta that holds the values of one that is not nested.
func storedLeaf(t types.Type) types.Type {
	switch t.Kind {
	case types.KindString:
		return types.String
	case types.KindYearMonth:
		return types.Int
	case types.KindDayTime, types.KindTime:
		return types.BigInt
	case types.KindNull:
		return types.Boolean
	}
	return t
}

// leavesOf lists the types under a field that lie in no struct, whose fields have metadata of their own.
func leavesOf(t types.Type) (leaves []types.Type) {
	if !t.IsNested() {
		return []types.Type{t}
	}
	if t.Kind != types.KindStruct {
		for _, part := range t.Fields() {
			leaves = append(leaves, leavesOf(part.Type)...)
		}
	}
	return leaves
}

func decodeColumns(fields []sparktype.Field, mapped bool) ([]column, error) {
	columns := make([]column, len(fields))
	for i, field := range fields {
		exact := exactLeaves(field)
		c, err := decodeType(field.Type, &exact, mapped)
		if err != nil {
			return nil, err
		}
		c.Name, c.stored.Name, c.NotNull, c.Comment = field.Name, field.Name, !field.Nullable, textOf(field.Metadata[CommentKey])
		c.invariant = c.invariant || field.Metadata[invariantKey] != nil
		if mapped {
			c.id, _ = strconv.Atoi(string(field.Metadata[idKey])) // only files in the mode id need it
			if c.stored.Name = textOf(field.Metadata[physicalKey]); c.stored.Name == "" {
				return nil, fmt.Errorf("the column %s has no physical name", field.Name)
			}
		}
		columns[i] = c
	}
	return columns, nil
}

func exactLeaves(field sparktype.Field) (leaves []types.Type) {
	names := []string{textOf(field.Metadata[boundedKey])}
	if listed := field.Metadata[exactKey]; listed != nil && json.Unmarshal(listed, &names) != nil {
		return nil
	}
	for _, name := range names {
		if name == "" {
			return nil
		}
		t, err := syntax.ParseType(name)
		if err != nil {
			return nil
		}
		leaves = append(leaves, leavesOf(t)...)
	}
	return leaves
}

// decodeType takes an exact type for each leaf, and uses it unless another writer has changed the leaf since.
func decodeType(written sparktype.Type, exact *[]types.Type, mapped bool) (c column, err error) {
	switch written.Name {
	case sparktype.Struct:
		if c.parts, err = decodeColumns(written.Fields, mapped); err != nil {
			return c, err
		}
	case sparktype.Array, sparktype.Map:
		for _, field := range written.Fields {
			part, err := decodeType(field.Type, exact, mapped)
			if err != nil {
				return c, err
			}
			c.parts = append(c.parts, part)
		}
	default:
		if c.Type, err = written.Leaf(); err != nil || c.Type.IsNested() {
			return c, sqlerr.Unsupported.New("Delta columns of type " + written.Name)
		}
		if len(*exact) > 0 {
			if storedLeaf((*exact)[0]).Equal(c.Type) {
				c.Type = (*exact)[0]
			}
			*exact = (*exact)[1:]
		}
		if c.stored.Type = c.Type; c.Type.Kind != types.KindNull {
			c.stored.Type = storedLeaf(c.Type)
		}
		return c, nil
	}
	c.Type, c.stored.Type = nest(written.Name, logicalFields(c.parts)), nest(written.Name, storedFields(c.parts))
	c.invariant = hasInvariant(c.parts)
	return c, nil
}

func hasInvariant(columns []column) bool {
	return slices.ContainsFunc(columns, func(c column) bool { return c.invariant })
}

func nest(kind string, parts []types.Field) types.Type {
	switch kind {
	case sparktype.Array:
		return types.Array(parts[0].Type)
	case sparktype.Map:
		return types.Map(parts[0].Type, parts[1].Type)
	}
	return types.Struct(parts...)
}

func each[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

func logicalFields(columns []column) []types.Field {
	return each(columns, func(c column) types.Field { return c.Field })
}

func storedFields(columns []column) []types.Field {
	return each(columns, func(c column) types.Field { return c.stored })
}

// lostColumn finds one of the old columns whose stored values the new ones cannot read as they are.
func lostColumn(old, next []column) (name string, found bool) {
	byName := make(map[string]*column, len(next))
	for i := range slices.Backward(next) {
		byName[next[i].stored.Name] = &next[i]
	}
	for _, was := range old {
		if is := byName[was.stored.Name]; is == nil || !is.reads(was) {
			return was.Name, true
		}
	}
	return "", false
}

func (c column) reads(old column) bool {
	switch {
	case c.Type.Kind != old.Type.Kind:
		return false
	case c.Type.Kind == types.KindStruct:
		_, lost := lostColumn(old.parts, c.parts)
		return !lost
	case c.Type.IsNested():
		return slices.EqualFunc(c.parts, old.parts, column.reads)
	}
	return c.stored.Type.Equal(old.stored.Type)
}

// encoder writes fields. One that an older schema has too keeps its physical name and the metadata of other writers.
type encoder struct {
	mapped bool
	lastID int
}

func isRule(key string) bool {
	return key == DefaultKey || key == GeneratedKey || strings.HasPrefix(key, IdentityPrefix)
}

func (e *encoder) fields(fields []types.Field, old []sparktype.Field) []sparktype.Field {
	return each(fields, func(field types.Field) sparktype.Field {
		var was sparktype.Field
		if at := slices.IndexFunc(old, func(f sparktype.Field) bool { return f.Name == field.Name }); at >= 0 {
			was = old[at]
		}
		return sparktype.Field{Name: field.Name, Nullable: !field.NotNull, Metadata: e.metadata(field, was), Type: e.typeOf(field.Type, was.Type)}
	})
}

func (e *encoder) metadata(field types.Field, was sparktype.Field) map[string]json.RawMessage {
	entries := map[string]json.RawMessage{}
	maps.Copy(entries, was.Metadata)
	maps.DeleteFunc(entries, func(key string, _ json.RawMessage) bool {
		return isRule(key) || key == CommentKey || key == boundedKey || key == exactKey
	})
	if field.Comment != "" {
		entries[CommentKey] = jsonOf(field.Comment)
	}
	leaves := leavesOf(field.Type)
	if slices.ContainsFunc(leaves, func(t types.Type) bool { return t != storedLeaf(t) }) {
		entries[exactKey] = jsonOf(each(leaves, types.Type.SQL))
	}
	if bounded := field.Type; bounded.Length > 0 {
		bounded.Collation = types.UTF8Binary
		entries[boundedKey] = jsonOf(bounded.String())
	}
	if e.mapped && entries[physicalKey] == nil {
		e.lastID++
		entries[idKey], entries[physicalKey] = jsonOf(e.lastID), jsonOf("col-"+uuid.NewString())
	}
	return entries
}

func (e *encoder) typeOf(t types.Type, was sparktype.Type) sparktype.Type {
	written := sparktype.Of(storedLeaf(t))
	if was.Name != written.Name {
		was = written
	}
	if t.Kind == types.KindStruct {
		written.Fields = e.fields(t.Fields(), was.Fields)
		return written
	}
	for i, part := range t.Fields() {
		written.Fields[i].Type = e.typeOf(part.Type, was.Fields[i].Type)
	}
	return written
}

// Fields are columns that are stored as JSON, in the form of a Delta schema.
type Fields []types.Field

// MarshalJSON implements [json.Marshaler].
func (f Fields) MarshalJSON() ([]byte, error) { return json.Marshal(new(encoder).fields(f, nil)) }

// UnmarshalJSON implements [json.Unmarshaler].
func (f *Fields) UnmarshalJSON(data []byte) error {
	var written []sparktype.Field
	if err := json.Unmarshal(data, &written); err != nil {
		return err
	}
	columns, err := decodeColumns(written, false)
	*f = logicalFields(columns)
	return err
}
