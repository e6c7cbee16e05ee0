import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { hostname, tmpdir } from "node:os";
import { basename, isAbsolute, join } from "node:path";
import { z } from "zod";
import { writeWhole } from "../write-whole.js";

const system = z.string();
const directory = z.string().refine(isScratchDirectory);
const label = z.string().refine(isScratchLabel);
const ports = z.array(z.int().min(1).max(65_535)).length(3).readonly();

/** What is kept on disk for one leftover. A ledger is copied and merged, so a note is input like any other. */
export const noteSchema = z.object({
  leftover: z.discriminatedUnion("kind", [
    // It leads its process group.
    z.object({ kind: z.literal("process"), system, pid: z.int().min(2), directory: directory.optional() }),
    // One that a command of assay.yaml stops. The note has the values of its placeholders, and never the command.
    z.object({ kind: z.literal("server"), system, directory, ports }),
    // Those with a label of ours, on a Bolt server.
    z.object({ kind: z.literal("nodes"), system, boltUrl: z.string(), database: z.string().optional(), label }),
    // Those whose names begin with a label of ours, in Cytoscape.
    z.object({ kind: z.literal("networks"), system, restUrl: z.string(), label }),
    z.object({ kind: z.literal("directory"), system, directory }),
    z.object({ kind: z.literal("graph"), system, graph: z.string().refine(isScratchGraph), updateUrl: z.string() }),
  ]),
  host: z.string(),
  /** The start time of a leftover process, so that another with its pid is never taken for it. */
  started: z.string().optional(),
  /** The run that uses it; absent once the run has let go of it. */
  owner: z.object({ pid: z.int().min(1), started: z.string().optional() }).optional(),
});

export type Note = z.output<typeof noteSchema>;

/** Something that a crash could leave behind. It holds no secret. */
export type Leftover = Note["leftover"];

export interface NotedLeftover {
  /** The thing is gone, so forget it. It may be called twice. */
  clear(): Promise<void>;
  /** The thing stays, and is `assay cleanup`'s to remove from now on. */
  keep(): Promise<void>;
}

const DIRECTORY_PREFIX = "graph-assay-";
const GRAPH_PREFIX = "urn:graph-assay:scratch:";

/** A fresh path for a system's files, not yet made. Cleanup removes only folders whose name starts as this one's. */
export function scratchDirectory(parent = tmpdir()): string {
  return join(parent, DIRECTORY_PREFIX + randomUUID());
}

export function isScratchDirectory(path: string): boolean {
  return isAbsolute(path) && new RegExp(`^${DIRECTORY_PREFIX}[0-9a-f-]{36}$`).test(basename(path));
}

/** A fresh graph name. Cleanup drops only graphs named in this way. */
export function scratchGraph(): string {
  return GRAPH_PREFIX + randomUUID();
}

export function isScratchGraph(name: string): boolean {
  return new RegExp(`^${GRAPH_PREFIX}[0-9a-f-]{36}$`).test(name);
}

/** A fresh label for a property graph's nodes. Cleanup deletes only nodes labelled in this way. */
export function scratchLabel(): string {
  return `Assay_${randomUUID().replaceAll("-", "")}`;
}

export function isScratchLabel(label: string): boolean {
  return /^Assay_[0-9a-f]{32}$/.test(label);
}

/** When a process started, as text to compare; undefined if there is no such process or it has ended. */
export function startTimeOf(pid: number): string | undefined {
  try {
    if (process.platform !== "linux") {
      const env = { ...process.env, LC_ALL: "C", TZ: "UTC" };
      return execFileSync("ps", ["-o", "lstart=", "-p", String(pid)], { encoding: "utf8", env }).trim() || undefined;
    }
    // proc(5): after the bracketed command come the state (field 3) and, as field 22, clock ticks since boot.
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (fields[0] === "Z") return undefined;
    return `${readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim()}/${fields[19]}`;
  } catch {
    return undefined;
  }
}

export function describeLeftover(leftover: Leftover): string {
  if (leftover.kind === "graph") return `graph <${leftover.graph}> on ${leftover.system}`;
  if (leftover.kind === "nodes") return `nodes labelled ${leftover.label} on ${leftover.system}`;
  if (leftover.kind === "networks") return `networks named ${leftover.label} in ${leftover.system}`;
  if (leftover.kind === "server") return `server ${leftover.system}`;
  if (leftover.kind === "process") return `process ${leftover.pid} of ${leftover.system}`;
  return `folder ${leftover.directory} of ${leftover.system}`;
}

const held = new Set<Leftover>();

/** What this process has noted, and has neither removed nor let go of. */
export function heldLeftovers(): Leftover[] {
  return [...held];
}

/** Notes a leftover durably. Note a folder or graph before making it, and a process as soon as it has a pid. */
export async function noteLeftover(folder: string, leftover: Leftover): Promise<NotedLeftover> {
  const path = join(folder, `${randomUUID()}.json`);
  const started = leftover.kind === "process" ? startTimeOf(leftover.pid) : undefined;
  const note: Note = { leftover, host: hostname(), started };
  await mkdir(folder, { recursive: true });
  const write = async (content: Note): Promise<void> => writeWhole(path, `${JSON.stringify(content, null, 2)}\n`);
  await write({ ...note, owner: { pid: process.pid, started: startTimeOf(process.pid) } });
  held.add(leftover);
  const released = (work: Promise<void>): Promise<void> => work.finally(() => held.delete(leftover));
  return { clear: () => released(rm(path, { force: true })), keep: () => released(write(note)) };
}
