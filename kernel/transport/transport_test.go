package transport

import (
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
)

var greeting = "\xff\x00\x00\x00\x00\x00\x00\x00\x00\x7f\x03\x00NULL" + strings.Repeat("\x00", 48)

func short(flags byte, body string) string { return string([]byte{flags, byte(len(body))}) + body }

func hello(socketType string) string {
	return greeting + short(flagCommand, "\x05READY\x0bSocket-Type\x00\x00\x00"+string(rune(len(socketType)))+socketType)
}

// echoRouter returns a socket that sends every message back.
func echoRouter(t *testing.T) *Socket {
	t.Helper()
	socket, err := Listen(zmq4.NewRouter, "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = socket.Close() })
	go func() {
		for {
			message, err := socket.Recv()
			if err != nil || socket.Send(message) != nil {
				return
			}
		}
	}()
	return socket
}

func connect(t *testing.T, socket *Socket, send string) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", socket.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	_, err = io.WriteString(conn, send)
	if err := errors.Join(err, conn.SetDeadline(time.Now().Add(time.Minute))); err != nil {
		t.Fatal(err)
	}
	return conn
}

// expect reads up to and including want.
func expect(t *testing.T, conn net.Conn, want string) {
	t.Helper()
	var got bytes.Buffer
	for !strings.HasSuffix(got.String(), want) {
		if _, err := io.CopyN(&got, conn, 1); err != nil {
			t.Fatalf("got %q and then %v, want %q", got.String(), err, want)
		}
	}
}

func TestMalformedPeersAreDropped(t *testing.T) {
	socket := echoRouter(t)
	connect(t, socket, "")
	connect(t, socket, "GET / HTTP/1.1\r\n")
	for name, send := range map[string]string{
		"no greeting":       strings.Repeat("x", greetingSize),
		"cut-off property":  greeting + short(flagCommand, "\x05READY\x0bSocket"),
		"huge handshake":    greeting + "\x06\x40\x00\x00\x00\x00\x00\x00\x00",
		"wrong socket type": hello("PUB"),
		"huge frame":        hello("DEALER") + "\x02\x00\x00\x01\x00\x00\x00\x00\x00",
		"endless message":   hello("DEALER") + strings.Repeat(short(flagMore, ""), maxFrames),
	} {
		if _, err := io.ReadAll(connect(t, socket, send)); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("%s: the connection stayed open", name)
		}
	}
	message := short(flagMore, "") + short(0, "still here")
	expect(t, connect(t, socket, hello("DEALER")+message), message)
}

func TestPingIsAnswered(t *testing.T) {
	conn := connect(t, echoRouter(t), hello("DEALER")+short(flagCommand, pingPrefix+"\x00\x00ctx")+short(0, "next"))
	expect(t, conn, short(flagCommand, pongPrefix+"ctx")+short(0, "next"))
}

func TestStalledSubscriberIsCutOff(t *testing.T) {
	socket, err := Listen(zmq4.NewPub, "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = socket.Close() })
	stalled := connect(t, socket, hello("SUB")+short(0, "\x01a"))
	healthy := connect(t, socket, hello("SUB")+short(0, "\x01ab"))
	for len(socket.Socket.(zmq4.Topics).Topics()) < 2 {
		time.Sleep(time.Millisecond)
	}
	body := make([]byte, 1<<20)
	for range 2*maxBacklog/len(body) + 16 {
		if err := socket.SendMulti(zmq4.NewMsgFrom([]byte("ab"), body)); err != nil {
			t.Fatal(err)
		}
		expect(t, healthy, short(flagMore, "ab"))
		if _, err := io.CopyN(io.Discard, healthy, int64(longHeaderSize+len(body))); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := io.Copy(io.Discard, stalled); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("the stalled subscriber is still connected")
	}
}
