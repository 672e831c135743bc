// Package notebook splits Jupyter notebooks, Databricks source files and plain SQL files into cells.
package notebook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Cell is one code cell, with its place in its file.
type Cell struct {
	Name      string // as a traceback shows it
	Path      string // of its file, if it has one
	Text      string
	Language  string // of the notebook, in lower case, if that is not SQL
	LineShift int    // the number of lines that precede Text in its file
	Indent    int    // the columns that precede each line of Text in its file
}

// ReadFile returns the code cells of a file. Its extension tells a Jupyter notebook from SQL.
func ReadFile(path string) ([]Cell, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	cells, err := Read(path, file)
	return cells, errors.Join(err, file.Close())
}

// Read is like [ReadFile] for an open file. The text is UTF-8, or UTF-16 with a byte order mark.
func Read(name string, file io.Reader) ([]Cell, error) {
	content, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	if strings.EqualFold(filepath.Ext(name), jupyterExtension) {
		return parseJupyter(name, content)
	}
	return Split(name, string(content)), nil
}

func parseJupyter(name string, content []byte) ([]Cell, error) {
	var document struct {
		Format   int      `json:"nbformat"`
		Metadata metadata `json:"metadata"`
		Cells    []struct {
			Type   string    `json:"cell_type"`
			Source multiline `json:"source"`
		} `json:"cells"`
	}
	if err := json.Unmarshal(content, &document); err != nil {
		return nil, fmt.Errorf("%s is not a Jupyter notebook: %w", name, err)
	}
	if document.Format != 4 {
		return nil, fmt.Errorf("%s is not a Jupyter notebook of format 4", name)
	}
	var cells []Cell
	for _, cell := range document.Cells {
		if cell.Type == "code" {
			cells = append(cells, Cell{
				Name: fmt.Sprintf("%s, cell %d", name, len(cells)+1), Path: name,
				Text: string(cell.Source), Language: document.Metadata.language(),
			})
		}
	}
	return cells, nil
}

// metadata has the places where a notebook may name its language.
type metadata struct {
	Databricks struct{ Language string }       `json:"application/vnd.databricks.v1+notebook"`
	Kernel     struct{ Name, Language string } `json:"kernelspec"`
	Info       struct{ Name string }           `json:"language_info"`
}

func (m metadata) language() string {
	language := strings.ToLower(cmp.Or(m.Databricks.Language, m.Kernel.Language, m.Info.Name))
	if strings.Contains(language, "sql") || m.Kernel.Name == "lakescript" {
		return ""
	}
	return language
}

// multiline is a text that a notebook stores either whole or as a list of lines.
type multiline string

func (m *multiline) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(m))
	}
	var lines []string
	err := json.Unmarshal(data, &lines)
	*m = multiline(strings.Join(lines, ""))
	return err
}
