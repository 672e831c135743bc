// Starts and drives the kernel as VS Code's Jupyter extension does, over the same ZeroMQ library:
// no Jupyter server, no heartbeat, no JPY_PARENT_PID, and one identity on three sockets.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHmac, randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import net from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Dealer, Subscriber } from "zeromq";

const ip = "127.0.0.1";
const delimiter = "<IDS|MSG>";

async function freePorts(names) {
  const servers = names.map(() => net.createServer().listen(0, ip));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = Object.fromEntries(names.map((name, i) => [`${name}_port`, servers[i].address().port]));
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

// The editor learns that a port is in use by connecting and hanging up.
async function untilInUse(port) {
  for (;;) {
    const socket = net.connect(port, ip);
    const connected = await once(socket, "connect").catch(() => null);
    socket.destroy();
    if (connected) return;
    await sleep(20);
  }
}

class Client extends EventEmitter {
  session = randomUUID();
  sending = Promise.resolve();

  constructor(connection) {
    super();
    this.key = connection.key;
    const dealer = () => new Dealer({ routingId: this.session, linger: 0 });
    this.sockets = { iopub: new Subscriber(), shell: dealer(), control: dealer(), stdin: dealer() };
    this.sockets.iopub.subscribe();
    for (const [channel, socket] of Object.entries(this.sockets)) {
      socket.connect(`tcp://${ip}:${connection[`${channel}_port`]}`);
      this.listen(channel, socket);
    }
  }

  sign(frames) {
    return frames.reduce((mac, frame) => mac.update(frame), createHmac("sha256", this.key)).digest("hex");
  }

  async listen(channel, socket) {
    for await (const frames of socket) {
      const [signature, ...signed] = frames.slice(frames.findIndex((frame) => String(frame) === delimiter) + 1);
      assert.equal(String(signature), this.sign(signed));
      const [header, parent, , content] = signed.map((frame) => JSON.parse(frame));
      for (const field of ["username", "version", "session", "msg_id", "msg_type"]) assert.equal(typeof header[field], "string");
      this.emit(parent.msg_id, { channel, type: header.msg_type, content });
    }
  }

  // A request is done when both its reply and its idle status have come.
  request(channel, type, content, { metadata = {}, onOutput = () => {} } = {}) {
    const header = { msg_id: randomUUID(), msg_type: type, session: this.session, username: "", date: new Date(), version: "5.2" };
    const frames = [header, {}, metadata, content].map((part) => JSON.stringify(part));
    this.sending = this.sending.then(() => this.sockets[channel].send([delimiter, this.sign(frames), ...frames]));
    const outcome = { outputs: [] };
    let idle = false;
    return new Promise((resolve) => {
      this.on(header.msg_id, (message) => {
        if (message.channel === channel) outcome.reply = message.content;
        else if (message.type === "status") idle = message.content.execution_state === "idle";
        else if (message.type !== "execute_input") onOutput(outcome.outputs.push(message));
        if (idle && outcome.reply) resolve(outcome);
      });
    });
  }

  execute(code, onOutput) {
    const content = { code, silent: false, store_history: true, user_expressions: {}, allow_stdin: true, stop_on_error: false };
    return this.request("shell", "execute_request", content, { metadata: { cellId: `vscode-notebook-cell:/a.ipynb#${randomUUID()}` }, onOutput });
  }

  async kernelInfo() {
    for (;;) {
      const answer = await Promise.race([sleep(500), ...["shell", "control"].map((channel) => this.request(channel, "kernel_info_request", {}))]);
      if (answer) return answer.reply;
    }
  }
}

async function launch(t) {
  const spec = JSON.parse(await readFile(path.join(process.env.JUPYTER_PATH, "kernels", "lakescript", "kernel.json")));
  const folder = await mkdtemp(path.join(tmpdir(), "lakescript-"));
  const ports = await freePorts(["hb", "control", "shell", "stdin", "iopub"]);
  const connection = { ...ports, ip, key: randomUUID(), signature_scheme: "hmac-sha256", transport: "tcp", kernel_name: "lakescript" };
  const file = path.join(folder, "kernel-v3.json");
  await writeFile(file, JSON.stringify(connection));
  const [program, ...args] = spec.argv.map((arg) => arg.replace("{connection_file}", file));
  const kernel = spawn(program, args, { cwd: folder, stdio: ["pipe", "inherit", "inherit"] });
  t.after(() => kernel.kill("SIGKILL"));
  t.after(() => rm(folder, { recursive: true }));
  await Promise.all([untilInUse(ports.shell_port), untilInUse(ports.iopub_port)]);
  const client = new Client(connection);
  t.after(() => Object.values(client.sockets).forEach((socket) => socket.close()));
  return { spec, kernel, client };
}

test("a notebook's life in VS Code", { timeout: 120_000 }, async (t) => {
  const { spec, kernel, client } = await launch(t);
  assert.equal((await client.kernelInfo()).language_info.name, spec.language);

  const table = await client.execute("CREATE TABLE t AS SELECT 'a' AS kind, 42 AS amount; SELECT * FROM t");
  assert.match(table.outputs.at(-1).content.data["text/html"], />42</);

  const chart = await client.execute("%%chart bar\nSELECT * FROM t");
  assert.ok(Object.keys(chart.outputs.at(-1).content.data).some((type) => type.startsWith("image/")), "VS Code draws no Vega-Lite by itself");

  const [failed, next] = await Promise.all([client.execute("SELECT 1 / 0"), client.execute("SELECT 1")]);
  assert.deepEqual([failed.reply.status, failed.outputs[0].content.ename, next.reply.status], ["error", "22012", "ok"]);

  const code = "SELECT am FROM t";
  const { reply: completion } = await client.request("shell", "complete_request", { code, cursor_pos: 9 });
  assert.deepEqual(completion.metadata._jupyter_types_experimental, [{ start: 7, end: 9, text: "amount", type: "column", signature: "int" }]);
  const { reply: inspection } = await client.request("shell", "inspect_request", { code, cursor_pos: code.length, detail_level: 0 });
  assert.match(inspection.data["text/plain"], /amount +INT/);

  assert.equal(spec.interrupt_mode, "message");
  const interrupt = (outputs) => outputs === 1 && client.request("control", "interrupt_request", {});
  const endless = await client.execute("DECLARE n INT DEFAULT 0; SELECT 'running'; LOOP SET n = 1 - n; END LOOP", interrupt);
  assert.deepEqual([endless.reply.status, endless.reply.ename], ["error", "HY008"]);

  kernel.kill("SIGTERM");
  assert.deepEqual(await once(kernel, "exit"), [0, null]);
});
