import { Worker } from "node:worker_threads";
import { InputError } from "../errors.js";
import { packageFile } from "../package.js";
import type { BlockJob, Range } from "./block-job.js";

export interface ThreadSetup {
  readonly module: string;
  readonly drawer: string;
  readonly spec: unknown;
}

/** An error loses its class between threads, so a refusal travels as data. */
export type ThreadMessage<Block> =
  | { readonly kind: "ready" }
  | { readonly kind: "block"; readonly block: Block }
  | { readonly kind: "refusal"; readonly message: string; readonly fix: string };

/** A worker thread that draws the blocks that it is asked for, in that order, and puts them in `drawn` by number. */
export class GeneratorThread<Spec, Block> {
  ready = false;
  /** The numbers of the blocks that are still to come. */
  readonly asked: number[] = [];
  private readonly worker: Worker;
  private failure: Error | undefined;
  private wake: (() => void) | undefined;

  constructor({ module, drawer, spec }: BlockJob<Spec, Block>, drawn: Map<number, Block>) {
    this.worker = new Worker(packageFile("dist/src/datasets/generator-worker.js"), {
      workerData: { module, drawer: drawer.name, spec } satisfies ThreadSetup,
      execArgv: [],
    });
    this.worker.on("message", (message: ThreadMessage<Block>) => {
      if (message.kind === "ready") this.ready = true;
      else if (message.kind === "refusal") this.fail(new InputError(message.message, message.fix));
      else drawn.set(this.asked.shift() as number, message.block);
      this.wake?.();
    });
    this.worker.on("error", (error) => this.fail(error));
    this.worker.on("exit", (code) => this.fail(new Error(`a generator's thread ended with code ${code}`)));
    // A stream that is dropped half read must not keep the process alive.
    this.worker.unref();
  }

  ask(block: number, range: Range): void {
    this.asked.push(block);
    this.worker.postMessage(range);
  }

  /** Waits for the next block, a failure or the signal. */
  async answer(signal?: AbortSignal): Promise<void> {
    const { worker } = this;
    const wake = (): void => this.wake?.();
    signal?.addEventListener("abort", wake);
    worker.ref();
    await new Promise<void>((resolve) => {
      this.wake = resolve;
    });
    worker.unref();
    signal?.removeEventListener("abort", wake);
  }

  throwIfFailed(): void {
    if (this.failure) throw this.failure;
  }

  async stop(): Promise<void> {
    await this.worker.terminate();
  }

  private fail(error: Error): void {
    this.failure ??= error;
    this.wake?.();
  }
}
