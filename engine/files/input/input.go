// Package input is what the readers of all file formats share: the request, its options, and the bytes of a file.
package input

import (
	"errors"
	"fmt"
	"io/fs"
	"time"

	"lakescript/arrowtable"
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

// File is one file that a path led to.
type File struct {
	Path     string // on this computer
	Name     string // as the user would write it, which differs under a mount
	Size     int64
	Modified time.Time
}

// Failed turns any error into one that names the file.
func (f File) Failed(err error) error {
	if _, known := errors.AsType[*sqlerr.Error](err); known || err == nil {
		return err
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return sqlerr.FileUnreadable.New(f.Name, err)
}

// OnDamage is deferred by a decoder that trusts its input. It passes a panic or an error through describe.
func OnDamage(err *error, describe func(reason error) error) {
	switch raised := recover().(type) {
	case nil:
	case vector.OverBudget:
		panic(raised)
	default:
		*err = fmt.Errorf("the data is damaged (%v)", raised)
	}
	if *err != nil {
		*err = describe(*err)
	}
}

// Request is a read of some files of one format.
type Request struct {
	Env     *fn.Env
	Files   []File
	Options *Options
	Schema  []types.Field // the columns, if they were given
	Hints   []types.Field // the types of some columns
	// Inferring chooses the defaults of read_files, which finds headers and types, over those of Spark.
	Inferring bool
	Use       Use
	// Start, unless it is 0, says that only the records in so many bytes at the start of each text are wanted.
	Start int64
}

// Hint returns the type that was asked for a column, if any.
func (r Request) Hint(name string) (types.Type, bool) {
	for _, fields := range [][]types.Field{r.Schema, r.Hints} {
		if i := types.FieldIndex(fields, name); i >= 0 {
			return fields[i].Type, true
		}
	}
	return types.Null, false
}

// Loaded is the rows of a request, in memory.
type Loaded struct {
	Fields []types.Field
	Groups [][]*arrowtable.RowGroup // for each file
}

// Mode says what becomes of a record that does not fit the columns.
type Mode string

// The modes. Without the option, read_files fails and Spark's readers are permissive.
const (
	FailFast      Mode = "FAILFAST"
	Permissive    Mode = "PERMISSIVE"    // what does not fit is NULL
	DropMalformed Mode = "DROPMALFORMED" // the record is left out
)

// Mode reads the option of that name.
func (r Request) Mode() Mode {
	switch mode := r.Options.Choice("mode", string(FailFast), string(Permissive), string(DropMalformed)); {
	case mode != "":
		return Mode(mode)
	case r.Inferring:
		return FailFast
	}
	return Permissive
}
