import { readdirSync, readFileSync } from "node:fs";
import { attempt, codeOf } from "../../errors.js";
import type { Footprint } from "../system.js";

/** USER_HZ, which is 100 on every Linux architecture that Node supports. */
const TICKS_PER_SECOND = 100;

interface Status {
  readonly pid: number;
  readonly parent: number;
  readonly session: number;
  readonly zombie: boolean;
  /** User and system time, with that of the children it has waited for. */
  readonly ticks: number;
}

/** The leader's whole session, that session less the leader, or only the leader and its descendants. */
type Span = "session" | "followers" | "descendants";

/** A leader and all that descends from it, as /proc shows them. Without /proc nothing is seen. */
export class ProcessTree {
  /** Processes known not to belong, so that a look between two samples reads only our own. */
  #strangers = new Set<number>();
  #peakBytes = 0;
  #ticks = 0;

  constructor(
    readonly leader: number,
    private readonly span: Span = "session",
  ) {}

  pids(): number[] {
    return this.#look().map((member) => member.pid);
  }

  cpuSeconds(): number | undefined {
    const members = this.#look();
    if (members.length === 0) return undefined;
    // An orphan takes its time with it when it ends; the total must not run backwards.
    this.#ticks = Math.max(this.#ticks, sum(members.map((member) => member.ticks)));
    return this.#ticks / TICKS_PER_SECOND;
  }

  /** The peak is the sum of each process's own, so for several processes it is an upper bound. */
  memory(): Footprint {
    const texts = this.#look().map(({ pid }) => readProc(pid, "status") ?? "");
    const residentBytes = sum(texts.map((text) => bytesOf(text, "VmRSS")));
    const peakBytes = sum(texts.map((text) => bytesOf(text, "VmHWM")));
    if (residentBytes === 0) return {};
    if (peakBytes === 0) return { residentBytes };
    this.#peakBytes = Math.max(this.#peakBytes, peakBytes, residentBytes);
    return { residentBytes, peakResidentBytes: this.#peakBytes };
  }

  isAlive(): boolean {
    return this.#look().some((member) => !member.zombie);
  }

  /** Signals the process group, and the descendants that have left it. */
  signal(signal: NodeJS.Signals): void {
    this.#strangers.clear();
    const targets = new Set(this.span === "descendants" ? [] : [-this.leader]);
    for (const { pid, session } of this.#look()) {
      if (signal === "SIGKILL" || session !== this.leader) targets.add(pid);
    }
    for (const target of targets) {
      try {
        process.kill(target, signal);
      } catch (error) {
        // macOS answers EPERM for a group of zombies.
        if (codeOf(error) !== "ESRCH" && codeOf(error) !== "EPERM") throw error;
      }
    }
  }

  #look(): Status[] {
    if (process.platform !== "linux") return [];
    const pids = readdirSync("/proc").map(Number).filter(Number.isInteger);
    const candidates = pids.filter((pid) => !this.#strangers.has(pid)).flatMap((pid) => statusOf(pid) ?? []);
    const key = this.span === "descendants" ? "pid" : "session";
    const members = new Set(candidates.filter((each) => each[key] === this.leader));
    // Iterating a set also visits what is added meanwhile.
    for (const member of members) {
      for (const each of candidates) if (each.parent === member.pid) members.add(each);
    }
    const ours = new Set([...members].map((member) => member.pid));
    this.#strangers = new Set(pids.filter((pid) => !ours.has(pid)));
    return [...members].filter((member) => this.span !== "followers" || member.pid !== this.leader);
  }
}

/** Fields are numbered as in proc(5), less the two up to the command name, which may hold spaces and brackets. */
function statusOf(pid: number): Status | undefined {
  const text = readProc(pid, "stat");
  if (!text) return undefined;
  const fields = text.slice(text.lastIndexOf(")") + 2).split(" ");
  return {
    pid,
    parent: Number(fields[1]),
    session: Number(fields[3]),
    // A leader whose threads are still ending shows as a zombie too, and still holds its files and ports.
    zombie: fields[0] === "Z" && Number(fields[17]) <= 1,
    ticks: sum(fields.slice(11, 15).map(Number)),
  };
}

/** Undefined when the process has ended meanwhile or is hidden from us. */
export function readProc(pid: number, file: string): string | undefined {
  return attempt(() => readFileSync(`/proc/${pid}/${file}`, "utf8"));
}

/** The folder in /proc of each of a process's threads. It throws if the process has ended. */
export function threadsOf(pid: number): string[] {
  return readdirSync(`/proc/${pid}/task`).map((thread) => `/proc/${pid}/task/${thread}`);
}

function bytesOf(status: string, field: string): number {
  return Number(new RegExp(`^${field}:\\s*(\\d+) kB`, "m").exec(status)?.[1] ?? 0) * 1024;
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
