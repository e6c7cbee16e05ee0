/*
 * CPU time of single requests. The first field of a thread's /proc/PID/task/TID/schedstat is its time on a CPU in
 * nanoseconds, and the third counts its turns there (Linux, Documentation/scheduler/sched-stats.rst). The time is brought
 * up to date only when the thread leaves the CPU, or at a tick, and it goes with the thread. So a difference is exact only
 * if no thread was running at either reading, and none ended between them.
 */
import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { threadsOf } from "./tree.js";

/** The id that was last given to a thread or process. While it stays, none has begun. */
const LAST_ID = "/proc/sys/kernel/ns_last_pid";

/** Each costs two open files, and a read for every request. */
const MOST_THREADS = 400;
/** Of those that began during one request, anywhere on the machine. */
const MOST_NEW_IDS = 256;

/** A store has some work left after its last byte. It gets this many naps to come to rest, and more after a long request. */
const NAPS = { least: 2, most: 20, milliseconds: 0.02, onePerMilliseconds: 2 };
const NAP = new Int32Array(new SharedArrayBuffer(4));

const buffer = Buffer.alloc(128);

/** The start of an open file in /proc, as it is now. It throws once the file's thread has ended. */
function reread(descriptor: number): string {
  return buffer.toString("latin1", 0, readSync(descriptor, buffer, 0, buffer.length, 0));
}

class Thread {
  nanoseconds = 0;
  /** Its schedstat when it was last seen at rest. While that stays, it has had no turn. */
  #rested = "";
  #doubted = false;
  readonly #schedstat: number;
  #stat: number | undefined;

  constructor(private readonly folder: string) {
    this.#schedstat = openSync(`${folder}/schedstat`, "r");
  }

  /** Whether it is off the CPU. If so, `nanoseconds` is all of its time. */
  rests(): boolean {
    if (reread(this.#schedstat) === this.#rested) return true;
    this.#stat ??= openSync(`${this.folder}/stat`, "r");
    const stat = reread(this.#stat);
    if (stat[stat.lastIndexOf(")") + 2] === "R") return false;
    const schedstat = reread(this.#schedstat);
    const nanoseconds = Number.parseInt(schedstat, 10);
    // A thread calls itself asleep a moment before it leaves the CPU, so a turn that took no time gets a second look.
    this.#doubted = nanoseconds === this.nanoseconds && !this.#doubted;
    if (this.#doubted) return false;
    [this.#rested, this.nanoseconds] = [schedstat, nanoseconds];
    return true;
  }

  close(): void {
    closeSync(this.#schedstat);
    if (this.#stat !== undefined) closeSync(this.#stat);
  }
}

/** Reads the CPU time of a system's processes round one request at a time. It keeps their files open until `close`. */
export class CpuMeter {
  readonly #threads = new Map<string, Thread>();
  #lastIdFile: number | undefined;
  /** The last id when the threads were listed. */
  #listedAt = Number.NaN;
  /** How many threads have been found to have ended. */
  #ended = 0;
  #processIds: (() => readonly number[]) | undefined;

  /** @param processIds absent for a system whose processes are not ours to see */
  constructor(processIds?: () => readonly number[]) {
    this.#processIds = existsSync(LAST_ID) ? processIds : undefined;
  }

  /** Does some work, and gives the CPU seconds that the system spent meanwhile if they are known exactly. */
  async around<Result>(work: () => Promise<Result>): Promise<[Result, cpuSeconds: number | undefined]> {
    const before = this.#read(NAPS.least);
    if (before === undefined) return [await work(), undefined];
    const [listedAt, ended, started] = [this.#listedAt, this.#ended, performance.now()];
    const result = await work();
    const after = this.#read(Math.min(NAPS.least + (performance.now() - started) / NAPS.onePerMilliseconds, NAPS.most));
    const exact = after !== undefined && after > before && ended === this.#ended && allLive(listedAt, this.#listedAt);
    return [result, exact ? (after - before) / 1e9 : undefined];
  }

  /** Whether some thread of the system is seen to be running. */
  works(): boolean {
    return this.#read(NAPS.least) === undefined && this.#threads.size > 0;
  }

  close(): void {
    for (const thread of this.#threads.values()) thread.close();
    if (this.#lastIdFile !== undefined) closeSync(this.#lastIdFile);
    this.#threads.clear();
    [this.#processIds, this.#lastIdFile] = [undefined, undefined];
  }

  /** The nanoseconds of all threads, at a moment when all rest. */
  #read(naps: number): number | undefined {
    if (!this.#processIds) return undefined;
    try {
      for (let nap = 0; ; nap++) {
        this.#lastIdFile ??= openSync(LAST_ID, "r");
        const lastId = Number(reread(this.#lastIdFile));
        if (lastId !== this.#listedAt) this.#list(this.#processIds(), lastId);
        let [total, resting] = [0, this.#threads.size > 0];
        for (const thread of this.#threads.values()) {
          resting &&= thread.rests();
          total += thread.nanoseconds;
        }
        if (resting) return total;
        if (nap >= naps || this.#threads.size === 0) return undefined;
        // Sleeping, unlike spinning, lets a thread finish that waits for our own core.
        Atomics.wait(NAP, 0, 0, NAPS.milliseconds);
      }
    } catch {
      // A thread has ended, or is hidden from us.
      this.#listedAt = Number.NaN;
      return undefined;
    }
  }

  #list(processIds: readonly number[], lastId: number): void {
    const all = processIds.flatMap(threadsOf);
    const folders = new Set(all.length > MOST_THREADS ? [] : all);
    for (const [folder, thread] of this.#threads) {
      if (folders.has(folder)) continue;
      thread.close();
      this.#threads.delete(folder);
      this.#ended++;
    }
    for (const folder of folders) if (!this.#threads.has(folder)) this.#threads.set(folder, new Thread(folder));
    this.#listedAt = lastId;
  }
}

/** `around`, for work that may be done without a meter. */
export async function metered<Result>(
  meter: CpuMeter | undefined,
  work: () => Promise<Result>,
): Promise<[Result, cpuSeconds?: number]> {
  return meter ? meter.around(work) : [await work()];
}

/** Whether all that began after one id, up to another, is still there. What has come and gone may have been the system's. */
function allLive(after: number, upTo: number): boolean {
  if (upTo < after || upTo - after > MOST_NEW_IDS) return false;
  for (let id = after + 1; id <= upTo; id++) if (!existsSync(`/proc/${id}`)) return false;
  return true;
}
