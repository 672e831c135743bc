package kernel

import "github.com/google/uuid"

// showProgress keeps a line of progress up to date in place, and removes it when given none.
//
// Only clear_output removes an output, and it takes all those of the cell. So after other outputs the line
// can only be emptied, and it is then not sent at all to a client such as nbconvert, which nobody watches.
func (o *output) showProgress(line string) {
	o.flushNotes()
	update := displayData{Data: mimeBundle{Text: line}, Metadata: map[string]imageSize{}}
	update.Transient.ID = o.progress.id
	switch p := &o.progress; {
	case p.id == "" && (line == "" || o.hasOutputs && !p.attended):
	case p.id == "":
		p.id, p.alone = uuid.NewString(), !o.hasOutputs
		update.Transient.ID = p.id
		o.publish("display_data", update)
	case line != "":
		o.publish("update_display_data", update)
	case p.alone:
		p.id = ""
		o.publish("clear_output", clearOutput{})
	default:
		o.publish("update_display_data", emptyDisplay{displayData: update})
	}
}

// progressDisplay is the output that shows a cell's progress.
type progressDisplay struct {
	attended bool   // the client allows input, so there is a person
	id       string // empty unless the cell has that output
	alone    bool   // nothing came before it
}

type clearOutput struct {
	Wait bool `json:"wait"`
}

// emptyDisplay has no type of data, so front ends draw nothing for it.
type emptyDisplay struct {
	displayData
	Data struct{} `json:"data"`
}
