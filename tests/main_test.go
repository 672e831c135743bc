// Package tests checks the product from outside: SQL files, the manual, the command line and the
// Jupyter protocol. README.md describes the files.
package tests

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

var (
	root     string // of the repository
	buildDir string
)

func TestMain(m *testing.M) {
	var err error
	if root, err = filepath.Abs(".."); err == nil {
		buildDir, err = os.MkdirTemp("", "lakescript-test")
	}
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(buildDir) }()
	m.Run()
}

var build = sync.OnceValues(func() (string, error) {
	// go test caches a result until a file or directory that the test has looked at changes.
	for _, dir := range []string{"cmd", "kernel", "kernelspec", "session"} {
		if err := filepath.WalkDir(filepath.Join(root, dir), func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			return "", err
		}
	}
	path := filepath.Join(buildDir, "lakescript.exe")
	command := exec.Command("go", "build", "-o", path, "./cmd/lakescript")
	command.Dir = root
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return path, nil
})

// binary returns the path of the real program, which is built on first use.
func binary(t *testing.T) string {
	t.Helper()
	path, err := build()
	check(t, err)
	return path
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// glob returns the files of the repository that match a pattern; there must be some.
func glob(t testing.TB, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(root, pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no file matches %s (%v)", pattern, err)
	}
	return paths
}
