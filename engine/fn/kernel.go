package fn

import (
	"errors"
	"math/bits"

	"lakescript/arrowtable/vector"
	"lakescript/engine/sqlerr"
)

// Kernel computes Out from Args for one batch.
type Kernel func(call *Call) error

// Step computes one row, from and to the scalars that it was bound to.
type Step func() error

// Call is a kernel's view of one batch.
type Call struct {
	Args []*vector.Vector // flat or constant, and nil at the position of a lambda
	Rows int
	// Out has been reset to Rows rows. Unless the overload sees NULLs, it is already NULL wherever an
	// argument is, and the kernel must not fail on those rows. A kernel may instead make Out a flat or
	// constant view of its arguments' memory, and then answers for its NULLs itself.
	Out     *vector.Vector
	Lambdas []Lambda // in the order of the arguments
	Try     bool
	Env     *Env // if set, an interrupt can end the call between two rows

	detached *detached
}

// longestRun is few enough rows that an interrupt is soon seen.
const longestRun = 256

// Run returns the next neighbouring rows, from a row on, where Out is not NULL yet. There are none at the
// end or after an interrupt, so a loop over the runs is followed by [Call.Err].
func (c *Call) Run(from int) (start, end int) {
	if c.Env != nil && c.Env.Interrupted() {
		return 0, 0
	}
	valid := c.Out.Validity()
	if valid == nil {
		return from, min(from+longestRun, c.Rows)
	}
	for from < c.Rows {
		if word := valid[from>>6] >> (from & 63); word != 0 {
			skipped := bits.TrailingZeros64(word)
			return from + skipped, min(from+skipped+bits.TrailingZeros64(^(word>>skipped)), c.Rows)
		}
		from = from&^63 + 64
	}
	return 0, 0
}

// Err returns the error of an interrupt, if there was one.
func (c *Call) Err() error {
	if c.Env == nil {
		return nil
	}
	return c.Env.Check()
}

// Lambda evaluates a lambda for len(rows) elements, each belonging to that row of the call, with one
// flat or constant vector for each parameter. Its flat result is good until it is called again.
type Lambda func(params []*vector.Vector, rows []int32) (*vector.Vector, error)

// ErrNull is what a row function returns to make its result NULL.
var ErrNull = errors.New("the result is NULL")

// Fail reports the failure of one row. It returns nil if the row became NULL and the kernel should go on.
func (c *Call) Fail(row int, err error) error {
	if Absorbs(err, c.Try) {
		c.Out.SetNull(row)
		return nil
	}
	return err
}

// Absorbs reports whether a row's error gives NULL instead of ending the statement.
func Absorbs(err error, try bool) bool {
	return err == ErrNull || try && !sqlerr.Is(err, sqlerr.Interrupted) //nolint:errorlint // ErrNull is never wrapped
}

// EachRow calls visit for each row where Out is not NULL yet, and passes errors to [Call.Fail].
func (c *Call) EachRow(visit func(row int) error) error {
	for row := range c.Rows {
		if c.Env != nil && c.Env.Interrupted() {
			return c.Env.Check()
		}
		if c.Out.IsNull(row) {
			continue
		}
		if err := visit(row); err != nil {
			if err = c.Fail(row, err); err != nil {
				return err
			}
		}
	}
	return nil
}

// Appender appends the text of one row to dst.
type Appender = func(dst []byte, args []*vector.Vector, row int) ([]byte, error)

// AppendEach is [Call.EachRow] for a result that is a string, which is built where it stays.
func (c *Call) AppendEach(appendRow Appender) error {
	const usual = 64
	out, room := c.Out, usual
	for start, end := c.Run(0); start < end; start, end = c.Run(end) {
		for row := start; row < end; row++ {
			if built, err := appendRow(out.TextRoom(room), c.Args, row); err == nil {
				out.SetBuilt(row, built)
				room = max(room, min(2*len(built), 1<<16))
			} else if err = c.Fail(row, err); err != nil {
				return err
			}
		}
	}
	return c.Err()
}

// Stateless adapts a kernel that keeps nothing between calls to [Overload.NewKernel].
func Stateless(kernel Kernel) func(*Env) Kernel { return func(*Env) Kernel { return kernel } }

// Invoke prepares Out as [Call] promises and runs the overload's kernel. Arguments and Rows are set.
// A detachable overload gets megabytes of text on another goroutine, so that an interrupt ends the call at once.
func (c *Call) Invoke(o *Overload, kernel Kernel) error {
	switch {
	case c.Env == nil:
	case c.Rows > 2*vector.BatchRows && c.Env.Interrupted(): // a lambda gets all elements of a batch at once
		return c.Env.Check()
	case o.Detachable && c.isHeavy():
		return c.invokeDetached(o)
	}
	return c.invoke(o, kernel)
}

func (c *Call) invoke(o *Overload, kernel Kernel) error {
	c.Out.Reset(c.Rows)
	c.Try = o.Try
	if !o.SeesNulls {
		for _, arg := range c.Args {
			if arg != nil {
				c.Out.InheritNulls(arg)
			}
		}
	}
	return kernel(c)
}

// Accumulator holds the state of one aggregate call for many groups, in arrays indexed by group number.
type Accumulator interface {
	// Reset forgets all groups.
	Reset()
	// Grow adds empty groups until there are that many.
	Grow(groups int)
	// Update adds row i of the flat or constant arguments to group groups[i], NULLs included. If groups
	// is nil, all rows go to group 0.
	Update(args []*vector.Vector, groups []int32, rows int) error
	// Merge adds group from[i] of other to group into[i], as if its rows came later. Other is of the
	// same overload, may be the receiver itself, and keeps its values. It may not be in use by another goroutine. The pairs are taken one after
	// the other, so a group can pass on what it has just been given.
	Merge(other Accumulator, from, into []int32) error
	// Result writes the values of out.Len() groups, from first on, to out, which has just been reset.
	// The groups can be updated further afterwards.
	Result(first int, out *vector.Vector) error
}

// Ranker computes a ranking function for all rows of a [Window], writing to out, which has just been reset.
type Ranker func(window *Window, out *vector.Vector) error

// Window is some whole partitions, sorted. Each slice has an entry for each row, and each end is exclusive.
type Window struct {
	Args                         []*vector.Vector // flat or constant
	PartitionStart, PartitionEnd []int32
	PeerStart, PeerEnd           []int32
	FrameStart, FrameEnd         []int32
}
