package sqlerr

// Conditions raised while a name is looked up in the catalog, or taken.
var (
	CatalogNotFound      = define("NO_SUCH_CATALOG_EXCEPTION", "42704", "The catalog <catalogName> does not exist.")
	CatalogAlreadyExists = define("CATALOG_ALREADY_EXISTS", "42710", "The catalog <catalogName> already exists.")
	CatalogNotEmpty      = define("CATALOG_NOT_EMPTY", "2BP01", "The catalog <catalogName> is not empty. Use CASCADE to drop all that it holds.")
	SchemaNotFound       = define("SCHEMA_NOT_FOUND", "42704", "The schema <schemaName> does not exist.")
	SchemaAlreadyExists  = define("SCHEMA_ALREADY_EXISTS", "42P06", "The schema <schemaName> already exists.")
	SchemaNotEmpty       = define("SCHEMA_NOT_EMPTY", "2BP01", "The schema <schemaName> is not empty. Use CASCADE to drop all that it holds.")
	TableNotFound        = define("TABLE_OR_VIEW_NOT_FOUND", "42P01", "The table or view <relationName> does not exist.")
	TableAlreadyExists   = define("TABLE_OR_VIEW_ALREADY_EXISTS", "42P07", "The table or view <relationName> already exists.")
	TempTableExists      = define("TEMP_TABLE_OR_VIEW_ALREADY_EXISTS", "42P07", "The temporary table or view <relationName> already exists.")
	TempNameQualified    = define("TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS", "428EK", "The name of a temporary object has one part, but got <actualName>.")
	RoutineNotFound      = define("ROUTINE_NOT_FOUND", "42883", "The routine <routineName> does not exist.")
	RoutineAlreadyExists = define("ROUTINE_ALREADY_EXISTS", "42723", "The <newRoutineType> <routineName> cannot be created: a <existingRoutineType> has that name.")
	VolumeNotFound       = define("VOLUME_NOT_FOUND", "42704", "The volume <volumeName> does not exist.")
	VolumeAlreadyExists  = define("VOLUME_ALREADY_EXISTS", "42710", "The volume <volumeName> already exists.")
	TooManyNameParts     = define("REQUIRES_SINGLE_PART_NAMESPACE", "42K05", "The name <namespace> has too many parts.")
	InvalidObjectName    = define("INVALID_SCHEMA_OR_RELATION_NAME", "42602", "<name> is no valid name for an object: it must not be empty or hold a dot, a space or a slash.")
	ReadOnlyNamespace    = define("INSUFFICIENT_PERMISSIONS", "42501", "<name> is built in and cannot be changed.")
	ExpectTable          = define("EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE", "42809", "<operation> needs a table, but <viewName> is a view.")
	ExpectView           = define("EXPECT_VIEW_NOT_TABLE.NO_ALTERNATIVE", "42809", "<operation> needs a view, but <tableName> is a table.")
)
