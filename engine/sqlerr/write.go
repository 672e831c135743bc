package sqlerr

// Conditions raised while a write is bound.
var (
	InsertTooFewColumns   = define("INSERT_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS", "21S01", "Too few values for <tableName>: the columns to fill are <tableColumns>, but the data has <dataColumns>.")
	InsertTooManyColumns  = define("INSERT_COLUMN_ARITY_MISMATCH.TOO_MANY_DATA_COLUMNS", "21S01", "Too many values for <tableName>: the columns to fill are <tableColumns>, but the data has <dataColumns>.")
	InsertExtraColumns    = define("INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_COLUMNS", "KD000", "The table <tableName> has no column <extraColumns>.")
	InsertExtraFields     = define("INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_STRUCT_FIELDS", "KD000", "The column <colName> of <tableName> has no field <extraFields>.")
	InsertOmitsColumn     = define("DELTA_INSERT_COLUMN_MISMATCH", "42802", "The column <columnName> is NOT NULL and has no default, so INSERT must give it a value.")
	NotPartitionColumn    = define("NON_PARTITION_COLUMN", "42000", "<columnName> is not a partition column of the table.")
	PartitionInColumnList = define("STATIC_PARTITION_COLUMN_IN_INSERT_COLUMN_LIST", "42713", "The PARTITION clause already gives <staticName> a value.")
	ColumnSetTwice        = define("DELTA_CONFLICT_SET_COLUMN", "42701", "The column <columnList> is assigned more than once.")
	SetOfNonStruct        = define("DELTA_UNSUPPORTED_FIELD_UPDATE_NON_STRUCT", "0AKDC", "Only the fields of a struct can be assigned, but <columnName> is <dataType>.")
	MergeUnresolved       = define("DELTA_MERGE_UNRESOLVED_EXPRESSION", "42601", "<sqlExpr> cannot be resolved in the <clause>, which sees the columns <cols>.")
	AppendOnly            = define("DELTA_CANNOT_MODIFY_APPEND_ONLY", "42809", "The table <tableName> has delta.appendOnly set, so its rows cannot be changed or removed.")
	IdentityGiven         = define("DELTA_IDENTITY_COLUMNS_EXPLICIT_INSERT_NOT_SUPPORTED", "42808", "The column <colName> is GENERATED ALWAYS AS IDENTITY and takes no values.")
	IdentityUpdated       = define("DELTA_IDENTITY_COLUMNS_UPDATE_NOT_SUPPORTED", "42808", "The identity column <colName> cannot be updated.")
)

// Conditions raised by the rows of a write.
var (
	NotNullViolated      = define("DELTA_NOT_NULL_CONSTRAINT_VIOLATED", "23502", "NOT NULL constraint violated for column: <columnName>.")
	CheckViolated        = define("DELTA_VIOLATE_CONSTRAINT_WITH_VALUES", "23001", "CHECK constraint <constraintName> (<expression>) is violated by a row with <values>.")
	ReplaceWhereMismatch = define("DELTA_REPLACE_WHERE_MISMATCH", "44000", "Every new row must meet REPLACE WHERE <replaceWhere>, but one has <message>.")
	ColumnTooLong        = define("DELTA_EXCEED_CHAR_VARCHAR_LIMIT", "22001", "A value is too long for the column <columnName> of type <dataType>.")
	AmbiguousMerge       = define("DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE", "21506", "Several source rows match one row of <tableName>, and MERGE cannot choose among them. One of them has <values>.")
)
