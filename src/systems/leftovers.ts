import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { hostname, tmpdir } from "node:os";
import { basename, isAbsolute, join } from "node:path";
import { writeWhole } from "../write-whole.js";

/** Something that a crash could leave behind. It holds no secret. */
export type Leftover =
  | {
      readonly kind: "process";
      readonly system: string;
      /** It leads its process group. */
      readonly pid: number;
      readonly directory?: string;
    }
  | {
      /** One that a command of assay.yaml stops. The note has the values of its placeholders, and never the command. */
      readonly kind: "server";
      readonly system: string;
      readonly directory: string;
      readonly ports: readonly number[];
    }
  | {
      /** Those with a label of ours, on a Bolt server. */
      readonly kind: "nodes";
      readonly system: string;
      readonly boltUrl: string;
      readonly database?: string;
      readonly label: string;
    }
  | {
      /** Those whose names begin with a label of ours, in Cytoscape. */
      readonly kind: "networks";
      readonly system: string;
      readonly restUrl: string;
      readonly label: string;
    }
  | { readonly kind: "directory"; readonly system: string; readonly directory: string }
  | { readonly kind: "graph"; readonly system: string; readonly graph: string; readonly updateUrl: string };

/** What is kept on disk for one leftover. */
export interface Note {
  readonly leftover: Leftover;
  readonly host: string;
  /** The start time of a leftover process, so that another with its pid is never taken for it. */
  readonly started?: string;
  /** The run that uses it; absent once the run has let go of it. */
  readonly owner?: { readonly pid: number; readonly started?: string };
}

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
