// Package files finds the files that a path names, and reads them as one relation.
//
// Parquet is read when the statement runs, and only as far as it needs. Text tells its types only
// once every row has been seen, so it is loaded when the statement is bound, straight into the pages
// of a table, which a write can share. Nothing is kept from one [Open] to the next.
package files

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"lakescript/arrowtable"
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/files/csv"
	"lakescript/engine/files/excel"
	"lakescript/engine/files/input"
	"lakescript/engine/files/json"
	"lakescript/engine/fn"
	"lakescript/engine/plan"
	"lakescript/engine/sqlerr"
)

// Option is one setting of a read, such as header => true.
type Option = input.Option

// Request says what to read.
type Request struct {
	Path    string // of a file or a folder, or a glob
	Format  string // if empty, that of the option format or else of the files' extensions
	Options []Option
	// Inferring chooses the defaults of read_files over those of Spark's readers.
	Inferring bool
	Schema    []types.Field // if not nil, it stands for the option schema
	Only      []string      // if not nil, the sorted identities of the only files to read; see [Entry]
	// Use has the columns that the query may reach. The others may be left NULL, with any type.
	Use input.Use
	// FirstRows, unless it is 0, says that no more rows are wanted, and that their types need fit no others.
	FirstRows int64
}

// Dataset is the rows of some files, for one statement. It has either a table or a source.
type Dataset struct {
	Fields []types.Field
	Hidden int // so many fields at the end, such as _metadata, are reached only by name
	Table  *arrowtable.Table
	Source plan.Source
}

const parquetFormat = "parquet"

const (
	muchText   = 32 << 20 // takes about a tenth of a second to load
	startBytes = 1 << 20
)

// loaders has the formats that are read into memory.
var loaders = map[string]func(input.Request) (input.Loaded, error){
	"csv": csv.Load, "json": json.Load, "excel": excel.Load, "arrow": loadArrow, "text": loadLines,
}

var formatOfExtension = map[string]string{
	".parquet": parquetFormat, ".parq": parquetFormat, ".pq": parquetFormat,
	".csv": "csv", ".tsv": "csv", ".tab": "csv", ".psv": "csv", ".txt": "csv",
	".json": "json", ".jsonl": "json", ".ndjson": "json",
	".xlsx": "excel", ".xlsm": "excel", ".arrow": "arrow", ".arrows": "arrow", ".feather": "arrow", ".ipc": "arrow",
}

// otherFormats are those of Databricks that we cannot read.
var otherFormats = []string{"avro", "binaryfile", "delta", "iceberg", "orc", "xml"}

// IsFormat reports whether a word names a file format, though perhaps one that [Open] refuses.
func IsFormat(word string) bool {
	word = strings.ToLower(word)
	return word == parquetFormat || loaders[word] != nil || slices.Contains(otherFormats, word)
}

// Open finds the files and their columns.
func Open(env *fn.Env, request Request) (*Dataset, error) {
	options := input.NewOptions(request.Options)
	format := strings.ToLower(cmp.Or(options.Text("", "format"), request.Format))
	if slices.Contains(otherFormats, format) {
		return nil, sqlerr.Unsupported.New("reading " + format + " files")
	}
	found, err := list(env, request, options)
	if err != nil {
		return nil, err
	}
	if request.Only != nil {
		found = found.only(request.Only)
	}
	read := input.Request{
		Env: env, Files: found.files, Options: options, Inferring: request.Inferring, Use: request.Use,
		Schema: options.Fields("schema"), Hints: options.Fields("schemaHints"),
	}
	if request.Schema != nil {
		read.Schema = slices.Clone(request.Schema)
	}
	options.Only("schemaEvolutionMode", "none", "addNewColumns", "failOnNewColumns")
	options.Only("ignoreCorruptFiles", "false")
	options.Only("ignoreMissingFiles", "false")
	if len(found.files) == 0 && read.Schema == nil {
		return nil, sqlerr.FileSchemaUnknown.New(request.Path, "it has no files to read")
	}
	if format == "" {
		if format, err = commonFormat(found.files); err != nil {
			return nil, err
		}
	}
	constants, err := found.constants(&read)
	if err != nil {
		return nil, err
	}
	if format == parquetFormat {
		return openParquet(read, constants)
	}
	if loaders[format] == nil {
		return nil, sqlerr.FileFormatUnknown.New(format, strings.Join(append(slices.Sorted(maps.Keys(loaders)), parquetFormat), ", "))
	}
	if loaded, ok := loadStart(format, read, request.FirstRows); ok {
		return tableOf(loaded, constants), nil
	}
	loaded, err := loaders[format](read)
	if err != nil {
		return nil, input.Explain(err)
	}
	return tableOf(loaded, constants), nil
}

// loadStart reads the start of much text, if that has the rows. It leaves errors to the read of all, which may have none.
func loadStart(format string, read input.Request, rows int64) (loaded input.Loaded, ok bool) {
	var size int64
	all := read.Files
	for i, file := range all {
		if size < startBytes {
			read.Files = all[:i+1]
		}
		size += file.Size
	}
	if rows == 0 || size < muchText || format == "excel" || format == "arrow" {
		return loaded, false
	}
	read.Start = startBytes
	loaded, err := loaders[format](read)
	for _, group := range slices.Concat(loaded.Groups...) {
		rows -= int64(group.Rows)
	}
	return loaded, err == nil && rows < 0 // the last row may be cut off
}

func commonFormat(files []input.File) (string, error) {
	format := parquetFormat
	for i, file := range files {
		own := formatOfExtension[file.Extension()]
		switch {
		case own == "":
			return "", sqlerr.FileUnreadable.New(file.Name, "its name does not tell its format; give one, as in format => 'csv'")
		case i > 0 && own != format:
			return "", sqlerr.FileUnreadable.New(file.Name, "it is no "+format+" file, as "+files[0].Name+" is; choose files with pathGlobFilter")
		}
		format = own
	}
	return format, nil
}

func tableOf(loaded input.Loaded, constants constants) *Dataset {
	dataset := constants.after(loaded.Fields)
	var groups []*arrowtable.RowGroup
	for file, ofFile := range loaded.Groups {
		var pages []*arrowtable.Page
		for _, value := range constants.values[file] {
			pages = append(pages, arrowtable.ConstantPage(value))
		}
		for _, group := range ofFile {
			group.Pages = append(group.Pages, pages...)
		}
		groups = append(groups, ofFile...)
	}
	schema := &arrowtable.Schema{Fields: dataset.Fields, FieldMetadata: make([]map[string]string, len(dataset.Fields))}
	dataset.Table = arrowtable.FromGroups(schema, groups)
	return dataset
}

// constants are the columns that have one value for each file: those of its folders, then hidden ones.
type constants struct {
	fields []types.Field
	hidden int
	values [][]*vector.Vector // scalars, by file and field
}

// after returns a dataset of the files' own fields and these. It drops those whose names are taken.
func (c *constants) after(own []types.Field) *Dataset {
	for i, field := range slices.Backward(slices.Clone(c.fields)) {
		if types.FieldIndex(own, field.Name) < 0 {
			continue
		}
		if i >= len(c.fields)-c.hidden {
			c.hidden--
		}
		c.fields = slices.Delete(c.fields, i, i+1)
		for file, values := range c.values {
			c.values[file] = slices.Delete(values, i, i+1)
		}
	}
	return &Dataset{Fields: slices.Concat(own, c.fields), Hidden: c.hidden}
}
