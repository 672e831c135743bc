package sqlerr

// Conditions raised while a function of arrays, maps or structs is bound.
var (
	ElementTypesDiffer = define("DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES", "42K09", "`<functionName>` needs elements of one type, but got <leftType> and <rightType>.")
	KeyTypesDiffer     = define("DATATYPE_MISMATCH.MAP_FUNCTION_DIFF_TYPES", "42K09", "`<functionName>` needs keys of one type, but got <leftType> and <rightType>.")
	UntypedNull        = define("DATATYPE_MISMATCH.NULL_TYPE", "42K09", "`<functionName>` cannot take a NULL that has no type. Cast it.")
	InvalidMapKeyType  = define("DATATYPE_MISMATCH.INVALID_MAP_KEY_TYPE", "42K09", "The key of a map cannot be <keyType>.")
	FieldNameVaries    = define("DATATYPE_MISMATCH.CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING", "42K09", "Argument <paramIndex> of `named_struct` names a field, and must be a constant string.")
	SequenceTypes      = define("DATATYPE_MISMATCH.SEQUENCE_WRONG_INPUT_TYPES", "42K09", "`sequence` takes integers, or two dates or timestamps and an interval, but got <dataType>.")
	StackTypesDiffer   = define("DATATYPE_MISMATCH.STACK_COLUMN_DIFF_TYPES", "42K09", "Column <columnIndex> of `stack` has values of both <leftType> and <rightType>.")
)

// Conditions raised by arrays and maps.
var (
	InvalidArrayIndex     = define("INVALID_ARRAY_INDEX", "22003", "The index <indexValue> is outside an array of <arraySize> elements. Use `get` to get NULL instead.")
	InvalidElementIndex   = define("INVALID_ARRAY_INDEX_IN_ELEMENT_AT", "22003", "The index <indexValue> is outside an array of <arraySize> elements. Use `try_element_at` to get NULL instead.")
	IndexOfZero           = define("INVALID_INDEX_OF_ZERO", "22003", "The index 0 is invalid: the first element is 1 and the last is -1.")
	SliceStart            = define("INVALID_PARAMETER_VALUE.START", "22023", "The start of `<functionName>` cannot be 0: the first element is 1 and the last is -1.")
	InvalidLength         = define("INVALID_PARAMETER_VALUE.LENGTH", "22023", "The length in `<functionName>` must be an INT that is not negative, but is <length>.")
	CollectionTooLarge    = define("COLLECTION_SIZE_LIMIT_EXCEEDED.PARAMETER", "54000", "<numberOfElements> elements are more than the limit of <maxRoundedArrayLength>.")
	DuplicateMapKey       = define("DUPLICATED_MAP_KEY", "23505", "The map has the key <key> twice.")
	NullMapKey            = define("NULL_MAP_KEY", "2200E", "The key of a map cannot be NULL.")
	MapLengthsDiffer      = define("_LEGACY_ERROR_TEMP_2128", "22023", "A map needs as many values as keys, but got <keys> keys and <values> values.")
	SequenceBounds        = define("_LEGACY_ERROR_TEMP_3243", "22023", "A sequence cannot get from <start> to <stop> in steps of <step>.")
	SequenceOfDatesStep   = define("_LEGACY_ERROR_TEMP_3242", "22023", "The step of a sequence of dates must be at least one day.")
	ComparatorReturnsNull = define("COMPARATOR_RETURNS_NULL", "22004", "The comparator gave NULL for <firstValue> and <secondValue>. It must give a negative number, zero or a positive number.")
)
