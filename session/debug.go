package session

import (
	"context"

	"lakescript/arrowtable/render"
	"lakescript/engine"
	"lakescript/session/debugger"
)

// Watch lets a debugger observe the cells that run until stop is called. Cancelling ctx ends any pause.
func (s *Session) Watch(ctx context.Context, d *debugger.Debugger) (stop func()) {
	return d.Watch(ctx, s.engine, func(result *engine.Result) (render.Table, error) { return s.describe(ctx, result).Table() })
}

// Variables describes the session's variables.
func (s *Session) Variables() []debugger.Variable { return debugger.SessionVariables(s.engine) }

// SQLOf returns a cell with its magic blanked, or nothing if it is no SQL.
func SQLOf(code string) string {
	if sql, ok := sqlOf(code, len(code)); ok {
		return sql
	}
	return ""
}
