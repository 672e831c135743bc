package vector

import (
	"math/rand/v2"
	"strings"
	"testing"

	"lakescript/arrowtable/types"
)

func TestBuiltStringsAndTheirParts(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(3, 4)), strings.Repeat("abcdefghijklmnopqrstuvwxyz0123456789", 40_000)
	built, parts := New(types.String, 0), New(types.String, 0)
	for range 20 {
		wanted := make([]string, 200)
		built.Reset(len(wanted))
		for row := range wanted {
			wanted[row] = alphabet[random.IntN(36):][:random.IntN([]int{14, 40, 900}[random.IntN(3)])]
			if row == 150 {
				wanted[row] = alphabet
			}
			built.SetBuilt(row, append(built.TextRoom(random.IntN(50)), wanted[row]...))
		}
		parts.Reset(0)
		parts.ShareText(built)
		for row, whole := range wanted {
			start := random.IntN(len(whole) + 1)
			end := start + random.IntN(len(whole)-start+1)
			parts.AppendView(built.PartView(row, built.Text(row)[start:end]))
			checkText(t, built, row, whole)
			checkText(t, parts, row, whole[start:end])
		}
	}
}

func checkText(t *testing.T, v *Vector, row int, want string) {
	t.Helper()
	view, plain := At[View](v, row), At[View](TextScalar(types.String, want), 0)
	if string(v.AppendTextTo(make([]byte, 0, 16), row)) != want || view.Head != plain.Head || view.IsInline() && view != plain {
		t.Fatalf("row %d is %.40q with the view %x, want %.40q", row, v.Text(row), view, want)
	}
}
