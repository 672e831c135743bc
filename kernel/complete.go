package kernel

import (
	"context"
	"unicode/utf8"

	"lakescript/arrowtable/render"
)

type completeReply struct {
	outcome
	Matches     []string `json:"matches"`
	CursorStart int      `json:"cursor_start"`
	CursorEnd   int      `json:"cursor_end"`
	Metadata    struct {
		Types []typedMatch `json:"_jupyter_types_experimental"`
	} `json:"metadata"`
}

// typedMatch is what gives a match its label in JupyterLab and its icon in VS Code.
type typedMatch struct {
	Start     int    `json:"start"`
	End       int    `json:"end"`
	Text      string `json:"text"`
	Type      string `json:"type"`
	Signature string `json:"signature"`
}

type inspectReply struct {
	outcome
	Found    bool              `json:"found"`
	Data     map[string]string `json:"data"`
	Metadata struct{}          `json:"metadata"`
}

// offset returns the cursor in bytes. The protocol counts code points.
func (c codeRequest) offset() int {
	seen := 0
	for offset := range c.Code {
		if seen >= c.Cursor {
			return offset
		}
		seen++
	}
	return len(c.Code)
}

func (k *kernel) complete(ctx context.Context, content codeRequest) completeReply {
	found, failure := k.session.Complete(ctx, content.Code, content.offset())
	if failure != nil {
		return completeReply{outcome: failed(describe(failure))}
	}
	start, end := utf8.RuneCountInString(content.Code[:found.Start]), utf8.RuneCountInString(content.Code[:found.End])
	reply := completeReply{outcome: succeeded, Matches: make([]string, len(found.Items)), CursorStart: start, CursorEnd: end}
	reply.Metadata.Types = make([]typedMatch, len(found.Items))
	for i, item := range found.Items {
		reply.Matches[i], reply.Metadata.Types[i] = item.Text, typedMatch{start, end, item.Text, string(item.Kind), item.Detail}
	}
	return reply
}

func (k *kernel) inspect(ctx context.Context, content codeRequest) inspectReply {
	description, failure := k.session.Inspect(ctx, content.Code, content.offset())
	reply := inspectReply{outcome: succeeded, Found: description != "", Data: map[string]string{}}
	if failure != nil {
		reply.outcome = failed(describe(failure))
	} else if reply.Found {
		reply.Data["text/plain"] = render.Printable(description)
	}
	return reply
}
