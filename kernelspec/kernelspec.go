// Package kernelspec installs and removes the files by which Jupyter finds the kernel. It follows
// Jupyter's rules for data directories itself, so it needs no Python.
package kernelspec

import (
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Name is the kernel's name in notebooks and in `jupyter kernelspec list`.
const Name = "lakescript"

//go:embed logo-*
var logos embed.FS

// spec is the content of kernel.json.
type spec struct {
	Argv          []string        `json:"argv"`
	DisplayName   string          `json:"display_name"`
	Language      string          `json:"language"`
	InterruptMode string          `json:"interrupt_mode"`
	Metadata      map[string]bool `json:"metadata"`
}

// UserDir returns the current user's Jupyter data directory.
func UserDir() (string, error) {
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	switch runtime.GOOS {
	case "darwin":
		return filepath.Join(home, "Library", "Jupyter"), nil
	case "windows":
		return filepath.Join(os.Getenv("APPDATA"), "jupyter"), nil
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "jupyter"), nil
}

// PrefixDir returns the Jupyter data directory under an installation prefix.
func PrefixDir(prefix string) (string, error) {
	return filepath.Abs(filepath.Join(prefix, "share", "jupyter"))
}

// EnvironmentDir returns the Jupyter data directory of the active virtual or conda environment,
// or else of the environment whose jupyter is on the PATH.
func EnvironmentDir() (string, error) {
	if prefix := cmp.Or(os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX")); prefix != "" {
		return PrefixDir(prefix)
	}
	if jupyter, err := exec.LookPath("jupyter"); err == nil {
		if jupyter, err = filepath.EvalSymlinks(jupyter); err != nil {
			return "", err
		}
		// A version manager's shim is in no environment.
		if bin := filepath.Dir(jupyter); filepath.Base(bin) != "shims" {
			return PrefixDir(filepath.Dir(bin))
		}
	}
	return "", errors.New("no Python environment is active: activate one, or name it with --prefix")
}

// Install writes the kernelspec into a Jupyter data directory, replacing an earlier one, and
// returns where it is. Jupyter starts the kernel as command followed by a connection file.
func Install(dataDir string, command ...string) (string, error) {
	content, err := json.MarshalIndent(spec{
		Argv:          append(command, "{connection_file}"),
		DisplayName:   "Lakescript (SQL)",
		Language:      "sql",
		InterruptMode: "message",
		Metadata:      map[string]bool{"debugger": true},
	}, "", "  ")
	if err != nil {
		return "", err
	}
	dir := specDir(dataDir)
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	if err := os.CopyFS(dir, logos); err != nil {
		return "", err
	}
	return dir, os.WriteFile(filepath.Join(dir, "kernel.json"), append(content, '\n'), 0o644)
}

// Uninstall removes the kernelspec from a Jupyter data directory and returns where it was.
func Uninstall(dataDir string) (string, error) {
	dir := specDir(dataDir)
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("no kernelspec is installed in %s", dir)
	}
	return dir, os.RemoveAll(dir)
}

func specDir(dataDir string) string { return filepath.Join(dataDir, "kernels", Name) }
