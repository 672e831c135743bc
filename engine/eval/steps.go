package eval

import "lakescript/engine/fn"

// Steps returns what [Scalar.Run] calls in order, for a caller that cannot afford the call of Run itself.
// It must pass each step's error to [Scalar.Settle].
func (s *Scalar) Steps() []fn.Step { return s.steps }

// Settle returns the error of step i with its position, or nil if it only makes a value NULL.
func (s *Scalar) Settle(i int, err error) error { return s.origins[i].settle(err) }
