package fn

import (
	"strings"
	"testing"

	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/sqlerr"
)

func TestInterruptLeavesAHeavyCallBehind(t *testing.T) {
	env, release, isFirst := NewEnv(), make(chan struct{}), make(chan bool, 1)
	defer close(release)
	isFirst <- true
	stubborn := Function{Params: []string{"s"}, Overloads: []Overload{Pure(String, Int, func(s string) int32 {
		select {
		case <-isFirst:
			env.SetInterrupted(true)
			<-release
		default:
		}
		return int32(len(s))
	})}}
	o, err := stubborn.Bind(&Site{Args: []Arg{{Type: types.String}}, Env: env})
	if err != nil {
		t.Fatal(err)
	}
	text := vector.TextScalar(types.String, strings.Repeat("x", heavyBytes))
	call, kernel := Call{Args: []*vector.Vector{text}, Rows: 1, Out: vector.New(types.Int, 0), Env: env}, o.NewKernel(env)
	if err := call.Invoke(&o, kernel); !sqlerr.Is(err, sqlerr.Interrupted) {
		t.Fatalf("the interrupted call gave %v", err)
	}
	env.SetInterrupted(false)
	if err := call.Invoke(&o, kernel); err != nil || call.Out.Int(0) != heavyBytes {
		t.Fatalf("the next call gave %d and the error %v", call.Out.Int(0), err)
	}
}
