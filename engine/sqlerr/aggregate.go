package sqlerr

// Conditions of aggregate functions.
var (
	WithinGroupMissing   = define("INVALID_WITHIN_GROUP_EXPRESSION.WITHIN_GROUP_MISSING", "42K0K", "`<funcName>` needs WITHIN GROUP (ORDER BY ...).")
	WithinGroupKeyCount  = define("INVALID_WITHIN_GROUP_EXPRESSION.WRONG_NUM_ORDERINGS", "42K0K", "`<funcName>` takes <expectedNum> keys in WITHIN GROUP, but got <actualNum>.")
	WithinGroupDistinct  = define("INVALID_WITHIN_GROUP_EXPRESSION.DISTINCT_UNSUPPORTED", "42K0K", "`<funcName>` cannot take DISTINCT.")
	UnsupportedInputType = define("DATATYPE_MISMATCH.UNSUPPORTED_INPUT_TYPE", "42K09", "`<functionName>` cannot take values of type <dataType>.")
	NegativeFrequency    = define("NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION", "22003", "A frequency cannot be negative, but one is <negativeValue>.")
	BitmapPosition       = define("INVALID_BITMAP_POSITION", "22003", "The position <bitPosition> is outside the <bitmapNumBits> bits of a bitmap.")
	TopKNotPositive      = define("APPROX_TOP_K_NON_POSITIVE_ARG", "22023", "`<argName>` must be positive, but is <argValue>.")
	TopKNull             = define("APPROX_TOP_K_NULL_ARG", "22004", "`<argName>` must not be NULL.")
	TopKTracksTooFew     = define("APPROX_TOP_K_MAX_ITEMS_TRACKED_LESS_THAN_K", "22023", "Tracking <maxItemsTracked> items cannot find the top <k>.")
	TopKTracksTooMany    = define("APPROX_TOP_K_MAX_ITEMS_TRACKED_EXCEEDS_LIMIT", "22023", "<maxItemsTracked> items cannot be tracked; the most is <limit>.")
)
