package sqlerr

// Conditions that any stage can raise.
var (
	Internal    = define("INTERNAL_ERROR", "XX000", "Lakescript hit a bug: <message>")
	Unsupported = define("UNSUPPORTED_FEATURE", "0A000", "Lakescript does not support <feature>.")
	Interrupted = define("OPERATION_CANCELED", "HY008", "The cell was interrupted.")
	OutOfMemory = define("UNABLE_TO_ACQUIRE_MEMORY", "53200", "The statement needs more memory than the limit of <limit> allows.")
	TooLong     = define("COLLECTION_SIZE_LIMIT_EXCEEDED", "54000", "A value or a step of the statement would hold more than <limit> rows, elements or bytes.")
	TooComplex  = define("FAILED_TO_PARSE_TOO_COMPLEX", "54001", "The statement is too complex: <reason>.")
	UserRaised  = define("USER_RAISED_EXCEPTION", "P0001", "<errorMessage>")
)

// Conditions raised while a call is matched to a function.
var (
	WrongNumArgs          = define("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "42605", "`<functionName>` takes <expectedNum> arguments, but got <actualNum>.")
	UnexpectedInputType   = define("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "42K09", "Argument <paramIndex> of `<functionName>` must be <requiredType>, but is <inputType>.")
	DifferentTypes        = define("DATATYPE_MISMATCH.DATA_DIFF_TYPES", "42K09", "The inputs of `<functionName>` need a common type, but are <dataType>.")
	NonFoldableInput      = define("DATATYPE_MISMATCH.NON_FOLDABLE_INPUT", "42K09", "Argument <paramIndex> of `<functionName>` must be a constant.")
	InvalidOrderingType   = define("DATATYPE_MISMATCH.INVALID_ORDERING_TYPE", "42K09", "`<functionName>` cannot order values of type <dataType>.")
	ValueOutOfRange       = define("DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE", "42K09", "The <exprName> must be in <valueRange>, but is <currentValue>.")
	UnexpectedNull        = define("DATATYPE_MISMATCH.UNEXPECTED_NULL", "42K09", "The <exprName> must not be NULL.")
	TypeCheckFailure      = define("DATATYPE_MISMATCH.TYPE_CHECK_FAILURE_WITH_HINT", "42K09", "`<functionName>` cannot take these arguments: <msg>.")
	InvalidParameterValue = define("INVALID_PARAMETER_VALUE", "22023", "The value of <parameter> in `<functionName>` is invalid: <reason>.")
)

// Conditions raised by values.
var (
	ArithmeticOverflow = define("ARITHMETIC_OVERFLOW", "22003", "Arithmetic overflow: <message>.")
	DivideByZero       = define("DIVIDE_BY_ZERO", "22012", "Division by zero. Use `try_divide` to get NULL instead.")
	CastInvalidInput   = define("CAST_INVALID_INPUT", "22018", "The value <expression> of type <sourceType> cannot be cast to <targetType> because it is malformed. Use `try_cast` to get NULL instead.")
	CastOverflow       = define("CAST_OVERFLOW", "22003", "The value <value> of type <sourceType> does not fit in <targetType>. Use `try_cast` to get NULL instead.")
)
