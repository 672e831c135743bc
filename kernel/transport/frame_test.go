package transport

import (
	"bytes"
	"testing"
)

// FuzzFrames checks that the two readers of frames agree on where a message ends.
func FuzzFrames(f *testing.F) {
	f.Add([]byte(short(flagMore, "head") + short(0, "body")))
	f.Add([]byte("\x02\x00\x00\x00\x00\x00\x00\x00\x01x" + short(flagCommand, pingPrefix+"\x00\x01hi")))
	f.Fuzz(func(t *testing.T, data []byte) {
		const limit = 200
		pongFor(data)
		var message bytes.Buffer
		for from := bytes.NewReader(data); ; {
			read, err := copyFrame(&message, from, limit)
			if err != nil {
				return
			}
			if whole := wholeMessage(message.Bytes()); whole != (read.flags&flagMore == 0) {
				t.Fatalf("after the flags %#x of %q, the message is whole: %t", read.flags, message.Bytes(), whole)
			}
		}
	})
}
