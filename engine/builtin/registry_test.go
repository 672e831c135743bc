package builtin_test

import (
	"strings"
	"testing"

	"lakescript/engine"
	"lakescript/engine/builtin"
	"lakescript/engine/fn"
	"lakescript/engine/sqlerr"
)

func TestDeclarations(t *testing.T) {
	for _, family := range builtin.Families {
		for _, function := range family.Functions {
			if function.Doc == "" || len(function.Examples) == 0 {
				t.Errorf("%s needs a description and an example", function.Name)
			}
			for _, name := range append([]string{function.Name}, function.Aliases...) {
				if builtin.Lookup(strings.ToLower(name)) != function {
					t.Errorf("%s is declared twice, or not in lower case", name)
				}
			}
		}
	}
}

func TestExamples(t *testing.T) {
	for _, family := range builtin.Families {
		for _, function := range family.Functions {
			t.Run(function.Name, func(t *testing.T) {
				for _, example := range function.Examples {
					checkExample(t, example)
				}
			})
		}
	}
}

func checkExample(t *testing.T, example fn.Example) {
	t.Helper()
	session := engine.New(engine.Options{AllRows: true})
	var rows []string
	err := session.Run(t.Context(), &sqlerr.Source{Text: "SELECT " + example.SQL}, func(event engine.Event) error {
		for values, err := range session.Rows(event.Result) {
			if err != nil {
				return err
			}
			texts := make([]string, len(values))
			for i, value := range values {
				texts[i] = value.String()
			}
			rows = append(rows, strings.Join(texts, " | "))
		}
		return nil
	})
	got := strings.Join(rows, "\n")
	switch {
	case example.Fails != nil && !sqlerr.Is(err, example.Fails):
		t.Errorf("%s: got %q and the error %v, want %s", example.SQL, got, err, example.Fails.Name)
	case example.Fails == nil && (err != nil || got != example.Want):
		t.Errorf("%s: got %q and the error %v, want %q", example.SQL, got, err, example.Want)
	}
}
