import { createHash, hash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { totalmem } from "node:os";
import { join } from "node:path";
import { deserialize } from "node:v8";
import { Worker } from "node:worker_threads";
import { collectGarbage } from "../../collect-garbage.js";
import { codeOf } from "../../errors.js";
import { packageFile, packageVersion } from "../../package.js";
import type { RdfFile } from "../session.js";
import { type Errand, type GearName, type Question, type Ruling, type State, stateAfter } from "./question.js";
import { Shelf } from "./shelf.js";

/** The evaluator's budget. One request may also take as long as the systems' timeout. */
export const BUDGET = {
  seconds: 60,
  /** Half the machine's memory, and at most 8 GiB. */
  bytes: Math.min(totalmem() / 2, 8 * 2 ** 30),
  /** What a triple takes at most, in memory and in time, with a wide margin. */
  bytesPerTriple: 300,
  secondsPerTriple: 1e-4,
};

/** A worker that has had nothing to do for this long gives its memory back. */
const IDLE_SECONDS = 10;

const LARGE_TRIPLES = 100_000;

export interface ReferenceOptions {
  /** The folder in which answers are kept. */
  readonly cache: string;
  readonly timeoutSeconds: number;
  readonly signal: AbortSignal;
  /** By default the indexed one. */
  readonly gear?: GearName;
}

/** The data, in files that we wrote. */
export interface ReferenceData {
  readonly file: RdfFile;
  /** Changes whenever the files' content does. */
  readonly hash: string;
}

let code: string | undefined;

/** An answer that other code worked out is never taken from the cache. */
function codeHash(): string {
  if (code) return code;
  const digest = createHash("sha256").update(`${packageVersion} ${process.versions.v8}`);
  for (const folder of ["reference/sparql", "operations/reference", "operations"].map((name) =>
    packageFile("dist/src", name),
  )) {
    for (const name of readdirSync(folder).sort())
      if (name.endsWith(".js")) digest.update(readFileSync(join(folder, name)));
  }
  code = digest.digest("hex");
  return code;
}

/**
 * The reference evaluator, in a thread of its own and within a budget. It reads the data only when it is asked something
 * that the cache does not hold.
 */
export class Reference {
  readonly #shelf: Shelf;
  /** Requests that were past the budget. Another day, on a quieter machine, they may not be. */
  readonly overruns = new Map<string, { readonly refusal: string }>();
  /** That which `apply` has led to. */
  state: State | undefined;
  #thread: { readonly worker: Worker; readonly sent: Set<string> } | undefined;
  #idle: NodeJS.Timeout | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly data: ReferenceData,
    private readonly options: ReferenceOptions,
  ) {
    this.#shelf = new Shelf(options.cache);
  }

  /** Why it has no answer to any question, if the data is more than it holds. */
  get tooLarge(): string | undefined {
    const most = Math.floor(BUDGET.bytes / BUDGET.bytesPerTriple);
    const over = `the data is over the ${most.toLocaleString("en-US")} triples that it holds on this machine`;
    return this.#size > most ? over : undefined;
  }

  get #size(): number {
    return this.data.file.triples + (this.data.file.named?.quads ?? 0);
  }

  /** Applies an update for all later questions that name no state. */
  apply(update: string): void {
    this.state = stateAfter(this.state, update);
  }

  /** What is right. It rejects only on an interrupt or a fault of our own. */
  ask({ state = this.state, ...question }: Question): Promise<Ruling> {
    const { text, after, spelling, rdfs = false, whole = false, owl, version } = question;
    const asked = [text, after, spelling, rdfs, whole, owl, version];
    const key = hash("sha256", JSON.stringify([codeHash(), this.options.gear, this.data.hash, state?.id, ...asked]));
    const ruling = this.#queue.then(
      () => this.overruns.get(key) ?? this.#shelf.get<Ruling>(key) ?? this.#work(key, question, state),
    );
    this.#queue = ruling.catch(() => {});
    return ruling;
  }

  /** Lets go of the data. A later question brings it back. */
  async stop(): Promise<void> {
    const thread = this.#thread;
    clearTimeout(this.#idle);
    this.#thread = undefined;
    await thread?.worker.terminate();
  }

  async #work(key: string, question: Question, state: State | undefined): Promise<Ruling> {
    const { file } = this.data;
    const { signal, timeoutSeconds, gear = "indexed" } = this.options;
    if (this.tooLarge) return { refusal: this.tooLarge };
    signal.throwIfAborted();
    clearTimeout(this.#idle);
    const allowed = Math.max(BUDGET.seconds, timeoutSeconds);
    // The heap that read the data would otherwise stay at its largest beside the worker's.
    if (!this.#thread && this.#size > LARGE_TRIPLES) collectGarbage();
    const reads = !this.#thread || question.spelling || question.rdfs;
    this.#thread ??= { worker: this.#start(), sent: new Set() };
    const { worker, sent } = this.#thread;
    const states = [];
    for (let one = state; one && !sent.has(one.id); one = one.before) {
      states.push({ ...one, before: one.before?.id });
      sent.add(one.id);
    }
    const seconds = allowed * (states.length > 0 ? 2 : 1) + (reads ? this.#size * BUDGET.secondsPerTriple : 0);
    const late = AbortSignal.timeout(Math.ceil(seconds * 1000));
    try {
      worker.ref();
      worker.postMessage({
        files: [file.path, file.named?.path],
        gear,
        states,
        state: state?.id,
        question,
      } satisfies Errand);
      const [serialised] = await once(worker, "message", { signal: AbortSignal.any([signal, late]) });
      worker.unref();
      this.#idle = setTimeout(() => void this.stop(), IDLE_SECONDS * 1000 * (sent.size > 0 ? 100 : 1)).unref();
      this.#shelf.put(key, serialised);
      return deserialize(serialised);
    } catch (error) {
      await this.stop();
      signal.throwIfAborted();
      if (!late.aborted && codeOf(error) !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
      const limit = late.aborted
        ? `${allowed} s, which --timeout can raise`
        : `${(BUDGET.bytes / 2 ** 30).toFixed(1)} GiB`;
      const ruling = { refusal: `it is past its budget of ${limit}` };
      this.overruns.set(key, ruling);
      return ruling;
    }
  }

  #start(): Worker {
    const resourceLimits = {
      maxOldGenerationSizeMb: BUDGET.bytes / 2 ** 20,
      maxYoungGenerationSizeMb: 64,
      stackSizeMb: 64,
    };
    return new Worker(packageFile("dist/src/operations/reference/worker.js"), { execArgv: [], resourceLimits });
  }
}
