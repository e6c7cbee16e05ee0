// An adapter that does what the text of each query tells it to, misbehaviour included.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

let folders;
let held;
const write = (id, reply) => process.stdout.write(`${JSON.stringify({ id, ...reply })}\n`);
const answer = (id, body) => write(id, { mediaType: "Text/Plain; charset=utf-8", body, seconds: 0.25, error: null });
const stored = () => join(folders.dataFolder, "stored");

const queries = {
  pid: (id) => answer(id, String(process.pid)),
  stored: (id) => answer(id, existsSync(stored()) ? readFileSync(stored(), "utf8") : "nothing"),
  hold: (id) => {
    held = id;
  },
  release: (id) => {
    answer(id, "second");
    answer(held, "first");
  },
  pieces: (id) => {
    const line = Buffer.from(`\r\n${JSON.stringify({ id, mediaType: "", body: "😀" })}\r\n`);
    process.stdout.write(line.subarray(0, -6));
    setTimeout(() => process.stdout.write(line.subarray(-6)), 20);
  },
  file: (id) => {
    writeFileSync(join(folders.replyFolder, "answer.txt"), "by file");
    write(id, { mediaType: "text/plain", bodyFile: "answer.txt" });
  },
  parts: (id) => {
    const bytes = Buffer.from("two\nlines 😀");
    for (const piece of [bytes.subarray(0, -2), Buffer.alloc(0), bytes.subarray(-2)]) {
      write(id, { part: "answer", bytes: piece.length });
      process.stdout.write(piece);
    }
    write(id, { mediaType: "text/plain", bodyFile: "answer" });
  },
  // 100 MB in a grandchild that has left the process group.
  grandchild: (id) => {
    const script = "globalThis.held = Buffer.alloc(1e8, 1); console.log(); setTimeout(() => {}, 120000)";
    const child = spawn(process.execPath, ["-e", script], { detached: true });
    child.stdout.once("data", () => answer(id, String(child.pid)));
  },
  sleeper: (id) => answer(id, String(spawn("sleep", ["120"], { stdio: "ignore" }).pid)),
  spin: () => {
    for (const end = Date.now() + 120_000; Date.now() < end; );
  },
  crash: () => {
    console.error(`out of cheese ${process.env.TOKEN}`);
    process.exit(7);
  },
  temporary: (id) => {
    writeFileSync(join(process.env.TMPDIR, "spill"), randomBytes(1e6));
    answer(id, "");
  },
  killed: () => process.kill(process.pid, "SIGKILL"),
  hoard: () => Array.from({ length: 1e8 }, (_, at) => ({ at })),
  full: (id) => write(id, { error: { message: "no room", exhausted: "disk" } }),
  stray: () => console.log("Loading the index"),
  stranger: (id) => answer(id + 1000, ""),
  bodiless: (id) => write(id, { mediaType: "text/plain" }),
  outside: (id) => write(id, { mediaType: "text/plain", bodyFile: "../data/stored" }),
  absent: (id) => write(id, { mediaType: "text/plain", bodyFile: "absent" }),
  fatal: (id) => write(id, { error: { message: "corrupt", fatal: true } }),
  refuse: (id) => write(id, { error: { message: "no" } }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, op, text, ...rest } = JSON.parse(line);
  if (op === "hello") {
    folders = rest;
    const protocol = Number(process.env.PROTOCOL ?? 1);
    const about = { name: "scripted", title: "Scripted", version: "1", configuration: { mode: "test" } };
    write(id, {
      protocol,
      ...about,
      capabilities: [process.env.CAPABILITY ?? "sparql", "telepathy"],
      persistent: true,
    });
  } else if (op === "load") {
    // Nothing but conversion, for a fifth of a second. An empty file makes it lie.
    const start = performance.now();
    setTimeout(() => write(id, { conversionSeconds: rest.triples ? (performance.now() - start) / 1000 : 1000 }), 200);
  } else if (op === "update") {
    writeFileSync(stored(), text);
    write(id, {});
  } else if (op === "query" && text in queries) queries[text](id);
  else write(id, { error: { message: "unknown", unsupported: true } });
}
