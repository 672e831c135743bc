// Package disk has the few ways in which stored tables change files. What a method has made when it returns
// survives a power cut, unless its comment says otherwise.
package disk

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

const bufferBytes = 64 << 10

// Disk is the file system. The zero Disk is ready.
type Disk struct {
	// Fault, if set, is asked before each step, perhaps by several goroutines. An error fails the step.
	Fault func(step, path string) error
}

// Move is a finished file and the place where it belongs.
type Move struct {
	From string `json:"from"`
	To   string `json:"to"`
}

func (d Disk) step(name, path string, do func() error) error {
	if d.Fault != nil {
		if err := d.Fault(name, path); err != nil {
			return err
		}
	}
	return do()
}

// Create writes a file. Its name is durable only once it has been moved, or its folder synced.
func (d Disk) Create(path string, write func(io.Writer) error) (err error) {
	var file *os.File
	err = d.step("create", path, func() error {
		file, err = os.Create(path)
		return err
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	buffered := bufio.NewWriterSize(file, bufferBytes)
	if err := write(buffered); err != nil {
		return err
	}
	if err := d.step("write", path, buffered.Flush); err != nil {
		return err
	}
	return d.step("sync", path, file.Sync)
}

// Bytes returns a function for [Disk.Create] that writes data.
func Bytes(data []byte) func(io.Writer) error {
	return func(out io.Writer) error {
		_, err := out.Write(data)
		return err
	}
}

// SyncFolder makes the names in a folder durable.
func (d Disk) SyncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil // it cannot sync a folder, and journals names by itself
	}
	return d.step("sync folder", path, func() error {
		folder, err := os.Open(path)
		if err != nil {
			return err
		}
		return errors.Join(folder.Sync(), folder.Close())
	})
}

// MakeFolder makes a folder and its parents, unless they exist.
func (d Disk) MakeFolder(path string) error {
	parent := filepath.Dir(path)
	if Exists(path) || parent == path {
		return nil
	}
	if err := d.MakeFolder(parent); err != nil {
		return err
	}
	if err := d.step("make folder", path, func() error { return os.MkdirAll(path, 0o777) }); err != nil {
		return err
	}
	return d.SyncFolder(parent)
}

// Rename puts a file in the place of any other. That is durable only once the folder has been synced.
func (d Disk) Rename(move Move) error {
	return d.step("rename", move.To, func() error { return os.Rename(move.From, move.To) })
}

// Place renames files, making the folders that they need. It can be repeated after it has failed halfway.
func (d Disk) Place(moves ...Move) error {
	var folders []string
	for _, move := range moves {
		folder := filepath.Dir(move.To)
		if err := d.MakeFolder(folder); err != nil {
			return err
		}
		if err := d.Rename(move); err != nil && !move.isDone() {
			return err
		}
		folders = append(folders, folder)
	}
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		if err := d.SyncFolder(folder); err != nil {
			return err
		}
	}
	return nil
}

func (m Move) isDone() bool {
	_, err := os.Stat(m.From)
	return errors.Is(err, fs.ErrNotExist) && Exists(m.To)
}

// Claim gives a file a second name, or fails with [fs.ErrExist] if a different file has that name. It can be
// repeated, and is durable only once the folder has been synced.
func (d Disk) Claim(move Move) error {
	err := d.step("link", move.To, func() error { return os.Link(move.From, move.To) })
	if err == nil || move.isDone() {
		return nil
	}
	ours, noOurs := os.ReadFile(move.From)
	if theirs, noTheirs := os.ReadFile(move.To); noOurs == nil && noTheirs == nil && bytes.Equal(ours, theirs) {
		return nil
	}
	return err
}

// Remove deletes a file or a folder, if it exists. A power cut may bring it back.
func (d Disk) Remove(path string) error {
	return d.step("remove", path, func() error { return os.RemoveAll(path) })
}

// Exists reports whether there is a file or a folder at a path.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
