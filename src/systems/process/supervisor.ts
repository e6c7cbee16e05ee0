import { mkdir, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { codeOf } from "../../errors.js";
import { SystemFailure } from "../../operations/reply.js";
import { type NotedLeftover, noteLeftover, scratchDirectory } from "../leftovers.js";
import type { Footprint } from "../system.js";
import { abortableStart } from "./abortable.js";
import { Child, type Command } from "./child.js";
import { allocatedBytes } from "./disk.js";
import type { ProcessTree } from "./tree.js";
import { Watchdog } from "./watchdog.js";

/** The folder through which long answers reach the harness. They are not part of the system's disk. */
export const REPLIES = "replies";

/**
 * The scratch folder and the processes of one started system. Three things see to it that none is left behind: `stop`;
 * the watchdog, if the harness dies; and the notes for `assay cleanup`, if the watchdog dies with it.
 */
export class Supervisor {
  /** Each running child with its note. */
  readonly #children = new Map<Child, Promise<NotedLeftover>>();
  readonly #clearing = new Set<Promise<void>>();
  #started = 0;
  #closed: Promise<void> | undefined;
  /** Ends what a signal of ours cannot reach. `stop` calls it first, and leaves the folder to cleanup if it throws. */
  beforeStop: (() => Promise<void>) | undefined;

  private constructor(
    /** Private to this user. */
    readonly folder: string,
    private readonly system: string,
    private readonly leftovers: string,
    private readonly watchdog: Watchdog,
    private readonly note: NotedLeftover,
  ) {}

  /** @param parent where to make the scratch folder; TMPDIR by default */
  static async open(system: string, leftovers: string, parent?: string): Promise<Supervisor> {
    const directory = resolve(scratchDirectory(parent));
    const note = await noteLeftover(leftovers, { kind: "directory", system, directory });
    const supervisor = new Supervisor(directory, system, leftovers, await Watchdog.start(directory), note);
    try {
      await mkdir(directory, { mode: 0o700 });
    } catch (error) {
      await supervisor.stop();
      throw error;
    }
    return supervisor;
  }

  /** Whether `stop` or `keep` has been called. */
  get closed(): boolean {
    return this.#closed !== undefined;
  }

  /** Runs the start of a system, and ends what it began if it fails or is aborted. */
  starting<T>(signal: AbortSignal, start: () => Promise<T>): Promise<T> {
    return abortableStart(signal, start, () => this.stop());
  }

  /** Makes an empty folder within the scratch folder, in place of any of that name. */
  async emptyFolder(name: string): Promise<string> {
    const path = join(this.folder, name);
    await rm(path, { recursive: true, force: true });
    await mkdir(path).catch((error: unknown) => {
      this.#assertOpen();
      throw error;
    });
    return path;
  }

  /** @param attach runs before any output can arrive, and its result is returned */
  async spawn<T>(command: Command, attach: (child: Child) => T): Promise<T> {
    this.#assertOpen();
    const log = join(this.folder, `process-${++this.#started}.log`);
    const child = await Child.start(command, log, (spawned) => this.#adopt(spawned));
    const attached = attach(child);
    await this.#children.get(child);
    return attached;
  }

  /** The memory of these processes, by default all that were spawned, and the disk of the whole folder. */
  async usage(trees: readonly ProcessTree[] = [...this.#children.keys()].map(({ tree }) => tree)): Promise<Footprint> {
    const seen = trees.map((tree) => tree.memory());
    const total = (key: keyof Footprint): number => seen.reduce((sum, each) => sum + (each[key] ?? 0), 0);
    const [residentBytes, peakResidentBytes] = [total("residentBytes"), total("peakResidentBytes")];
    const diskBytes = await allocatedBytes(this.folder, REPLIES).catch((error: unknown) => {
      // The system has been stopped, or a container has written its files as another user.
      if (codeOf(error) !== "ENOENT" && codeOf(error) !== "EACCES") throw error;
    });
    return {
      ...(residentBytes > 0 && { residentBytes }),
      ...(peakResidentBytes > 0 && { peakResidentBytes }),
      ...(typeof diskBytes === "number" && { diskBytes }),
    };
  }

  /** Kills every process and removes the folder. It may be called twice, and does nothing after `keep`. */
  stop(): Promise<void> {
    this.#closed ??= this.#remove();
    return this.#closed;
  }

  /** Leaves the processes and the folder to `assay cleanup`. */
  keep(): Promise<void> {
    this.#assertOpen();
    this.#closed = this.#abandon();
    return this.#closed;
  }

  #adopt(child: Child): void {
    this.watchdog.guard(child.pid);
    const note = noteLeftover(this.leftovers, { kind: "process", system: this.system, pid: child.pid });
    this.#children.set(child, note);
    void child.ended.then(() => {
      this.watchdog.release(child.pid);
      this.#children.delete(child);
      // The note of an ended process is harmless if it cannot be removed.
      this.#clearing.add(note.then((noted) => noted.clear()).catch(() => {}));
    });
  }

  async #remove(): Promise<void> {
    try {
      try {
        await this.beforeStop?.();
      } catch (error) {
        await this.note.keep();
        throw error;
      } finally {
        await Promise.all([...this.#children.keys()].map((child) => child.kill()));
        await Promise.all(this.#clearing);
      }
      await rm(this.folder, { recursive: true, force: true, maxRetries: 3 });
      await this.note.clear();
    } finally {
      await this.watchdog.disarm();
    }
  }

  async #abandon(): Promise<void> {
    await this.note.keep();
    for (const [child, note] of this.#children) {
      await (await note).keep();
      child.detach();
    }
    await this.watchdog.disarm();
  }

  #assertOpen(): void {
    if (this.#closed) throw new SystemFailure("error", `${this.system} has been stopped`, "unsettled");
  }
}
