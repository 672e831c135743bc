package kernel

import (
	"sync"
	"time"

	"lakescript/arrowtable/render"
	"lakescript/session"
)

// noteDelay is how long notes gather into one message. The Jupyter server drops the output of a
// kernel that sends more than 1,000 messages a second.
const noteDelay = 100 * time.Millisecond

// output publishes the events of one cell, in order.
type output struct {
	kernel     *kernel
	parent     *request
	silent     bool
	lastText   string // of the last table, for the history
	hasOutputs bool
	progress   progressDisplay

	mu    sync.Mutex
	notes []byte
}

func (o *output) publish(kind string, content any) {
	if !o.silent {
		o.kernel.publish(o.parent, kind, content)
	}
}

func (o *output) show(event session.Event) error {
	o.hasOutputs = true
	if event.Note != "" {
		o.addNote(event.Note)
		return nil
	}
	table, err := event.Result.Table()
	if err != nil {
		return err
	}
	if o.lastText, err = table.Text(); err != nil {
		return err
	}
	if event.Chart != nil {
		return o.showChart(event.Chart)
	}
	o.flushNotes()
	o.publish("execute_result", executeResult{ExecutionCount: o.kernel.count, Data: mimeBundle{Text: o.lastText, HTML: table.HTML()}})
	return nil
}

func (o *output) addNote(note string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.notes) == 0 {
		time.AfterFunc(noteDelay, o.flushNotes)
	}
	o.notes = append(o.notes, render.Printable(note)+"\n"...)
}

func (o *output) flushNotes() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.notes) > 0 {
		o.publish("stream", streamContent{"stdout", string(o.notes)})
		o.notes = nil
	}
}
