package kernelspec

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestInstallReplacesAndUninstallRemoves(t *testing.T) {
	dataDir := t.TempDir()
	if _, err := Install(dataDir, "old"); err != nil {
		t.Fatal(err)
	}
	dir, err := Install(dataDir, "/my tools/lakescript", "kernel")
	if err != nil || dir != filepath.Join(dataDir, "kernels", "lakescript") {
		t.Fatalf("Install = %q, %v", dir, err)
	}
	content, err := os.ReadFile(filepath.Join(dir, "kernel.json"))
	if err != nil {
		t.Fatal(err)
	}
	var got spec
	if err := json.Unmarshal(content, &got); err != nil || !slices.Equal(got.Argv, []string{"/my tools/lakescript", "kernel", "{connection_file}"}) {
		t.Errorf("kernel.json is %s (%v)", content, err)
	}
	if _, err := os.Stat(filepath.Join(dir, "logo-64x64.png")); err != nil {
		t.Error(err)
	}
	if _, err := Uninstall(dataDir); err != nil {
		t.Error(err)
	}
	if _, err := Uninstall(dataDir); err == nil {
		t.Error("the kernelspec could be removed twice")
	}
}

func TestEnvironmentDir(t *testing.T) {
	venv, conda := t.TempDir(), t.TempDir()
	t.Setenv("PATH", "")
	for _, c := range []struct{ venv, conda, want string }{
		{venv, conda, filepath.Join(venv, "share", "jupyter")},
		{"", conda, filepath.Join(conda, "share", "jupyter")},
		{"", "", ""},
	} {
		t.Setenv("VIRTUAL_ENV", c.venv)
		t.Setenv("CONDA_PREFIX", c.conda)
		if got, err := EnvironmentDir(); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}
