import { setTimeout as sleep } from "node:timers/promises";
import type { Connection, System } from "../../systems/system.js";
import type { EnvelopeGuard } from "./guard.js";

/** Between two samples. A folder of many files is slow to add up, and gets a longer pause. */
const PAUSE_MILLISECONDS = { least: 50, most: 500 };

/** The guard ends a late system. This is for tidying up after it, which a tight envelope must not cut short. */
const LEAST_PATIENCE_SECONDS = 30;

/** A system that is stopped as soon as it leaves the guard's envelope. Whatever is asked of it then fails. */
export function enveloped(system: System, guard: EnvelopeGuard): System {
  return {
    ...system,
    async start(options): Promise<Connection> {
      const connection = await guard.spend(() =>
        system.start({
          ...options,
          timeoutSeconds: Math.max(options.timeoutSeconds, LEAST_PATIENCE_SECONDS),
          memoryBytes: guard.envelope.memoryBytes,
          signal: AbortSignal.any([options.signal, guard.signal]),
        }),
      );
      return guarded(connection, guard);
    },
  };
}

function guarded(connection: Connection, guard: EnvelopeGuard): Connection {
  let watching = true;
  let fault: unknown;
  const stop = (): Promise<void> => {
    watching = false;
    return connection.stop();
  };
  // The runner stops it again, and hears of a failure then.
  guard.signal.addEventListener("abort", () => void stop().catch(() => {}));

  let sampled = Number.NEGATIVE_INFINITY;
  async function sample(): Promise<void> {
    sampled = performance.now();
    try {
      const usage = await connection.usage?.();
      if (usage && watching) guard.note(usage);
    } catch (error) {
      if (watching) fault ??= error;
    }
  }

  async function watch(): Promise<void> {
    while (watching && connection.usage) {
      const started = performance.now();
      await sample();
      const { least, most } = PAUSE_MILLISECONDS;
      await sleep(Math.min(most, Math.max(least, 10 * (performance.now() - started))), undefined, { ref: false });
    }
  }

  /**
   * An answer counts only if the system was still inside the envelope when it gave it. A sample costs more than a `short`
   * request, so not each of those gets one. Memory counts by its high-water mark, and a later sample still sees a peak.
   */
  async function within<Result>(work: () => Promise<Result>, short = false): Promise<Result> {
    const [settled] = await Promise.allSettled([guard.spend(work)]);
    const recent = performance.now() - sampled < PAUSE_MILLISECONDS.least;
    if (!short || !recent || settled.status === "rejected") await sample();
    if (fault) throw fault;
    guard.signal.throwIfAborted();
    if (settled.status === "rejected") throw settled.reason;
    return settled.value;
  }

  void watch();
  const { runTask, reopen } = connection;
  return {
    get disclosure(): Connection["disclosure"] {
      return connection.disclosure;
    },
    unguarded: connection,
    capabilities: connection.capabilities,
    graphFormat: connection.graphFormat,
    kernels: connection.kernels,
    loadsInEachTask: connection.loadsInEachTask,
    get dataFolder(): string | undefined {
      return connection.dataFolder;
    },
    load: (file, seconds) => within(() => connection.load(file, seconds)),
    clear: (seconds) => within(() => connection.clear(seconds)),
    prepare(request): ReturnType<Connection["prepare"]> {
      const prepared = connection.prepare(request);
      return { ...prepared, send: (seconds) => within(() => prepared.send(seconds), true) };
    },
    runTask: runTask && ((task, seconds) => within(() => runTask.call(connection, task, seconds))),
    noop: (seconds) => within(() => connection.noop(seconds), true),
    footprint: () =>
      within(async () => {
        // Where there is no /proc, the adapter's own figures are all that we have.
        const footprint = (await connection.footprint?.()) ?? {};
        guard.note(footprint);
        return footprint;
      }),
    cpuSeconds: () => connection.cpuSeconds?.(),
    reopen: reopen && (() => within(() => reopen.call(connection))),
    recover: (seconds) => within(() => connection.recover(seconds)),
    stop,
    async keep(): Promise<string> {
      watching = false;
      if (!guard.breach) return connection.keep();
      await stop();
      return "nothing was kept running, since the system left its envelope";
    },
  };
}
