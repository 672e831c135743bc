package builtin_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"lakescript/engine/builtin"
	"lakescript/engine/fn"
)

var update = flag.Bool("update", false, "write docs/functions.md anew")

const (
	referencePath    = "../../docs/functions.md"
	referenceOpening = "# Functions\n\n" +
		"<!-- Generated from the declarations by `go test ./engine/builtin -update`. -->\n\n" +
		"A parameter in brackets is optional, `=` gives its default, and `...` means any number of them. " +
		"An example is what follows `SELECT`; in its result, `|` parts columns and `;` parts rows.\n\n"
)

func TestReferenceIsCurrent(t *testing.T) {
	want := reference()
	if *update {
		if err := os.WriteFile(referencePath, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(referencePath)
	if err != nil {
		t.Fatal(err)
	}
	if string(got) != want {
		t.Error("docs/functions.md is out of date: run go test ./engine/builtin -update")
	}
}

func reference() string {
	var contents, sections strings.Builder
	for _, family := range builtin.Families {
		anchor := strings.NewReplacer(" ", "-", ",", "").Replace(strings.ToLower(family.Title))
		fmt.Fprintf(&contents, "- [%s](#%s)\n", family.Title, anchor)
		fmt.Fprintf(&sections, "\n## %s\n\n| Function | Description | Examples |\n|---|---|---|\n", family.Title)
		byName := func(a, b *fn.Function) int { return strings.Compare(a.Name, b.Name) }
		for _, function := range slices.SortedFunc(slices.Values(family.Functions), byName) {
			fmt.Fprintf(&sections, "| %s | %s | %s |\n", cell(signature(function)), cell(description(function)), cell(examples(function)))
		}
	}
	return referenceOpening + contents.String() + sections.String()
}

func cell(markdown string) string {
	return strings.NewReplacer("|", `\|`, "\n", "; ").Replace(markdown)
}

func code(text string) string {
	if text == "" {
		return "an empty string"
	}
	if strings.Contains(text, "`") {
		return "`` " + text + " ``"
	}
	return "`" + text + "`"
}

func signature(function *fn.Function) string {
	var params []string
	for _, param := range function.Parameters() {
		switch {
		case param.Repeated:
			params = append(params, param.Name+"...")
		case param.Default != "":
			params = append(params, "["+param.Name+" = "+param.Default+"]")
		case param.Optional:
			params = append(params, "["+param.Name+"]")
		default:
			params = append(params, param.Name)
		}
	}
	return code(function.Name + "(" + strings.Join(params, ", ") + ")")
}

func description(function *fn.Function) string {
	if len(function.Aliases) == 0 {
		return function.Doc
	}
	return function.Doc + " Also: `" + strings.Join(function.Aliases, "`, `") + "`."
}

func examples(function *fn.Function) string {
	lines := make([]string, len(function.Examples))
	for i, example := range function.Examples {
		if example.Fails != nil {
			lines[i] = code(example.SQL) + " fails with " + example.Fails.Name
		} else {
			lines[i] = code(example.SQL) + " → " + code(example.Want)
		}
	}
	return strings.Join(lines, "<br>")
}
