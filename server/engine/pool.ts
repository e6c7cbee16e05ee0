import { Refusal } from "../refusal.js";
import { Engine, type EngineEvents, type Request } from "./engine.js";
import type { Answer, Job, Setup } from "./messages.js";

/** When every engine has been at its query for this long, another is started for the queries behind them. */
const SLOW_MILLISECONDS = 300;

/** Engines behind one queue. It replaces those that end, and grows when slow queries would hold up the rest. */
export class Pool {
  /** Settles when the first engine can answer. */
  readonly ready: Promise<void>;
  private engines: Engine[] = [];
  /** Each with the time at which it came, by `performance.now()`. */
  private readonly waiting = new Map<Request, number>();
  private readonly timer = setInterval(() => this.dispatch(), SLOW_MILLISECONDS / 2);
  private closed = false;
  private started?: { resolve(): void; reject(error: Error): void };

  constructor(
    private readonly setup: Setup,
    /** Gives what listens to a new engine. */
    private readonly listener: () => Omit<EngineEvents, "changed">,
    /** Settles when the ledger's catalogue is on disk, which saves each engine from making it. */
    private readonly listed: Promise<unknown>,
  ) {
    this.ready = new Promise((resolve, reject) => {
      this.started = { resolve, reject };
    });
    this.dispatch();
  }

  run(job: Job, signal?: AbortSignal): Promise<Answer> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (this.closed) throw stopping();
      const { queue } = this.setup.limits;
      if (this.waiting.size >= queue) {
        const fix = "try again shortly; `assay serve --max-queue` sets the limit";
        throw new Refusal(503, `the service is busy: its queue of ${queue} queries is full`, fix);
      }
      const request = { job, signal, resolve, reject };
      this.waiting.set(request, performance.now());
      signal?.addEventListener("abort", () => this.waiting.delete(request) && reject(signal.reason));
      this.dispatch();
    });
  }

  async close(): Promise<void> {
    this.closed = true;
    clearInterval(this.timer);
    this.started?.resolve();
    this.failWaiting(stopping());
    for (const engine of this.engines) engine.end(stopping());
    await Promise.all(this.engines.map(({ exited }) => exited));
  }

  private failWaiting(error: Error): void {
    for (const request of this.waiting.keys()) request.reject(error);
    this.waiting.clear();
  }

  private dispatch(): void {
    if (this.closed) return;
    const stillborn = this.engines.some(({ state, residentBytes }) => state === "ended" && !residentBytes);
    this.engines = this.engines.filter(({ state }) => state !== "ended");
    if (stillborn && this.engines.length === 0) {
      // The next one is started by the timer, and not in a tight loop.
      const error = new Error("a query engine ended while it loaded the ledger; the machine may be out of memory");
      this.started?.reject(error);
      this.failWaiting(error);
    }
    for (const engine of this.engines.filter(({ state }) => state === "idle")) {
      this.started?.resolve();
      const [request] = this.waiting.keys();
      if (request && this.waiting.delete(request)) engine.run(request);
    }
    if (!stillborn && this.needsAnother()) {
      this.engines.push(new Engine(this.setup, { changed: () => this.dispatch(), ...this.listener() }, this.listed));
    }
    this.turnAway();
  }

  /**
   * Behind slow queries, a query waits only so long, and not at all when each of those has run for that long already.
   * One for which an engine is loading keeps its place.
   */
  private turnAway(): void {
    const { waitSeconds } = this.setup.limits;
    const now = performance.now();
    const loaded = this.engines.filter(({ state }) => state !== "loading");
    const youngest = Math.min(...loaded.map(({ runningSince = now }) => now - runningSince));
    if (loaded.length === 0 || youngest <= SLOW_MILLISECONDS) return;
    for (const [request, since] of [...this.waiting].slice(this.engines.length - loaded.length)) {
      if (Math.max(youngest, now - since) < waitSeconds * 1000) continue;
      const fix = "try again shortly; `assay serve --max-wait` and `--workers` set the limits";
      this.waiting.delete(request);
      request.reject(new Refusal(503, "the service is busy: slow queries hold all of its workers", fix));
    }
  }

  private needsAnother(): boolean {
    const { engines } = this;
    if (engines.length === 0) return true;
    if (engines.length >= this.setup.limits.workers) return false;
    const allSlow = engines.every(
      ({ runningSince, pausedSince }) =>
        performance.now() - (runningSince ?? pausedSince ?? Infinity) > SLOW_MILLISECONDS,
    );
    return (
      allSlow && process.availableMemory() > 2 * Math.max(...engines.map(({ residentBytes = 0 }) => residentBytes))
    );
  }
}

function stopping(): Refusal {
  return new Refusal(503, "the service is stopping", "try again when it is back");
}
