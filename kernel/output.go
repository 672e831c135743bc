package kernel

import (
	"sync"
	"time"

	"lakescript/arrowtable/render"
	"lakescript/arrowtable/vector"
	"lakescript/session"
)

// noteDelay is how long notes gather into one message. The Jupyter server drops the output of a
// kernel that sends more than 1,000 messages a second.
const noteDelay = 100 * time.Millisecond

// copiesToSend is how many times a message is in memory on its way through JSON, zmq4 and the transport.
const copiesToSend = 5

// output publishes the events of one cell, in order.
type output struct {
	publish    func(kind string, content any)
	count      int    // the cell's execution count
	lastText   string // of the last table, for the history
	hasOutputs bool
	progress   progressDisplay

	mu    sync.Mutex
	notes []byte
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
		return o.showChart(event.Chart, table.Check)
	}
	data := mimeBundle{Text: o.lastText, HTML: table.HTML()}
	vector.Charge(copiesToSend * (len(data.Text) + len(data.HTML)))
	o.flushNotes()
	o.publish("execute_result", executeResult{ExecutionCount: o.count, Data: data})
	return nil
}

func (o *output) addNote(note string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.notes) == 0 {
		time.AfterFunc(noteDelay, func() { survive(o.flushNotes) })
	}
	o.notes = append(o.notes, render.Printable(note)+"\n"...)
}

func (o *output) flushNotes() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if notes := o.notes; len(notes) > 0 {
		o.notes = nil
		o.publish("stream", streamContent{"stdout", string(notes)})
	}
}
