package sqlerr

// Conditions of operators and casts that are raised while binding.
var (
	CastNotAllowed     = define("DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION", "42K09", "<srcType> cannot be cast to <targetType>.")
	CastNeedsFunction  = define("DATATYPE_MISMATCH.CAST_WITH_FUNC_SUGGESTION", "42K09", "<srcType> cannot be cast to <targetType>. Use <functionNames> instead.")
	CastNotInANSIMode  = define("DATATYPE_MISMATCH.CAST_WITH_CONF_SUGGESTION", "42K09", "<srcType> cannot be cast to <targetType> in ANSI mode.")
	OperandTypesDiffer = define("DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES", "42K09", "The operands of `<sqlExpr>` have no common type: <left> and <right>.")
	WrongOperandType   = define("DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE", "42K09", "The operands of `<sqlExpr>` must be <inputType>, but are <actualDataType>.")
	SeedNotConstant    = define("SEED_EXPRESSION_IS_UNFOLDABLE", "42K08", "The seed of `<exprWithSeed>` must be a constant.")
	PrecisionTooLarge  = define("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", "22003", "A decimal cannot have <precision> digits; the most is <maxPrecision>.")
)

// Conditions raised by numbers.
var (
	DecimalOutOfRange = define("NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", "22003", "<value> does not fit in DECIMAL(<precision>, <scale>).")
	RoundedOutOfRange = define("NUMERIC_VALUE_OUT_OF_RANGE.WITHOUT_SUGGESTION", "22003", "<originalValue> does not fit in DECIMAL(<precision>, <scale>) once it is rounded.")
	BitPositionRange  = define("INVALID_PARAMETER_VALUE.BIT_POSITION_RANGE", "22023", "The position of a bit must be at least 0 and below <upper>, but is <invalidValue>.")
	DecimalTooLong    = define("NUMERIC_OUT_OF_SUPPORTED_RANGE", "22003", "<value> has more than 38 digits, so it is no decimal.")
	RemainderByZero   = define("REMAINDER_BY_ZERO", "22012", "Remainder of a division by zero. Use `try_mod` to get NULL instead.")
	NarrowOverflow    = define("BINARY_ARITHMETIC_OVERFLOW", "22003", "<value1> <symbol> <value2> overflows. Use `<functionName>` to get NULL instead.")
	InsertOverflow    = define("CAST_OVERFLOW_IN_TABLE_INSERT", "22003", "A value of type <sourceType> does not fit the type <targetType> of <columnName>. Use `try_cast` to store NULL instead.")
	TextTooLong       = define("EXCEED_LIMIT_LENGTH", "54006", "The string is longer than the <limit> characters that its CHAR or VARCHAR type allows.")
)

// Conditions of the formats of to_number and to_char.
var (
	FormatEmpty            = define("INVALID_FORMAT.EMPTY", "42601", "The number format '<format>' is empty.")
	FormatUnexpectedToken  = define("INVALID_FORMAT.UNEXPECTED_TOKEN", "42601", "The number format '<format>' must follow the order [MI|S] [$] [0|9|G|,]... [.|D] [0|9]... [PR|MI|S].")
	FormatWithoutDigits    = define("INVALID_FORMAT.WRONG_NUM_DIGIT", "42601", "The number format '<format>' has no 0 or 9.")
	FormatRepeatedToken    = define("INVALID_FORMAT.WRONG_NUM_TOKEN", "42601", "The number format '<format>' repeats a point, a sign or a $.")
	FormatDollarAfterDigit = define("INVALID_FORMAT.CUR_MUST_BEFORE_DIGIT", "42601", "The number format '<format>' has its $ after a digit.")
	FormatDollarAfterPoint = define("INVALID_FORMAT.CUR_MUST_BEFORE_DEC", "42601", "The number format '<format>' has its $ after the point.")
	FormatLoneSeparator    = define("INVALID_FORMAT.CONT_THOUSANDS_SEPS", "42601", "The number format '<format>' needs digits on both sides of each group separator.")
	FormatLateSeparator    = define("INVALID_FORMAT.THOUSANDS_SEPS_MUST_BEFORE_DEC", "42601", "The number format '<format>' has a group separator after the point.")
	FormatMismatch         = define("INVALID_FORMAT.MISMATCH_INPUT", "42601", "'<input>' does not match the number format '<format>'.")
	BinaryFormat           = define("INVALID_PARAMETER_VALUE.BINARY_FORMAT", "22023", "`<functionName>` writes a binary as 'base64', 'hex' or 'utf-8', not as '<invalidFormat>'.")
	MalformedCoding        = define("MALFORMED_CHARACTER_CODING", "22000", "`<function>` met bytes or characters that are not valid in <charset>.")
)
