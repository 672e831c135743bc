package kernel

import (
	"errors"
	"fmt"
	"slices"

	"lakescript/session/debugger"
)

// variableGroups are the scopes and nested values that a client may still expand, by reference.
type variableGroups struct {
	byReference map[int][]debugger.Variable
	last        int
}

// keptGroups is how many of the latest references stay valid.
const keptGroups = 1 << 14

func (g *variableGroups) add(variables []debugger.Variable) (reference int) {
	if g.byReference == nil {
		g.byReference = map[int][]debugger.Variable{}
	}
	g.last++
	g.byReference[g.last] = variables
	delete(g.byReference, g.last-keptGroups)
	return g.last
}

// list is the body of a reply that shows variables.
func (g *variableGroups) list(variables []debugger.Variable) any {
	listed := make([]debugVariable, len(variables))
	for i, v := range variables {
		listed[i] = debugVariable{Name: v.Name, EvaluateName: v.Name, Value: v.Value}
		if v.Members != nil {
			listed[i].Reference = g.add(v.Members)
		}
	}
	return field("variables", listed)
}

// look carries out the commands that show the state of a script. A frame's id is its level plus 1.
func (a *adapter) look(command string, args debugArguments) (any, error) {
	pause := a.debugger.Paused()
	switch command {
	case "stackTrace":
		frames, err := pause.Frames()
		listed := []stackFrame{}
		for level, frame := range slices.Backward(frames) {
			listed = append(listed, stackFrame{level + 1, frame.Routine, debugSource{frame.Source, a.pathOf(frame.Text)}, frame.Line, frame.Column})
		}
		return field("stackFrames", listed), err
	case "scopes":
		scopes, err := pause.Scopes(args.FrameID - 1)
		listed := []debugScope{}
		for _, scope := range scopes {
			listed = append(listed, debugScope{Name: scope.Name, Reference: a.groups.add(scope.Variables)})
		}
		return field("scopes", listed), err
	case "variables":
		return a.groups.list(a.groups.byReference[args.Reference]), nil
	case "inspectVariables":
		if k := a.kernel; k.sessionInUse.TryLock() {
			defer k.sessionInUse.Unlock()
			a.globals = k.session.Variables()
		}
		return a.groups.list(a.globals), nil
	case "evaluate":
		return evaluateIn(pause, args)
	}
	return nil, fmt.Errorf("the debugger does not take %q", command)
}

func evaluateIn(pause *debugger.Pause, args debugArguments) (any, error) {
	if args.FrameID == 0 {
		frames, _ := pause.Frames() // Evaluate fails in the same way
		args.FrameID = len(frames)
	}
	result, err := pause.Evaluate(args.FrameID-1, args.Expression)
	if err != nil && !errors.Is(err, debugger.ErrNotPaused) && args.Context == "repl" {
		result, err = err.Error(), nil // JupyterLab's console shows nothing of a reply that has failed
	}
	return evaluation{Result: result}, err
}
