package notebook

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const jupyterExtension = ".ipynb"

// Extensions returns those of the files that can be notebooks, in the order in which %run tries them.
func Extensions() []string {
	var all []string
	for _, f := range formats {
		all = append(all, f.extension)
	}
	return slices.Insert(all, 1, jupyterExtension)
}

// IsNotebook reports whether a path has one of the [Extensions].
func IsNotebook(path string) bool {
	return slices.Contains(Extensions(), strings.ToLower(filepath.Ext(path)))
}

// Find returns the given files, and the wanted ones under the given folders. It passes over hidden
// folders, such as those of Git and of Jupyter's checkpoints.
func Find(paths []string, wanted func(path string) bool) ([]string, error) {
	var files []string
	seen := map[string]bool{}
	for _, root := range paths {
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			root += string(filepath.Separator) // or a link to a folder would pass for a file
		}
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), "."):
				return fs.SkipDir
			case !entry.IsDir() && (path == root || wanted(path)) && !seen[filepath.Clean(path)]:
				seen[filepath.Clean(path)] = true
				files = append(files, filepath.Clean(path))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
