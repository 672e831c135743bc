package sqlerr

// Conditions raised by text that breaks the grammar.
var (
	ParseSyntax         = define("PARSE_SYNTAX_ERROR", "42601", "Syntax error at <error>: <hint>.")
	UnclosedComment     = define("UNCLOSED_BRACKETED_COMMENT", "42601", "This comment is never closed with */. Comments nest, so each /* needs its own.")
	InvalidIdentifier   = define("INVALID_IDENTIFIER", "42602", "The name <ident> needs backticks: a bare name has only ASCII letters, digits and underscores.")
	InvalidSQLSyntax    = define("INVALID_SQL_SYNTAX", "42000", "Invalid SQL: <reason>.")
	DuplicateClauses    = define("DUPLICATE_CLAUSES", "42614", "The clause <clauseName> is given twice.")
	DuplicateKey        = define("DUPLICATE_KEY", "23505", "The key <keyColumn> is given twice.")
	InvalidSetSyntax    = define("INVALID_SET_SYNTAX", "42000", "Expected SET, SET key or SET key = value.")
	InvalidEscapeClause = define("INVALID_ESC", "42604", "ESCAPE takes exactly one character, not <invalidEscape>.")
	UnknownLiteralType  = define("UNSUPPORTED_TYPED_LITERAL", "0A000", "There are no literals of type <unsupportedType>. Use DATE, TIME, TIMESTAMP, TIMESTAMP_NTZ, TIMESTAMP_LTZ, INTERVAL or X.")
	UnknownDatetimeUnit = define("INVALID_PARAMETER_VALUE.DATETIME_UNIT", "22023", "`<functionName>` takes a unit without quotes, such as DAY or HOUR, but got <invalidValue>.")
	PositionalAfterName = define("UNEXPECTED_POSITIONAL_ARGUMENT", "4274K", "In the call of <routineName>, a positional argument follows the named argument <parameterName>.")
)

// Conditions raised by the spelling of a type.
var (
	UnsupportedDataType = define("UNSUPPORTED_DATATYPE", "0A000", "There is no data type <typeName>.")
	DataTypeMissingSize = define("DATATYPE_MISSING_SIZE", "42K01", "The type <type> needs a length in parentheses. STRING needs none.")
	IncompleteArrayType = define("INCOMPLETE_TYPE_DEFINITION.ARRAY", "42K01", "ARRAY needs an element type, as in ARRAY<INT>.")
	IncompleteMapType   = define("INCOMPLETE_TYPE_DEFINITION.MAP", "42K01", "MAP needs a key and a value type, as in MAP<STRING, INT>.")
	IncompleteStruct    = define("INCOMPLETE_TYPE_DEFINITION.STRUCT", "42K01", "STRUCT needs its fields, as in STRUCT<id: INT>.")
	TimePrecision       = define("UNSUPPORTED_TIME_PRECISION", "0A001", "TIME has 0 to 6 fraction digits, not <precision>.")
	UnknownCollation    = define("COLLATION_INVALID_NAME", "42704", "There is no collation <collationName>. Try UTF8_BINARY or UTF8_LCASE.")
)

// Conditions raised while a query or a write is parsed.
var (
	DuplicateCTE            = define("DUPLICATED_CTE_NAMES", "42602", "The WITH clause defines <duplicateNames> twice.")
	IncompatibleJoinTypes   = define("INCOMPATIBLE_JOIN_TYPES", "42613", "A join cannot be both <joinType1> and <joinType2>.")
	InvalidLateralJoin      = define("INVALID_LATERAL_JOIN_TYPE", "42613", "A <joinType> join cannot be LATERAL: use an inner, a cross or a left join.")
	ColumnAliasesNotAllowed = define("COLUMN_ALIASES_NOT_ALLOWED", "42601", "The table alias of <op> cannot rename columns.")
	MergeWithoutWhen        = define("MERGE_WITHOUT_WHEN", "42601", "MERGE needs at least one WHEN clause.")
	NonLastMatched          = define("NON_LAST_MATCHED_CLAUSE_OMIT_CONDITION", "42613", "Only the last WHEN MATCHED clause may lack a condition.")
	NonLastNotMatched       = define("NON_LAST_NOT_MATCHED_BY_TARGET_CLAUSE_OMIT_CONDITION", "42613", "Only the last WHEN NOT MATCHED clause may lack a condition.")
	NonLastBySource         = define("NON_LAST_NOT_MATCHED_BY_SOURCE_CLAUSE_OMIT_CONDITION", "42613", "Only the last WHEN NOT MATCHED BY SOURCE clause may lack a condition.")
	ColumnOptionTwice       = define("CREATE_TABLE_COLUMN_DESCRIPTOR_DUPLICATE", "42710", "The column <columnName> has <optionName> twice.")
	TwoTimeTravels          = define("MULTIPLE_TIME_TRAVEL_SPEC", "42K0E", "A table can be read as of only one version or time.")
)

// Conditions raised while a script is parsed.
var (
	LabelsMismatch        = define("LABELS_MISMATCH", "42K0L", "The label <beginLabel> ends as <endLabel>.")
	EndLabelAlone         = define("END_LABEL_WITHOUT_BEGIN_LABEL", "42K0L", "The end label <endLabel> has no label at the beginning. Is a semicolon missing?")
	LabelExists           = define("LABEL_OR_FOR_VARIABLE_ALREADY_EXISTS", "42K0L", "An enclosing block or loop already uses the name <label>.")
	LabelForbidden        = define("LABEL_OR_FOR_VARIABLE_NAME_FORBIDDEN", "42K0L", "The name <label> is reserved, and cannot be a label or a FOR variable.")
	LabelNotFound         = define("INVALID_LABEL_USAGE.DOES_NOT_EXIST", "42K0L", "No block or loop labelled <labelName> encloses this <statementType>.")
	IterateInBlock        = define("INVALID_LABEL_USAGE.ITERATE_IN_COMPOUND", "42K0L", "ITERATE needs a loop, but <labelName> labels a block.")
	QualifiedLabel        = define("INVALID_LABEL_USAGE.QUALIFIED_LABEL_NAME", "42K0L", "The label <labelName> cannot have a qualifier.")
	InvalidSQLState       = define("INVALID_SQLSTATE", "428B3", "'<sqlState>' is not a usable SQLSTATE: it takes five letters or digits, and must not start with 00, 01 or XX.")
	VariableTooLate       = define("INVALID_VARIABLE_DECLARATION.ONLY_AT_BEGINNING", "42K0M", "The variable <varName> must be declared at the start of its block, before cursors, handlers and statements.")
	VariableNamedTwice    = define("DUPLICATE_VARIABLE_NAME_INSIDE_DECLARE", "42734", "DECLARE lists <variableName> twice.")
	ParameterNamedTwice   = define("DUPLICATE_ROUTINE_PARAMETER_NAMES", "42734", "The routine <routineName> has two parameters named <names>.")
	CursorMisplaced       = define("INVALID_CURSOR_DECLARATION", "42601", "The cursor <cursorName> must be declared after its block's variables and conditions, and before its handlers and statements.")
	ConditionTooLate      = define("INVALID_ERROR_CONDITION_DECLARATION.NOT_AT_START_OF_COMPOUND_STATEMENT", "42K0R", "The condition <conditionName> must be declared at the start of a block.")
	QualifiedCondition    = define("INVALID_ERROR_CONDITION_DECLARATION.QUALIFIED_CONDITION_NAME", "42K0R", "The condition <conditionName> cannot have a qualifier.")
	ConditionCharacters   = define("INVALID_ERROR_CONDITION_DECLARATION.SPECIAL_CHARACTER_FOUND", "42K0R", "The name of the condition <conditionName> may have only letters, digits and underscores.")
	DuplicateCondition    = define("DUPLICATE_CONDITION_IN_SCOPE", "42734", "The block declares the condition <condition> twice.")
	HandlerMisplaced      = define("INVALID_HANDLER_DECLARATION.WRONG_PLACE_OF_DECLARATION", "42K0Q", "A handler must be declared in a block, after its other declarations and before its statements.")
	HandlerCombination    = define("INVALID_HANDLER_DECLARATION.INVALID_CONDITION_COMBINATION", "42K0Q", "SQLEXCEPTION and NOT FOUND cannot share a handler with names or SQLSTATEs.")
	HandlerConditionTwice = define("INVALID_HANDLER_DECLARATION.DUPLICATE_CONDITION_IN_HANDLER_DECLARATION", "42K0Q", "The handler lists <condition> twice.")
	HandlerStateTwice     = define("INVALID_HANDLER_DECLARATION.DUPLICATE_SQLSTATE_IN_HANDLER_DECLARATION", "42K0Q", "The handler lists SQLSTATE <sqlState> twice.")
	TwoConditionHandlers  = define("DUPLICATE_EXCEPTION_HANDLER.CONDITION", "42734", "The block has two handlers for <condition>.")
	TwoStateHandlers      = define("DUPLICATE_EXCEPTION_HANDLER.SQLSTATE", "42734", "The block has two handlers for SQLSTATE <sqlState>.")
)
