package sqlerr

// Conditions of the link to a Spark Connect server. Those that the server raises keep their own names.
var (
	RemoteURL         = define("INVALID_CONNECT_URL", "22023", "The URL of the remote server is invalid: <reason>.")
	RemoteUnreachable = define("CONNECTION_FAILED", "08001", "Cannot connect to <server>: <reason>.")
	RemoteNotSet      = define("CONNECTION_NOT_SET", "08003", "This session has no remote server.")
	RemoteSessionLost = define("CONNECTION_SESSION_LOST", "08003", "<server> no longer has this session, so its temporary views and functions are gone.")
	RemoteRejected    = define("CONNECTION_REJECTED", "08004", "<server> refused the request: <reason>.")
	RemoteLost        = define("CONNECTION_LOST", "08006", "The connection to <server> was lost: <reason>.")
	RemoteFailed      = define("SERVER_ERROR", "58000", "The server failed: <message>")
)
