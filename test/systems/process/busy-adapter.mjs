// An adapter that spends known amounts of time. A request's text names a deed and its milliseconds.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";

function spin(milliseconds) {
  const before = process.cpuUsage();
  for (;;) {
    const { user, system } = process.cpuUsage(before);
    if (user + system >= 1000 * milliseconds) return;
  }
}

let helper;
const trailing = new Int32Array(new SharedArrayBuffer(4));
const DEEDS = {
  spin,
  sleep,
  async helper(milliseconds) {
    const script = `process.stdin.on("data", (amount) => { (${spin})(Number(amount)); console.log(); })`;
    helper ??= spawn(process.execPath, ["-e", script]);
    helper.stdin.write(String(milliseconds));
    await once(helper.stdout, "data");
  },
  thread: (milliseconds) => once(new Worker(`(${spin})(${milliseconds})`, { eval: true }), "exit"),
  child: () => spawnSync("true"),
  // It spins before the reply is sent, and in a loop that never waits for memory.
  linger: () =>
    once(new Worker('require("node:worker_threads").parentPort.postMessage(0); for (;;);', { eval: true }), "message"),
  // Leaves a thread spinning after the reply, as OpenMP does. `trailing` fails until it has stopped.
  async trail(milliseconds) {
    const script = `const { parentPort, workerData } = require("node:worker_threads");
      const end = Date.now() + ${milliseconds};
      parentPort.postMessage(0);
      while (Date.now() < end) for (let turn = 0; turn < 1e5; turn++);
      workerData[0] = 0;`;
    trailing[0] = 1;
    await once(new Worker(script, { eval: true, workerData: trailing }), "message");
  },
  trailing() {
    if (trailing[0]) throw new Error("a thread still spins");
  },
  // Fails with the cores of this process and of a child.
  cores() {
    const statuses = [readFileSync("/proc/self/status"), spawnSync("cat", ["/proc/self/status"]).stdout];
    throw new Error(statuses.map((status) => /Cpus_allowed_list:\s*(\S+)/.exec(status)[1]).join(" and "));
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, op, text = "sleep 0" } = JSON.parse(line);
  const [deed, amount] = text.split(" ");
  const hello = { protocol: 1, name: "busy", title: "busy", version: "1", capabilities: ["sparql"] };
  try {
    await DEEDS[deed](Number(amount));
    const answer = { mediaType: "application/sparql-results+json", body: '{"head":{},"boolean":true}' };
    console.log(JSON.stringify({ id, ...(op === "hello" ? hello : op === "query" && answer) }));
  } catch ({ message }) {
    console.log(JSON.stringify({ id, error: { message } }));
  }
}
