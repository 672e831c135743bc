package files

import (
	"bytes"
	"errors"
	"io"
	"os"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/arrio"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"lakescript/arrowtable"
	"lakescript/arrowtable/interop"
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/files/input"
)

// arrowReader reads either of Arrow's IPC formats, the file and the stream.
type arrowReader interface {
	arrio.Reader
	Schema() *arrow.Schema
}

// charged is an allocator within the memory limit, since a damaged file may ask for any size.
type charged struct{ memory.Allocator }

func (c charged) Allocate(size int) []byte {
	vector.Charge(size)
	return c.Allocator.Allocate(size)
}

func (c charged) Reallocate(size int, old []byte) []byte {
	vector.Charge(size)
	return c.Allocator.Reallocate(size, old)
}

func loadArrow(read input.Request) (loaded input.Loaded, err error) {
	if err := read.Options.Done("Arrow"); err != nil {
		return loaded, err
	}
	ofFiles := make([][]types.Field, len(read.Files))
	for i, file := range read.Files {
		err := withArrow(file, func(records arrowReader) (err error) {
			ofFiles[i], err = interop.ImportFields(records.Schema().Fields())
			return err
		})
		if err != nil {
			return loaded, err
		}
	}
	if loaded.Fields, err = mergedFields(read, ofFiles); err != nil {
		return loaded, err
	}
	builder := arrowtable.NewBuilder(loaded.Fields)
	for i, file := range read.Files {
		conformer, err := newConformer(read.Env, file, ofFiles[i], loaded.Fields)
		if err == nil {
			err = withArrow(file, func(records arrowReader) error { return copyRecords(read, records, conformer, builder) })
		}
		if err != nil {
			return loaded, err
		}
		loaded.Groups = append(loaded.Groups, builder.Finish())
	}
	return loaded, nil
}

func withArrow(file input.File, use func(arrowReader) error) (err error) {
	defer input.OnDamage(&err, file.Failed)
	handle, err := os.Open(file.Path)
	if err != nil {
		return err
	}
	defer func() { _ = handle.Close() }()
	magic, allocator := make([]byte, len(ipc.Magic)), ipc.WithAllocator(charged{memory.NewGoAllocator()})
	if _, err := handle.ReadAt(magic, 0); err != nil {
		return err
	}
	var records arrowReader
	if bytes.Equal(magic, ipc.Magic) {
		records, err = ipc.NewFileReader(handle, allocator)
	} else {
		records, err = ipc.NewReader(handle, allocator)
	}
	if err != nil {
		return err
	}
	return use(records)
}

func copyRecords(read input.Request, records arrowReader, conformer *conformer, builder *arrowtable.Builder) error {
	var columns []*vector.Vector
	for _, flat := range conformer.flat {
		columns = append(columns, vector.New(flat.Type, 0))
	}
	for read.Env.Check() == nil {
		record, err := records.Read()
		if err == io.EOF { // a wrapped EOF is a file that was cut off
			return nil
		} else if err != nil {
			return err
		}
		for i, column := range columns {
			if err := interop.Fill(column, record.Column(conformer.stored[i])); err != nil {
				return err
			} else if column.Len() != int(record.NumRows()) {
				return errors.New("the data is damaged (the columns differ in length)")
			}
		}
		chunk, err := conformer.conform(vector.Chunk{Columns: columns, Rows: int(record.NumRows())})
		if err != nil {
			return err
		}
		builder.Add(chunk)
	}
	return read.Env.Check()
}
