package sqlerr

// Conditions raised by the text of an interval.
var (
	MixedIntervalUnits       = define("INVALID_INTERVAL_FORMAT", "22006", "The interval '<input>' mixes years or months with smaller units. Add two intervals one after the other, or use `make_interval`.")
	UnmatchedYearMonth       = define("INVALID_INTERVAL_FORMAT.UNMATCHED_FORMAT_STRING", "22006", "'<input>' does not have the fields of an <typeName>, which are written as in '1-6'.")
	UnmatchedDayTime         = define("INVALID_INTERVAL_FORMAT.UNMATCHED_FORMAT_STRING_WITH_NOTICE", "22006", "'<input>' does not have the fields of an <typeName>, which are written as in '1 02:03:04.5'.")
	IntervalFieldRange       = define("INVALID_INTERVAL_FORMAT.INTERVAL_PARSING", "22006", "A field of '<input>' is too large for an <interval>.")
	IntervalWithoutAmount    = define("INVALID_INTERVAL_FORMAT.INPUT_IS_EMPTY", "22006", "The interval '<input>' does not start with an amount.")
	IntervalInvalidValue     = define("INVALID_INTERVAL_FORMAT.INVALID_VALUE", "22006", "The interval '<input>' must be pairs of a number and a unit.")
	IntervalInvalidUnit      = define("INVALID_INTERVAL_FORMAT.INVALID_UNIT", "22006", "The interval '<input>' has the unknown unit '<unit>'.")
	IntervalInvalidFraction  = define("INVALID_INTERVAL_FORMAT.INVALID_FRACTION", "22006", "The interval '<input>' has a fraction of '<unit>'. Only seconds can have one.")
	IntervalTooLarge         = define("INVALID_INTERVAL_FORMAT.ARITHMETIC_EXCEPTION", "22006", "The interval '<input>' is too large.")
	IntervalUnsupportedRange = define("INVALID_INTERVAL_FORMAT.UNSUPPORTED_FROM_TO_EXPRESSION", "22006", "The interval '<input>' cannot run from <from> to <to>.")
	ZoneIntervalOutOfRange   = define("INVALID_INTERVAL_FORMAT.TIMEZONE_INTERVAL_OUT_OF_RANGE", "22006", "The offset of a time zone must be whole seconds and at most 18 hours, but is <input>.")
)

// Conditions raised by dates, times and intervals.
var (
	InvalidTypedLiteral = define("INVALID_TYPED_LITERAL", "42604", "The <valueType> literal '<value>' is malformed.")
	InvalidTimeZone     = define("INVALID_TIMEZONE", "22009", "'<timeZone>' is no time zone. Use a region such as 'Europe/Oslo' or an offset such as '+01:00'.")
	IntervalOverflow    = define("INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION", "22015", "The interval is too large for its type.")
)
