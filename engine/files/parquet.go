package files

import (
	"slices"
	"sync"

	"lakescript/arrowtable/parallel"
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/files/input"
	"lakescript/engine/files/parquet"
	"lakescript/engine/fn"
	"lakescript/engine/plan"
)

// parquetSource is Parquet files, with a part for each row group.
type parquetSource struct {
	files     []*parquet.File
	fields    []types.Field
	own       int // the fields before the constants
	constants constants
}

func openParquet(read input.Request, constants constants) (*Dataset, error) {
	read.Options.Bool(true, "mergeSchema")
	read.Options.Bool(true, "inferColumnTypes")
	read.Options.Only("datetimeRebaseMode", "CORRECTED")
	read.Options.Only("int96RebaseMode", "CORRECTED")
	if err := read.Options.Done("Parquet"); err != nil {
		return nil, err
	}
	files, ofFiles := make([]*parquet.File, len(read.Files)), make([][]types.Field, len(read.Files))
	err := parallel.For(len(files), func(i int) (err error) {
		if files[i], err = parquet.Open(read.Files[i]); err != nil {
			return err
		}
		files[i].Narrow(read.Use)
		ofFiles[i] = files[i].Fields
		return read.Env.Check()
	})
	if err != nil {
		return nil, err
	}
	own, err := mergedFields(read, ofFiles)
	if err != nil {
		return nil, err
	}
	dataset := constants.after(own)
	dataset.Source = &parquetSource{files, dataset.Fields, len(own), constants}
	return dataset, nil
}

// EstimateRows implements [plan.Source].
func (s *parquetSource) EstimateRows() (rows int64) {
	for _, file := range s.files {
		for group := range file.Groups() {
			rows += file.Rows(group)
		}
	}
	return rows
}

// Open implements [plan.Source].
func (s *parquetSource) Open(env *fn.Env, ordinals []int, bounds []plan.FieldBound) (plan.Reading, error) {
	reading := &parquetReading{source: s, env: env, ordinals: ordinals}
	for _, ordinal := range ordinals {
		reading.wanted = append(reading.wanted, s.fields[ordinal])
	}
	for f, file := range s.files {
		for group := range file.Groups() {
			part := parquetPart{f, group}
			if !slices.ContainsFunc(bounds, func(bound plan.FieldBound) bool { return s.excludes(part, bound) }) {
				reading.parts = append(reading.parts, part)
			}
		}
	}
	return reading, nil
}

func (s *parquetSource) excludes(part parquetPart, bound plan.FieldBound) bool {
	if bound.Ordinal >= s.own {
		value := s.constants.values[part.file][bound.Ordinal-s.own]
		return value.IsNull(0) || value.Int(0) < bound.Min || value.Int(0) > bound.Max
	}
	file, field := s.files[part.file], s.fields[bound.Ordinal]
	i := types.FieldIndex(file.Fields, field.Name)
	return i >= 0 && file.Fields[i].Type.Equal(field.Type) && file.Excludes(part.group, i, bound.Min, bound.Max)
}

type parquetPart struct{ file, group int }

type parquetReading struct {
	source   *parquetSource
	env      *fn.Env
	ordinals []int
	wanted   []types.Field
	parts    []parquetPart

	joining sync.Mutex
	readers []*parquetReader
}

func (r *parquetReading) Parts() int { return len(r.parts) }

func (r *parquetReading) NewReader() plan.PartReader {
	reader := &parquetReader{reading: r, file: -1}
	r.joining.Lock()
	defer r.joining.Unlock()
	r.readers = append(r.readers, reader)
	return reader
}

func (r *parquetReading) Close() {
	for _, reader := range r.readers {
		reader.groups.Close()
	}
}

type parquetReader struct {
	reading   *parquetReading
	groups    parquet.Reader
	file      int
	conformer *conformer
}

func (r *parquetReader) Start(index int) (err error) {
	source, part := r.reading.source, r.reading.parts[index]
	file := source.files[part.file]
	if r.file != part.file {
		if r.conformer, err = newConformer(r.reading.env, file.File, file.Fields, r.reading.wanted); err != nil {
			return err
		}
		for place, ordinal := range r.reading.ordinals {
			if ordinal >= source.own {
				r.conformer.columns[place] = source.constants.values[part.file][ordinal-source.own]
			}
		}
		r.file = part.file
	}
	return r.groups.Start(file, part.group, r.conformer.stored)
}

func (r *parquetReader) Next() (vector.Chunk, error) {
	chunk, err := r.groups.Next()
	if err != nil || chunk.Rows == 0 {
		return chunk, err
	}
	return r.conformer.conform(chunk)
}
