//go:build unix

package tests

import (
	"io"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/go-zeromq/zmq4"
)

// endless shows a result once it runs, and then loops inside a transaction that has written to t.
const endless = "SELECT 'running'; BEGIN ATOMIC DELETE FROM t; WHILE true DO SET n = 1 - n; END WHILE; END"

// startEndless returns once the endless cell is running.
func (c *client) startEndless() (id string) {
	c.t.Helper()
	c.execute("CREATE OR REPLACE TABLE t (a INT); INSERT INTO t VALUES (1), (2); DECLARE n INT DEFAULT 0")
	id = c.send(c.shell, "execute_request", code(endless))
	for m := c.await(c.iopub, id); m.kind != "execute_result"; {
		m = c.await(c.iopub, id)
	}
	return id
}

func TestKernelLifeCycle(t *testing.T) {
	for _, transport := range []string{"tcp", "ipc"} {
		t.Run(transport, func(t *testing.T) {
			c := launch(t, transport)
			for _, ch := range []channel{c.shell, c.control} {
				c.expect(c.ask(ch, "kernel_info_request", "{}"), "status", "ok", "implementation", "lakescript", "language_info.name", "sql")
			}
			c.dial(zmq4.NewDealer, "stdin")
			heartbeat := c.dial(zmq4.NewReq, "hb")
			check(t, heartbeat.Send(zmq4.NewMsgString("ping")))
			if echo, err := heartbeat.Recv(); err != nil || string(echo.Bytes()) != "ping" {
				t.Errorf("the heartbeat gave %v, %v", echo, err)
			}
			c.expectValue("6 * 7", "42")

			id := c.send(c.control, "shutdown_request", `{"restart": true}`)
			c.expect(c.await(c.control, id).content, "status", "ok", "restart", "true")
			c.expectKinds(c.published(id), "")
			c.expectExit()
			if path, ok := strings.CutPrefix(c.endpoints["shell"], "ipc://"); ok {
				if _, err := os.Stat(path); err == nil {
					t.Errorf("%s was left behind", path)
				}
			}
		})
	}
}

func TestKernelExecute(t *testing.T) {
	c := launch(t, "tcp")
	reply, outputs := c.execute("CREATE TABLE t (s STRING); INSERT INTO t VALUES ('<b>'); SELECT s FROM t; SELECT 2")
	c.expect(reply, "status", "ok", "execution_count", "1", "payload", "[]", "user_expressions", "{}")
	c.expectKinds(outputs, "execute_input stream execute_result execute_result")
	if html := pick(outputs[2].content, "data", "text/html"); !strings.Contains(html, "&lt;b&gt;") {
		t.Errorf("the value is not escaped in %s", html)
	}

	reply, outputs = c.execute("INSERT INTO t VALUES ('quiet'); SELECT 1", `"silent": true`)
	c.expect(reply, "status", "ok", "execution_count", "1")
	c.expectKinds(outputs, "")
	reply, _ = c.execute("SELECT 3", `"store_history": false`, `"user_expressions": {"n": "(SELECT count(*) FROM t)", "bad": "1 / 0"}`)
	c.expect(reply, "execution_count", "1", "user_expressions.n.data.text/plain", "2", "user_expressions.bad.ename", "22012")

	reply, outputs = c.execute("BEGIN\n  SIGNAL SQLSTATE '45042' SET MESSAGE_TEXT = 'over' || 'drawn';\nEND")
	c.expectKinds(outputs, "execute_input error")
	c.expect(reply, "status", "error", "execution_count", "2", "ename", "45042", "evalue", "overdrawn")
	c.expect(outputs[1].content, "ename", "45042", "evalue", "overdrawn")
	if traceback := pick(reply, "traceback"); !strings.Contains(traceback, "overdrawn") || !strings.Contains(traceback, "Cell [2], line 2") {
		t.Errorf("the traceback is %s", traceback)
	}

	_, outputs = c.execute("SELECT id FROM range(2500)")
	if text := pick(outputs[1].content, "data", "text/plain"); !strings.HasSuffix(text, "first 100 of 2,500 rows") {
		t.Errorf("the result is %s", text)
	}
}

func TestKernelOtherRequests(t *testing.T) {
	c := launch(t, "tcp")
	for _, sql := range []string{"SELECT 1", "SELECT 22", "SELECT 1"} {
		c.execute(sql)
	}
	for _, request := range [][4]string{
		{"history", `{"hist_access_type": "tail", "n": 1}`, "history", `[[1,3,"SELECT 1"]]`},
		{"history", `{"hist_access_type": "range", "start": 2, "stop": 3}`, "history", `[[1,2,"SELECT 22"]]`},
		{"history", `{"hist_access_type": "search", "pattern": "S* ?"}`, "history", `[[1,1,"SELECT 1"],[1,3,"SELECT 1"]]`},
		{"history", `{"hist_access_type": "search", "pattern": "S* ?", "unique": true}`, "history", `[[1,3,"SELECT 1"]]`},
		{"is_complete", code("SELECT 1"), "status", "complete"},
		{"is_complete", code("BEGIN SELECT 1;"), "status", "incomplete"},
		{"is_complete", code("SELECT ) 1"), "status", "invalid"},
		{"complete", `{"code": "", "cursor_pos": 0}`, "cursor_end", "0"},
		{"inspect", `{"code": "", "cursor_pos": 0}`, "found", "false"},
		{"comm_info", "{}", "comms", "{}"},
		{"execute", `{"code": 5}`, "ename", "08P01"},
		{"unheard_of", "{}", "status", "error"},
	} {
		c.expect(c.ask(c.shell, request[0]+"_request", request[1]), request[2], request[3])
	}
	c.expectKinds(c.published(c.send(c.shell, "comm_open", `{"comm_id": "c", "target_name": "widgets"}`)), "comm_close")
}

func TestKernelAbortsQueuedCells(t *testing.T) {
	c := launch(t, "tcp")
	running := c.startEndless()
	queued := c.send(c.shell, "execute_request", code("DROP TABLE t"))
	info := c.send(c.shell, "comm_info_request", "{}")
	c.ask(c.control, "interrupt_request", "{}")
	c.expect(c.await(c.shell, running).content, "status", "error")
	c.expect(c.await(c.shell, queued).content, "status", "aborted")
	c.expect(c.await(c.shell, info).content, "status", "ok")
	c.expectKinds(c.published(queued), "")
	c.expectValue("(SELECT count(*) FROM t)", "2")

	c.send(c.shell, "execute_request", code("SELECT 1 / 0", `"stop_on_error": false`))
	c.expect(c.ask(c.shell, "execute_request", code("SELECT 1")), "status", "ok")
}

func TestKernelInterrupt(t *testing.T) {
	c := launch(t, "tcp")
	byMessage := func() { c.expect(c.ask(c.control, "interrupt_request", "{}"), "status", "ok") }
	bySignal := func() { check(t, c.process.Process.Signal(os.Interrupt)) }
	for _, interrupt := range []func(){byMessage, bySignal} {
		id := c.startEndless()
		interrupt()
		c.expect(c.await(c.shell, id).content, "status", "error", "ename", "HY008")
		c.expectValue("(SELECT count(*) FROM t)", "2")
	}
	byMessage() // while idle, it must not reach the next cell
	c.expectValue("n < 2", "true")
}

func TestKernelStopsInTheMiddleOfACell(t *testing.T) {
	for name, stop := range map[string]func(c *client, launcher *exec.Cmd){
		"shutdown": func(c *client, _ *exec.Cmd) { c.ask(c.control, "shutdown_request", "{}") },
		"SIGTERM":  func(c *client, _ *exec.Cmd) { check(c.t, c.process.Process.Signal(syscall.SIGTERM)) },
		"launcher dies": func(c *client, launcher *exec.Cmd) {
			check(c.t, launcher.Process.Kill())
			_ = launcher.Wait() // reports the kill
		},
	} {
		t.Run(name, func(t *testing.T) {
			launcher := exec.CommandContext(t.Context(), "sleep", "600")
			check(t, launcher.Start())
			c := launch(t, "tcp", "JPY_PARENT_PID="+strconv.Itoa(launcher.Process.Pid))
			c.startEndless()
			stop(c, launcher)
			c.expectExit()
		})
	}
}

func TestKernelIgnoresUnauthenticMessages(t *testing.T) {
	c := launch(t, "tcp")
	c.execute("DECLARE runs INT DEFAULT 0")
	increment := code("SET VAR runs = runs + 1")
	genuine, id := compose(signingKey, "execute_request", increment)
	check(t, c.shell.socket.SendMulti(genuine))
	c.await(c.shell, id)
	for _, kind := range []string{"execute_request", "shutdown_request"} {
		wronglySigned, _ := compose("another key", kind, increment)
		unsigned, _ := compose(signingKey, kind, increment)
		unsigned.Frames[1] = nil
		for _, m := range []zmq4.Msg{genuine, wronglySigned, unsigned, zmq4.NewMsgFrom(genuine.Frames[:3]...), zmq4.NewMsgString("")} {
			check(t, c.shell.socket.SendMulti(m))
			check(t, c.control.socket.SendMulti(m))
		}
	}
	c.ask(c.control, "kernel_info_request", "{}")
	c.expectValue("runs", "1")
}

func TestKernelServesBesideStrayAndStalledClients(t *testing.T) {
	c := launch(t, "tcp")
	for _, endpoint := range c.endpoints {
		for _, text := range []string{"", "GET / HTTP/1.1\r\n", strings.Repeat("\xff", 200)} {
			stray, err := net.Dial("tcp", strings.TrimPrefix(endpoint, "tcp://"))
			check(t, err)
			t.Cleanup(func() { _ = stray.Close() })
			_, err = io.WriteString(stray, text)
			check(t, err)
		}
	}
	check(t, c.dial(zmq4.NewSub, "iopub").SetOption(zmq4.OptionSubscribe, "")) // and never read
	c.connect()
	for range 40 { // far more than the stalled subscriber's buffers hold
		reply, _ := c.execute("-- " + strings.Repeat("x", 1<<20))
		c.expect(reply, "status", "ok")
	}
	stalled := channel{socket: c.dial(zmq4.NewDealer, "shell")}
	var last string
	for range 3 { // each reply holds the latest of those cells, and is never read
		last = c.send(stalled, "history_request", `{"hist_access_type": "tail", "n": 12}`)
	}
	c.published(last)
	c.expectValue("6 * 7", "42")
}

func TestKernelCompletesInCodePoints(t *testing.T) {
	c := launch(t, "tcp")
	c.execute("CREATE TABLE t (amount INT)")
	const sql = "%sql SELECT '🙂한', amo FROM t"
	reply := c.ask(c.shell, "complete_request", code(sql, `"cursor_pos": 21`))
	c.expect(reply, "matches", `["amount"]`, "cursor_start", "18", "cursor_end", "21",
		"metadata._jupyter_types_experimental", `[{"start":18,"end":21,"text":"amount","type":"column","signature":"int"}]`)
	c.expect(c.ask(c.shell, "complete_request", code("%%ch", `"cursor_pos": 99`)), "matches", `["%%chart"]`, "cursor_end", "4")
	c.expect(c.ask(c.shell, "complete_request", code("%%chart bar\nSELECT * FROM t WHERE am", `"cursor_pos": 36`)), "matches", `["amount"]`)
	c.expect(c.ask(c.shell, "complete_request", code("%python\nsel", `"cursor_pos": 11`)), "matches", "[]")
	c.expect(c.ask(c.shell, "inspect_request", code("SELECT amount FROM t", `"cursor_pos": 9`)), "found", "true", "data.text/plain", "amount INT\nA column of t")
	c.expect(c.ask(c.shell, "inspect_request", code("", `"cursor_pos": -1`)), "found", "false", "data", "{}")
}
