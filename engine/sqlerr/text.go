package sqlerr

// Conditions raised by patterns.
var (
	EscapeAtTheEnd    = define("INVALID_FORMAT.ESC_AT_THE_END", "42601", "The pattern '<format>' ends with its escape character.")
	EscapeInTheMiddle = define("INVALID_FORMAT.ESC_IN_THE_MIDDLE", "42601", "In the pattern '<format>', the escape character may not stand before '<char>'.")
	InvalidEscapeChar = define("INVALID_ESCAPE_CHAR", "42604", "The escape of LIKE must be one character, but is '<sqlExpr>'.")
)
