package fn

// CollapseConstants makes Out a constant if every argument is one, so that a slice loop need not
// handle that case. It returns the number of rows that are left to compute.
func (c *Call) CollapseConstants() int {
	for _, arg := range c.Args {
		if !arg.IsConstant() {
			return c.Rows
		}
	}
	if c.Rows > 1 {
		c.Out.MakeConstant()
	}
	return c.Out.Len()
}

// EachStoredRow is [Call.EachRow] after [Call.CollapseConstants].
func (c *Call) EachStoredRow(visit func(row int) error) error {
	stored := *c
	stored.Rows = c.Out.Len()
	return stored.EachRow(visit)
}
