package sqlerr

// Conditions raised by notebooks, their parameters and the strict setting.
var (
	NotebookNotFound   = define("NOTEBOOK_NOT_FOUND", "42K03", "There is no notebook <path>.")
	NotebookUnreadable = define("NOTEBOOK_UNREADABLE", "KD001", "The notebook cannot be read: <reason>.")
	NotebookCycle      = define("RECURSIVE_NOTEBOOK", "42K0H", "A notebook runs itself: <cycle>.")
	InvalidMagic       = define("INVALID_MAGIC", "42601", "Invalid <magic> cell: <reason>.")
	WidgetNotFound     = define("WIDGET_NOT_FOUND", "42704", "There is no widget <name>.")
	WidgetDefault      = define("WIDGET_DEFAULT_NOT_IN_CHOICES", "22023", "The default '<value>' of the widget <name> is not among its choices.")
	NotPortable        = define("NOT_PORTABLE", "42000", "Databricks refuses <form>.")
	LocalInTemporary   = define("LOCAL_VARIABLE_IN_TEMP_OBJECT_DEFINITION", "42K0M", "Databricks refuses the temporary <kind> <name>, which uses the local variable <varName>.")
)
