package sqlerr

// Conditions raised by the text of an interval.
var (
	CannotParseInterval      = define("CANNOT_PARSE_INTERVAL", "22006", "'<intervalString>' is no duration. Write one such as '10 minutes', without months or years.")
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
)

// Conditions raised by dates, times and intervals.
var (
	InvalidTypedLiteral     = define("INVALID_TYPED_LITERAL", "42604", "The <valueType> literal '<value>' is malformed.")
	InvalidTimeZone         = define("INVALID_TIMEZONE", "22009", "'<timeZone>' is no time zone. Use a region such as 'Europe/Oslo' or an offset such as '+01:00'.")
	IntervalOverflow        = define("INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION", "22015", "The interval is too large for its type.")
	IntervalOverflowWithTry = define("INTERVAL_ARITHMETIC_OVERFLOW.WITH_SUGGESTION", "22015", "The interval is too large for its type. Use `<functionName>` to get NULL instead.")
	IntervalDividedByZero   = define("INTERVAL_DIVIDED_BY_ZERO", "22012", "An interval was divided by zero. Use `try_divide` to get NULL instead.")
	DatetimeOverflow        = define("DATETIME_OVERFLOW", "22008", "The result of <operation> is out of range.")
	DatetimeFieldRange      = define("DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION", "22023", "A field of a date or a time is out of range: <rangeMessage>.")
	FractionOfLeapSecond    = define("INVALID_FRACTION_OF_SECOND", "22023", "Second 60 cannot have a fraction, but the seconds are <secAndMicros>.")
	ClockAddedToDate        = define("INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION", "22006", "An interval with hours, minutes or seconds cannot be added to a DATE. Cast the date to TIMESTAMP first.")
	IllegalDayOfWeek        = define("ILLEGAL_DAY_OF_WEEK", "22009", "'<string>' is no day of the week.")
	InvalidExtractField     = define("INVALID_EXTRACT_FIELD", "42601", "A value of type <expr> has no field `<field>`.")
	NonFoldableArgument     = define("NON_FOLDABLE_ARGUMENT", "42K08", "The <paramName> of `<funcName>` must be a constant <paramType>.")
	UnknownTimeUnit         = define("INVALID_PARAMETER_VALUE.TIME_UNIT", "22023", "The unit of `<functionName>` must be HOUR, MINUTE, SECOND, MILLISECOND or MICROSECOND, but is '<invalidValue>'.")
)

// Conditions raised by the patterns of dates and times.
var (
	InvalidPattern       = define("INVALID_DATETIME_PATTERN.WITH_SUGGESTION", "22007", "The date pattern '<pattern>' is malformed. Letters that stand for themselves need single quotes.")
	IllegalPatternLetter = define("INVALID_DATETIME_PATTERN.ILLEGAL_CHARACTER", "22007", "The date pattern '<pattern>' cannot have the letter '<c>' here.")
	PatternTooLong       = define("INVALID_DATETIME_PATTERN.LENGTH", "22007", "A letter is repeated too often in the date pattern: '<pattern>'.")
	ObsoletePattern      = define("INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION", "42K0B", "The date pattern '<pattern>' is not valid since Spark 3.0. The year is 'yyyy', the day is 'dd', and 'E' can be written but not read.")
	WeekBasedPattern     = define("INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_WEEK_BASED_PATTERN", "42K0B", "A date pattern cannot have the week-based letter '<c>'. Use `extract` instead.")
	CannotParseTimestamp = define("CANNOT_PARSE_TIMESTAMP", "22007", "The text '<input>' is no date or time of the pattern '<format>'. Use `<func>` to get NULL instead.")
	CannotParseTime      = define("CANNOT_PARSE_TIME", "22010", "The text '<input>' is no time of the pattern '<format>'. Use `try_to_time` to get NULL instead.")
)
