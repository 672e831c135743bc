package sqlerr

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

// A second definition would silently replace the first for handlers and SIGNAL.
func TestEachConditionIsDefinedOnce(t *testing.T) {
	files, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	definition, definedIn := regexp.MustCompile(`define\("([^"]+)"`), map[string]string{}
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range definition.FindAllStringSubmatch(string(source), -1) {
			if first, seen := definedIn[match[1]]; seen {
				t.Errorf("%s is defined in %s and again in %s", match[1], first, file)
			}
			definedIn[match[1]] = file
		}
	}
	if len(definedIn) == 0 {
		t.Error("found no definitions")
	}
}
