package sqlerr

// Conditions raised by the functions of JSON, CSV and VARIANT.
var (
	OptionsNotMap         = define("INVALID_OPTIONS.NON_MAP_FUNCTION", "42K06", "The options must be a constant made with `map`.")
	OptionsNotStrings     = define("INVALID_OPTIONS.NON_STRING_TYPE", "42K06", "The names and values of options must be strings, but the map is <mapType>.")
	SchemaNotString       = define("INVALID_SCHEMA.NON_STRING_LITERAL", "42K07", "The schema of `<functionName>` must be a constant string that is not NULL.")
	SchemaNotStruct       = define("INVALID_SCHEMA.NON_STRUCT_TYPE", "42K07", "The schema must be a struct or a list of columns, but is <dataType>.")
	BoundedStringInSchema = define("UNSUPPORTED_CHAR_OR_VARCHAR_AS_STRING", "0A000", "The schema of `<functionName>` cannot have CHAR or VARCHAR. Use STRING.")
	JSONSchemaType        = define("DATATYPE_MISMATCH.INVALID_JSON_SCHEMA", "42K09", "The schema must be a struct, an array, a map or VARIANT, but is <schema>.")
	JSONMapKeyType        = define("DATATYPE_MISMATCH.INVALID_JSON_MAP_KEY_TYPE", "42K09", "The keys of maps that are read from JSON must be strings, but the schema is <schema>.")
	JSONTupleTypes        = define("DATATYPE_MISMATCH.NON_STRING_TYPE", "42K09", "Every argument of `json_tuple` must be a string.")
	ParseMode             = define("PARSE_MODE_UNSUPPORTED", "42601", "`<funcName>` has no mode <mode>. Use PERMISSIVE or FAILFAST.")
	MalformedRecord       = define("MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION", "22023", "Cannot read <badRecord>: <reason>.")
	InvalidVariantCast    = define("INVALID_VARIANT_CAST", "22023", "The variant <value> cannot be cast to <dataType>. Use `try_variant_get` or `try_cast` to get NULL instead.")
	InvalidVariantPath    = define("INVALID_VARIANT_GET_PATH", "22023", "'<path>' is no path for `<functionName>`. A path is $ and then steps such as .name, ['name'] and [0].")
	VariantSizeLimit      = define("VARIANT_SIZE_LIMIT", "22023", "A variant cannot be larger than <sizeLimit> MiB.")
	VariantDuplicateKey   = define("VARIANT_DUPLICATE_KEY", "22023", "An object in a variant cannot have the key '<key>' twice.")
)
