package kernel

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"strconv"
)

// Connection is the content of the connection file that a launcher writes for its kernel.
type Connection struct {
	Transport       string `json:"transport"`
	IP              string `json:"ip"`
	ShellPort       int    `json:"shell_port"`
	ControlPort     int    `json:"control_port"`
	IOPubPort       int    `json:"iopub_port"`
	StdinPort       int    `json:"stdin_port"`
	HeartbeatPort   int    `json:"hb_port"`
	Key             string `json:"key"`
	SignatureScheme string `json:"signature_scheme"`
}

// ReadConnection reads a connection file.
func ReadConnection(path string) (Connection, error) {
	c := Connection{Transport: "tcp", IP: "127.0.0.1", SignatureScheme: "hmac-sha256"}
	content, err := os.ReadFile(path)
	if err != nil {
		return c, err
	}
	if err := json.Unmarshal(content, &c); err != nil {
		return c, fmt.Errorf("%s is not a connection file: %w", path, err)
	}
	if c.Transport != "tcp" && c.Transport != "ipc" {
		return c, fmt.Errorf("%s: the transport must be tcp or ipc, not %q", path, c.Transport)
	}
	if min(c.ShellPort, c.ControlPort, c.IOPubPort, c.StdinPort, c.HeartbeatPort) <= 0 {
		return c, fmt.Errorf("%s does not give all five ports", path)
	}
	return c, nil
}

// address returns what a port means to package net.
func (c Connection) address(port int) (network, address string) {
	switch {
	case c.Transport == "ipc":
		return "unix", c.IP + "-" + strconv.Itoa(port)
	case c.IP == "*":
		return "tcp", ":" + strconv.Itoa(port)
	}
	return "tcp", net.JoinHostPort(c.IP, strconv.Itoa(port))
}
