package kernel

import (
	"io"
	"log"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-zeromq/zmq4"

	"lakescript/kernel/transport"
)

func silenceLog(t *testing.T) {
	log.SetOutput(io.Discard)
	t.Cleanup(func() { log.SetOutput(os.Stderr) })
}

func TestPanicBecomesAReply(t *testing.T) {
	silenceLog(t)
	reply, err := marshal(attempt(func() (any, error) { panic("no answer") }))
	if got := string(reply); err != nil || !strings.Contains(got, `"ename":"XX000"`) || !strings.Contains(got, "no answer") {
		t.Errorf("got %s, %v", got, err)
	}
}

// replay is a socket that receives some messages and is then closed.
type replay struct {
	zmq4.Socket
	messages [][][]byte
}

func (r *replay) Recv() (zmq4.Msg, error) {
	if len(r.messages) == 0 {
		return zmq4.Msg{}, io.EOF
	}
	frames := r.messages[0]
	r.messages = r.messages[1:]
	return zmq4.NewMsgFrom(frames...), nil
}

func TestChannelOutlivesAPanic(t *testing.T) {
	silenceLog(t)
	unsigned, err := newCodec("", "")
	if err != nil {
		t.Fatal(err)
	}
	message := [][]byte{delimiter, nil, emptyObject, emptyObject, emptyObject, emptyObject}
	k, handled := &kernel{codec: unsigned}, 0
	k.receive(&transport.Socket{Socket: &replay{messages: [][][]byte{message, message}}}, func(*request) {
		handled++
		panic("no handler")
	})
	if handled != 2 {
		t.Errorf("%d of 2 messages were handled", handled)
	}
}

func TestNotesOutliveAPanic(t *testing.T) {
	silenceLog(t)
	synctest.Test(t, func(t *testing.T) {
		var sent []string
		out := &output{publish: func(_ string, content any) {
			if sent = append(sent, content.(streamContent).Text); len(sent) == 1 {
				panic("no socket")
			}
		}}
		for _, note := range []string{"lost", "\x1b[2Jkept"} {
			out.addNote(note)
			time.Sleep(2 * noteDelay)
		}
		out.flushNotes()
		if got := strings.Join(sent, ""); got != "lost\n\\x1b[2Jkept\n" {
			t.Errorf("got %q", got)
		}
	})
}
