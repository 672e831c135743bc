package sqlerr

// Conditions raised by charts and dry runs.
var (
	NothingToChart = define("INVALID_CHART", "22023", "The chart cannot be drawn: <reason>.")
	CannotUndo     = define("DRY_RUN_CANNOT_UNDO", "0A000", "A dry run cannot undo <what>.")
	ChartTooLarge  = define("CHART_TOO_LARGE", "54000", "A chart has room for at most <limit> <things>.")
)
