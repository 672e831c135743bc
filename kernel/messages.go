package kernel

// The contents of messages, as https://jupyter-client.readthedocs.io/en/stable/messaging.html
// defines them. Clients reject null where they expect a list or an object, so empty ones are never nil.

// outcome starts every reply.
type outcome struct {
	Status string `json:"status"`
	*errorContent
}

var (
	succeeded = outcome{Status: "ok"}
	aborted   = outcome{Status: "aborted"}
)

func failed(cause *errorContent) outcome { return outcome{"error", cause} }

type errorContent struct {
	Name      string   `json:"ename"`
	Value     string   `json:"evalue"`
	Traceback []string `json:"traceback"`
}

type statusContent struct {
	State string `json:"execution_state"`
}

type kernelInfoReply struct {
	outcome
	ProtocolVersion       string       `json:"protocol_version"`
	Implementation        string       `json:"implementation"`
	ImplementationVersion string       `json:"implementation_version"`
	Language              languageInfo `json:"language_info"`
	Banner                string       `json:"banner"`
	Debugger              bool         `json:"debugger"`
	SupportedFeatures     []string     `json:"supported_features"`
	HelpLinks             [0]struct{}  `json:"help_links"`
}

type languageInfo struct {
	Name           string `json:"name"`
	Version        string `json:"version"`
	MIMEType       string `json:"mimetype"`
	FileExtension  string `json:"file_extension"`
	PygmentsLexer  string `json:"pygments_lexer"`
	CodeMirrorMode string `json:"codemirror_mode"`
}

type executeRequest struct {
	Code            string            `json:"code"`
	Silent          bool              `json:"silent"`
	StoreHistory    bool              `json:"store_history"`
	UserExpressions map[string]string `json:"user_expressions"`
	StopOnError     bool              `json:"stop_on_error"`
	AllowStdin      bool              `json:"allow_stdin"`
}

type executeReply struct {
	outcome
	ExecutionCount  int                         `json:"execution_count"`
	UserExpressions map[string]expressionResult `json:"user_expressions,omitzero"`
	Payload         []struct{}                  `json:"payload,omitzero"`
}

type expressionResult struct {
	outcome
	Data     mimeBundle `json:"data,omitzero"`
	Metadata struct{}   `json:"metadata"`
}

type executeInput struct {
	Code           string `json:"code"`
	ExecutionCount int    `json:"execution_count"`
}

type executeResult struct {
	ExecutionCount int        `json:"execution_count"`
	Data           mimeBundle `json:"data"`
	Metadata       struct{}   `json:"metadata"`
}

type mimeBundle struct {
	Text string `json:"text/plain"`
	HTML string `json:"text/html,omitempty"`

	VegaLite map[string]any `json:"application/vnd.vegalite.v5+json,omitempty"`
	PNG      []byte         `json:"image/png,omitempty"`
	SVG      string         `json:"image/svg+xml,omitempty"`
}

type streamContent struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// codeRequest is the content of is_complete_request, complete_request and inspect_request.
type codeRequest struct {
	Code   string `json:"code"`
	Cursor int    `json:"cursor_pos"`
}

type isCompleteReply struct {
	Status string  `json:"status"`
	Indent *string `json:"indent,omitempty"`
}

type historyRequest struct {
	Output     bool   `json:"output"`
	AccessType string `json:"hist_access_type"`
	Session    int    `json:"session"`
	Start      int    `json:"start"`
	Stop       int    `json:"stop"`
	Count      *int   `json:"n"`
	Pattern    string `json:"pattern"`
	Unique     bool   `json:"unique"`
}

type historyReply struct {
	outcome
	History [][3]any `json:"history"` // session, execution count, and the code alone or paired with its output
}

type commInfoReply struct {
	outcome
	Comms struct{} `json:"comms"`
}

type commContent struct {
	ID   string   `json:"comm_id"`
	Data struct{} `json:"data"`
}

type shutdownRequest struct {
	Restart bool `json:"restart"`
}

type shutdownReply struct {
	outcome
	shutdownRequest
}
