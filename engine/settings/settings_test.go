package settings

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"lakescript/engine/sqlerr"
)

func TestResetReturnsToTheStartingValue(t *testing.T) {
	s := New()
	environment := map[string]string{"LAKESCRIPT_ROWS": "7", "LAKESCRIPT_MEMORY_LIMIT": "2GiB"}
	if err := s.ConfigureFromEnvironment(func(name string) string { return environment[name] }); err != nil {
		t.Fatal(err)
	}
	for key, value := range map[string]string{"LakeScript.Rows": "9", "lakescript.history_budget": "'1MB'"} {
		if _, err := s.Set(key, value); err != nil {
			t.Fatal(err)
		}
	}
	if s.Rows != 9 || s.HistoryBudget() != 1e6 {
		t.Errorf("after SET: %+v", s.Values)
	}
	s.Reset("lakescript.ROWS")
	if s.Rows != 7 || s.HistoryBudget() != 1e6 {
		t.Errorf("after resetting rows: %+v", s.Values)
	}
	s.ResetAll()
	if s.Rows != 7 || s.HistoryBudget() != 512<<20 {
		t.Errorf("after resetting all: %+v", s.Values)
	}
}

func TestBadValuesChangeNothing(t *testing.T) {
	for key, value := range map[string]string{
		"rows": "-1", "batch_rows": "0", "workers": "two", "memory_limit": "lots", "optimizer": "1", "now": "noon",
	} {
		s := New()
		if _, err := s.Set(Prefix+key, value); !sqlerr.Is(err, sqlerr.SettingType) || !reflect.DeepEqual(s.Values, New().Values) {
			t.Errorf("%s = %s gave %v and %+v", key, value, err, s.Values)
		}
	}
}

func TestManualListsEverySetting(t *testing.T) {
	page, err := os.ReadFile("../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, setting := range slices.Concat(Own, Spark) {
		names := "`" + strings.Join(append([]string{setting.Key}, setting.Aliases...), "`, `") + "`"
		if row := fmt.Sprintf("| %s | %s | %s |\n", names, setting.Default, setting.Doc); !strings.Contains(string(page), row) {
			t.Errorf("the manual lacks this row:\n%s", row)
		}
	}
}
