package warehouse

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"lakescript/engine/catalog"
	"lakescript/engine/disk"
	"lakescript/engine/sqlerr"
)

// The entries of a warehouse's folder.
const (
	catalogFile   = "catalog.json"
	lockFile      = "lock"
	tablesFolder  = "tables"
	pendingFolder = "pending"
)

const maxFolderName = 150

// home is an open warehouse.
type home struct {
	disk       disk.Disk
	folder     string
	lock       *flock.Flock
	saved      []byte          // the text of the catalog as of the last commit, or nil if there is no warehouse yet
	parsable   map[string]bool // the definitions that are known to read back
	unfinished *record         // a commit that has passed its commit point
}

func (h *home) path(names ...string) string { return filepath.Join(h.folder, filepath.Join(names...)) }

// Setting returns the one that [Store.Use] last accepted.
func (s *Store) Setting() string { return s.setting }

// Use opens the warehouse that a setting names, in place of any that is open. The empty setting names none.
// If it fails, the session is as it was.
func (s *Store) Use(setting string) error {
	if setting == s.setting {
		return nil
	}
	folder, err := s.Folder(setting)
	switch {
	case setting == "":
		s.Close()
		s.catalog.Reset()
	case err != nil:
		return err
	case s.home == nil || s.home.folder != folder:
		if err := s.open(folder); err != nil {
			return err
		}
	}
	s.setting = setting
	return nil
}

func (s *Store) open(folder string) error {
	if made, found := s.catalog.FirstMade(); found && s.home == nil {
		return sqlerr.WarehouseTooLate.New(made.Quoted())
	}
	h := &home{disk: s.Disk, folder: folder, lock: flock.New(filepath.Join(folder, lockFile)), parsable: map[string]bool{}}
	err := h.open(s.Sandbox)
	if err == nil {
		err = s.enter(h)
	}
	if err == nil {
		return nil
	}
	_ = h.lock.Close()
	if _, known := errors.AsType[*sqlerr.Error](err); known {
		return err
	}
	return sqlerr.WarehouseUnusable.New(folder, err)
}

// open reads the catalog. A sandbox takes the lock only to finish the commit of a session that has died.
func (h *home) open(sandbox bool) error {
	if err := h.readCatalog(); err != nil || sandbox && !disk.Exists(h.path(pendingFolder, recordFile)) {
		return err
	}
	if err := h.disk.MakeFolder(h.folder); err != nil {
		return err
	}
	switch locked, err := h.lock.TryLock(); {
	case err != nil:
		return err
	case !locked && sandbox:
		return nil
	case !locked:
		return sqlerr.WarehouseLocked.New(h.folder)
	case sandbox:
		defer func() { _ = h.lock.Close() }()
	}
	if err := h.recover(); err != nil {
		return err
	}
	return h.readCatalog()
}

// readCatalog refuses a folder that is not ours to write, before anything in it has been touched.
func (h *home) readCatalog() (err error) {
	if h.saved, err = os.ReadFile(h.path(catalogFile)); err == nil {
		return h.checkFormat()
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, name := range []string{tablesFolder, pendingFolder} {
		if disk.Exists(h.path(name)) {
			return fmt.Errorf("it has a folder named %s but no %s", name, catalogFile)
		}
	}
	return nil
}

// enter makes a warehouse the session's own, and starts it if it is new.
func (s *Store) enter(h *home) error {
	if h.saved == nil {
		fresh := &Store{env: s.env, catalog: s.catalog.Fresh()}
		text, err := fresh.encodeCatalog(h)
		if h.saved = text; err == nil && !s.Sandbox {
			err = h.start()
		}
		if err != nil {
			return err
		}
	}
	if !s.Sandbox {
		if err := h.disk.MakeFolder(h.path(pendingFolder)); err != nil {
			return err
		}
	}
	objects, err := h.decodeCatalog()
	if err != nil {
		return err
	}
	s.Close()
	s.home = h
	s.install(objects)
	return nil
}

func (h *home) start() error {
	move := disk.Move{From: h.path("." + catalogFile), To: h.path(catalogFile)}
	if err := h.disk.Create(move.From, disk.Bytes(h.saved)); err != nil {
		return err
	}
	return h.disk.Place(move)
}

// Close lets other sessions open the warehouse. The catalog must not be used afterwards, unless it is reset.
func (s *Store) Close() {
	if s.home == nil {
		return
	}
	_ = s.home.finish() // or else the next session does
	_ = s.home.lock.Close()
	for _, t := range s.tables {
		if t.managed {
			s.forget(t)
		}
	}
	s.home, s.setting = nil, ""
}

// folderFor chooses the folder of a new managed table, which keeps it if it is renamed.
func (h *home) folderFor(name catalog.Name) string {
	plain := strings.Map(func(r rune) rune {
		if r == '.' || r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return '_'
	}, strings.Join(name.Parts(), "."))
	first := h.path(tablesFolder, plain[:min(len(plain), maxFolderName)])
	folder := first
	for n := 2; disk.Exists(folder); n++ {
		folder = fmt.Sprint(first, "-", n)
	}
	return folder
}
