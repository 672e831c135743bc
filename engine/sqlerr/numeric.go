package sqlerr

// Conditions of operators and casts that are raised while binding.
var (
	CastNotAllowed     = define("DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION", "42K09", "<srcType> cannot be cast to <targetType>.")
	CastNeedsFunction  = define("DATATYPE_MISMATCH.CAST_WITH_FUNC_SUGGESTION", "42K09", "<srcType> cannot be cast to <targetType>. Use <functionNames> instead.")
	CastNotInANSIMode  = define("DATATYPE_MISMATCH.CAST_WITH_CONF_SUGGESTION", "42K09", "<srcType> cannot be cast to <targetType> in ANSI mode.")
	OperandTypesDiffer = define("DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES", "42K09", "The operands of `<sqlExpr>` have no common type: <left> and <right>.")
	WrongOperandType   = define("DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE", "42K09", "The operands of `<sqlExpr>` must be <inputType>, but are <actualDataType>.")
	PrecisionTooLarge  = define("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", "22003", "A decimal cannot have <precision> digits; the most is <maxPrecision>.")
)

// Conditions raised by numbers.
var (
	DecimalOutOfRange = define("NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", "22003", "<value> does not fit in DECIMAL(<precision>, <scale>).")
	DecimalTooLong    = define("NUMERIC_OUT_OF_SUPPORTED_RANGE", "22003", "<value> has more than 38 digits, so it is no decimal.")
	RemainderByZero   = define("REMAINDER_BY_ZERO", "22012", "Remainder of a division by zero. Use `try_mod` to get NULL instead.")
	NarrowOverflow    = define("BINARY_ARITHMETIC_OVERFLOW", "22003", "<value1> <symbol> <value2> overflows. Use `<functionName>` to get NULL instead.")
	InsertOverflow    = define("CAST_OVERFLOW_IN_TABLE_INSERT", "22003", "A value of type <sourceType> does not fit in a column of type <targetType>. Use `try_cast` to store NULL instead.")
	TextTooLong       = define("EXCEED_LIMIT_LENGTH", "54006", "The string is longer than the <limit> characters that its CHAR or VARCHAR type allows.")
)
