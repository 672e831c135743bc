package kernel

import (
	"bytes"
	"testing"
)

// FuzzDecode checks that only a message with the right signature is accepted, and only once.
func FuzzDecode(f *testing.F) {
	f.Add([]byte("client\x00<IDS|MSG>\x00\x00{\"msg_type\":\"execute_request\"}\x00{}\x00{}\x00{\"code\":\"SELECT 1\"}"))
	f.Add([]byte("<IDS|MSG>\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := newCodec("key", "hmac-sha256")
		if err != nil {
			t.Fatal(err)
		}
		frames := bytes.Split(data, []byte{0})
		if _, err := c.decode(frames); err == nil {
			t.Fatal("accepted an unsigned message")
		}
		if len(frames) < signedFrames {
			return
		}
		signed := frames[len(frames)-signedFrames:]
		frames = append([][]byte{delimiter, c.sign(signed)}, signed...)
		r, err := c.decode(frames)
		if err != nil {
			return
		}
		if _, err := c.encode(r.route, r, "status", statusContent{"idle"}); err != nil {
			t.Error(err)
		}
		if _, err := c.decode(frames); err == nil {
			t.Error("accepted a message twice")
		}
	})
}
