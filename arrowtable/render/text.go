package render

import (
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"
	"golang.org/x/text/unicode/norm"
)

// Text returns the table drawn for a terminal, without a final line feed.
func (t Table) Text() (string, error) {
	header := make([]string, len(t.Columns))
	alignment := make(tw.Alignment, len(t.Columns))
	for i, column := range t.Columns {
		header[i] = terminalText(column.Name) + "\n" + terminalText(column.Type)
		alignment[i] = tw.AlignLeft
		if column.Numeric {
			alignment[i] = tw.AlignRight
		}
	}
	var out strings.Builder
	// By default tablewriter rewrites names, trims values and wraps lines.
	writer := tablewriter.NewTable(&out,
		tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithTrimSpace(tw.Off), tablewriter.WithTrimLine(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone), tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithAlignment(alignment), tablewriter.WithHeader(header))
	for _, row := range t.Rows {
		texts := make([]string, len(row))
		for i, value := range row {
			texts[i] = value.text()
		}
		if err := writer.Append(texts); err != nil {
			return "", err
		}
	}
	if err := writer.Render(); err != nil {
		return "", err
	}
	return out.String() + t.summary(), nil
}

// text quotes the strings that would otherwise pass for NULL, for nothing or for padding.
func (v Value) text() string {
	switch {
	case v.Null:
		return "NULL"
	case v.Text == "" || v.Text == "NULL" || strings.Trim(v.Text, " ") != v.Text:
		return "'" + terminalText(v.Text) + "'"
	}
	return terminalText(v.Text)
}

// terminalText marks line breaks, which would look like new rows, and composes Hangul syllables,
// which tablewriter would measure one letter at a time.
func terminalText(text string) string {
	return strings.ReplaceAll(norm.NFC.String(shown(text)), "\n", "↵\n")
}
