package sqlerr

// Conditions raised by variables and control flow.
var (
	UnresolvedVariable     = define("UNRESOLVED_VARIABLE", "42883", "There is no variable <variableName>.")
	VariableNotFound       = define("VARIABLE_NOT_FOUND", "42883", "The session has no variable <variableName> to drop.")
	VariableExists         = define("VARIABLE_ALREADY_EXISTS", "42723", "The variable <variableName> is declared twice in one scope.")
	QualifiedLocalVariable = define("INVALID_VARIABLE_DECLARATION.QUALIFIED_LOCAL_VARIABLE", "42K0M", "The local variable <varName> must have a name of one part.")
	ReplaceLocalVariable   = define("INVALID_VARIABLE_DECLARATION.REPLACE_LOCAL_VARIABLE", "42K0M", "The local variable <varName> cannot be declared with OR REPLACE.")
	DropVariableInScript   = define("UNSUPPORTED_FEATURE.SQL_SCRIPTING_DROP_TEMPORARY_VARIABLE", "0A000", "DROP TEMPORARY VARIABLE cannot stand in a block or a loop. Run it with EXECUTE IMMEDIATE.")
	VariableAssignedTwice  = define("DUPLICATE_ASSIGNMENTS", "42701", "One statement assigns <nameList> twice.")
	AssignmentArity        = define("ASSIGNMENT_ARITY_MISMATCH", "42802", "There are <numTarget> names, but <numExpr> values for them.")
	RowSubqueryTooManyRows = define("ROW_SUBQUERY_TOO_MANY_ROWS", "21000", "A query whose row is assigned to variables gave more than one row.")
	NotBooleanTest         = define("INVALID_BOOLEAN_STATEMENT", "22546", "The test <invalidStatement> is not a BOOLEAN.")
)

// Conditions raised by handlers, SIGNAL and cursors.
var (
	HandlerConditionNotFound  = define("INVALID_HANDLER_DECLARATION.CONDITION_NOT_FOUND", "42K0Q", "A handler names <condition>, which is neither a declared nor a built-in condition.")
	ConditionNotFound         = define("CONDITION_NOT_FOUND", "42704", "<condition> is neither a declared nor a built-in condition.")
	ResignalOutsideHandler    = define("RESIGNAL_OUTSIDE_HANDLER", "0K000", "RESIGNAL works only while a handler runs.")
	DiagnosticsOutsideHandler = define("DIAGNOSTICS_OUTSIDE_HANDLER", "0Z002", "GET DIAGNOSTICS CONDITION works only while a handler runs.")
	CursorNoMoreRows          = define("CURSOR_NO_MORE_ROWS", "02000", "The cursor <cursorName> has no more rows.")
	CursorNotOpen             = define("CURSOR_NOT_OPEN", "24501", "The cursor <cursorName> is not open.")
	CursorAlreadyOpen         = define("CURSOR_ALREADY_OPEN", "24502", "The cursor <cursorName> is already open.")
	CursorNotFound            = define("CURSOR_NOT_FOUND", "34000", "There is no cursor <cursorName>.")
	CursorExists              = define("CURSOR_ALREADY_EXISTS", "42723", "The cursor <cursorName> is declared twice in one scope.")
)

// Conditions raised by EXECUTE IMMEDIATE and CALL.
var (
	DynamicSQLType        = define("INVALID_EXPR_TYPE_FOR_QUERY_EXECUTE_IMMEDIATE", "42K09", "EXECUTE IMMEDIATE takes a STRING, not <exprType>.")
	DynamicSQLNull        = define("NULL_QUERY_STRING_EXECUTE_IMMEDIATE", "22004", "EXECUTE IMMEDIATE cannot run <varName>, which is NULL.")
	DynamicSQLEmpty       = define("PARSE_EMPTY_STATEMENT", "42617", "There is no statement to run.")
	DynamicSQLScript      = define("SQL_SCRIPT_IN_EXECUTE_IMMEDIATE", "07501", "EXECUTE IMMEDIATE runs one statement, not a script: <sqlString>")
	DynamicSQLNotQuery    = define("INVALID_STATEMENT_FOR_EXECUTE_INTO", "07501", "INTO needs a query, which this is not: <sqlString>")
	MarkerNamedTwice      = define("EXEC_IMMEDIATE_DUPLICATE_ARGUMENT_ALIASES", "42701", "USING gives the name <aliases> to two values.")
	ArgumentsMustBeNamed  = define("ALL_PARAMETERS_MUST_BE_NAMED", "07001", "The statement has named markers, so <exprs> needs a name: add AS.")
	MixedParameterMarkers = define("INVALID_QUERY_MIXED_QUERY_PARAMETERS", "42613", "A statement may have ? markers or :name markers, but not both.")
	OutputNotVariable     = define("OUTPUT_ARGUMENT_NOT_VARIABLE", "42886", "The argument for the <mode> parameter <parameterName> must be a variable.")
	CallDepthExceeded     = define("CALL_DEPTH_EXCEEDED", "54038", "Calls may nest only <maxDepth> deep.")
)

// Conditions raised by transactions.
var (
	CommandInTransaction = define("TRANSACTION_NOT_SUPPORTED.COMMAND", "0A000", "A transaction allows only queries, writes and scripting, so <command> cannot run in one.")
	NestedTransaction    = define("TRANSACTION_NOT_SUPPORTED.NESTED_TRANSACTION", "0A000", "A transaction is already open, and transactions do not nest.")
	HandlerInTransaction = define("TRANSACTION_NOT_SUPPORTED.HANDLER", "0A000", "An atomic block cannot declare a handler. Declare it in a block around the atomic one.")
	NoActiveTransaction  = define("NO_ACTIVE_TRANSACTION", "25000", "There is no open transaction to commit.")
	TransactionAborted   = define("TRANSACTION_ROLLBACK_REQUIRED_AFTER_ABORT", "40000", "The transaction has failed, so nothing can read, write or commit until ROLLBACK.")
	TransactionLeftOpen  = define("TRANSACTION_LEFT_OPEN", "25001", "The session ended with a transaction open, so it was rolled back.")
)
