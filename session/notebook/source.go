package notebook

import "strings"

// The comments that make a SQL file a Databricks notebook.
const (
	sourceHeader = "-- Databricks notebook source"
	separator    = "-- COMMAND ----------"
	titlePrefix  = "-- DBTITLE "
	magicPrefix  = "-- MAGIC"
)

// IsSeparator reports whether a line ends a cell in Databricks source format.
func IsSeparator(line string) bool { return strings.TrimRight(line, " \t\r\n") == separator }

// Split cuts SQL text into cells at the separators of Databricks source format; without any, it is
// one cell. Empty cells and Markdown are left out.
func Split(name, text string) []Cell {
	var cells []Cell
	lines := strings.SplitAfter(text, "\n")
	start := 0
	for end := range len(lines) + 1 {
		if end < len(lines) && !IsSeparator(lines[end]) {
			continue
		}
		for start < end && isPreamble(lines[start]) {
			start++
		}
		if code := uncomment(lines[start:end]); code != "" && !isMarkdown(code) {
			cells = append(cells, Cell{Name: name, Text: code, LineShift: start})
		}
		start = end + 1
	}
	return cells
}

func isPreamble(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line == sourceHeader || strings.HasPrefix(line, titlePrefix)
}

// uncomment joins the lines of a cell. One that starts with a magic is stored as comments; it gets
// its own text back, so that it runs or is refused but never passes for a comment.
func uncomment(lines []string) string {
	if len(lines) == 0 || !strings.HasPrefix(lines[0], magicPrefix) {
		return strings.Join(lines, "")
	}
	var code strings.Builder
	for _, line := range lines {
		if rest, ok := strings.CutPrefix(line, magicPrefix); ok {
			line = strings.TrimPrefix(rest, " ")
		}
		code.WriteString(line)
	}
	return code.String()
}

func isMarkdown(code string) bool {
	magic := Magic(code)
	return magic == "%md" || magic == "%md-sandbox"
}

// Magic returns the word that starts a cell, such as "%sql", if it starts with a percent sign.
func Magic(code string) string {
	for word := range strings.FieldsSeq(code) {
		if word[0] == '%' {
			return word
		}
		break
	}
	return ""
}
