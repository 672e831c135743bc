package vector

import (
	"testing"

	"lakescript/arrowtable/types"
)

func TestPositionsNeverPass32Bits(t *testing.T) {
	for name, grow := range map[string]func(){
		"rows":     func() { New(types.Int, 0).Resize(MaxLen + 1) },
		"fields":   func() { New(types.Struct(types.Field{Type: types.Int}), 0).Reset(MaxLen + 1) },
		"elements": func() { New(types.Array(types.Boolean), 0).Children[0].AppendNulls(MaxLen + 1) },
		"text":     func() { New(types.String, 0).ReserveText(MaxLen + 1) },
		"buffer":   func() { Grown([]int32{}, MaxLen+1) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if raised := recover(); raised != (OverBudget{}) {
					t.Errorf("raised %v", raised)
				}
			}()
			grow()
		})
	}
}
