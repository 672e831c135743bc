package sqlerr

// Conditions raised by patterns.
var (
	EscapeAtTheEnd       = define("INVALID_FORMAT.ESC_AT_THE_END", "42601", "The pattern '<format>' ends with its escape character.")
	EscapeInTheMiddle    = define("INVALID_FORMAT.ESC_IN_THE_MIDDLE", "42601", "In the pattern '<format>', the escape character may not stand before '<char>'.")
	InvalidEscapeChar    = define("INVALID_ESCAPE_CHAR", "42604", "The escape of LIKE must be one character, but is '<sqlExpr>'.")
	InvalidRegexp        = define("INVALID_PARAMETER_VALUE.PATTERN", "22023", "The regular expression '<value>' in `<functionName>` is invalid: <reason>.")
	RegexGroupIndex      = define("INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX", "22023", "The group index must be from 0 to <groupCount>, but is <groupIndex>.")
	InvalidRegexpReplace = define("INVALID_REGEXP_REPLACE", "22023", "The replacement '<replacement>' of `regexp_replace` is invalid: <reason>.")
	PatternTooCostly     = define("REGEXP_TOO_COSTLY", "54000", "The search for the regular expression '<pattern>' backtracks too much. Nested repetitions are the usual cause.")
)
