package notebook

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// The comments that make a file a Databricks notebook, without the mark that starts a comment.
const (
	sourceHeader = " Databricks notebook source"
	separator    = " COMMAND ----------"
	titlePrefix  = " DBTITLE "
	magicPrefix  = " MAGIC"
)

// format is Databricks source format for one default language.
type format struct {
	extension string
	comment   string
	language  string // as in [Cell]
}

var formats = []format{{".sql", "--", ""}, {".py", "#", "python"}, {".scala", "//", "scala"}, {".r", "#", "r"}}

// formatOf goes by the extension, or else by the header. Any other text is SQL.
func formatOf(name, text string) format {
	for _, f := range formats {
		if strings.EqualFold(filepath.Ext(name), f.extension) {
			return f
		}
	}
	for _, f := range formats {
		if strings.HasPrefix(text, f.comment+sourceHeader) {
			return f
		}
	}
	return formats[0]
}

// Split cuts a file's text into cells at the separators of Databricks source format; without any, it is
// one cell. Empty cells and Markdown are left out.
func Split(path, text string) []Cell {
	var cells []Cell
	f, lines := formatOf(path, text), strings.SplitAfter(text, "\n")
	start := 0
	for end := range len(lines) + 1 {
		if end < len(lines) && strings.TrimRight(lines[end], " \t\r\n") != f.comment+separator {
			continue
		}
		for start < end && f.isPreamble(lines[start]) {
			start++
		}
		if code, indent := f.uncomment(lines[start:end]); code != "" && !isMarkdown(code) {
			cells = append(cells, Cell{Name: path, Path: path, Text: code, Language: f.language, LineShift: start, Indent: indent})
		}
		start = end + 1
	}
	return cells
}

func (f format) isPreamble(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line == f.comment+sourceHeader || line == f.comment+magicPrefix || strings.HasPrefix(line, f.comment+titlePrefix)
}

// uncomment joins the lines of a cell. One that starts with a magic is stored as comments; it gets
// its own text back, so that it runs or is refused but never passes for a comment.
func (f format) uncomment(lines []string) (text string, indent int) {
	prefix := f.comment + magicPrefix
	if len(lines) == 0 || !strings.HasPrefix(lines[0], prefix) {
		return strings.Join(lines, ""), 0
	}
	var code strings.Builder
	for _, line := range lines {
		if rest, ok := strings.CutPrefix(line, prefix); ok {
			line = strings.TrimPrefix(rest, " ")
		}
		code.WriteString(line)
	}
	return code.String(), len(prefix) + 1
}

func isMarkdown(code string) bool {
	magic := Magic(code)
	return magic == "%md" || magic == "%md-sandbox"
}

// Magic returns the word that starts a cell, such as "%sql", if it starts with a percent sign.
func Magic(code string) string {
	if code = strings.TrimSpace(code); !strings.HasPrefix(code, "%") {
		return ""
	}
	return magicName().FindString(code)
}

var magicName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^%+\w*(-\w+)*`) })
