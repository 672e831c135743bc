package render

import (
	"html"
	"strings"
)

// JupyterLab strips <style> and theme variables from untrusted notebooks, so styles are inline.
// They name no colour, which suits every theme. The classes keep MathJax 2 and 3 away from $ and \(.
const (
	openFrame  = `<div class="tex2jax_ignore mathjax_ignore" style="overflow:auto">`
	openTable  = `<table style="margin-left:0;margin-bottom:0.3em">`
	faint      = `font-weight:normal;opacity:0.6`
	alignLeft  = ` style="text-align:left;white-space:pre-wrap">`
	alignRight = ` style="text-align:right;white-space:pre">`
	nullHTML   = `<i style="opacity:0.5">NULL</i>`
)

// HTML returns the table as a fragment for a notebook.
func (t Table) HTML() string {
	var out strings.Builder
	out.WriteString(openFrame + openTable + "<thead><tr>")
	for _, column := range t.Columns {
		out.WriteString("<th" + column.htmlAlignment() + escapeHTML(column.Name))
		out.WriteString(`<br><small style="` + faint + `">` + escapeHTML(column.Type) + "</small></th>")
	}
	out.WriteString("</tr></thead><tbody>\n")
	for _, row := range t.Rows {
		out.WriteString("<tr>")
		for i, value := range row {
			out.WriteString("<td" + t.Columns[i].htmlAlignment() + value.html() + "</td>")
		}
		out.WriteString("</tr>\n")
	}
	out.WriteString(`</tbody></table><small style="` + faint + `">` + t.summary() + "</small></div>")
	return out.String()
}

func (c Column) htmlAlignment() string {
	if c.Numeric {
		return alignRight
	}
	return alignLeft
}

func (v Value) html() string {
	if v.Null {
		return nullHTML
	}
	return escapeHTML(v.Text)
}

func escapeHTML(text string) string { return html.EscapeString(shown(text)) }
