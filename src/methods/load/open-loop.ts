import { requestsAt } from "../../evidence/load-summary.js";
import type { Strain } from "../../evidence/run.js";
import { percentile } from "../../evidence/summary.js";
import type { Entry } from "./pool.js";
import { type Drive, Window, type WindowOptions } from "./window.js";

/** The most requests under way at once, and so the most connections. Others wait their turn with their clocks running. */
export const MAX_IN_FLIGHT = 256;

/** Timers are good to about a millisecond, which would show in every latency, so the last stretch is polled. */
const POLL_MS = 2;
/** The longest sleep, so that Ctrl-C is noticed at any rate. */
const NAP_MS = 100;

/** The harness is the bottleneck if its own lateness is more than a millisecond at p99 and a tenth of all latency. */
const MOST_LATE_SECONDS = 0.001;
const MOST_LATE_SHARE = 0.1;

function strainOf(late: Float64Array, answeredSeconds: number): Strain {
  const lateSeconds = percentile(Array.from(late.sort()), 99);
  const total = late.reduce((sum, seconds) => sum + seconds, 0);
  return { lateSeconds, bottleneck: lateSeconds > MOST_LATE_SECONDS && total > MOST_LATE_SHARE * answeredSeconds };
}

/**
 * Requests at even intervals, whatever the store does. Each is timed from when it was due, so a stall shows in every
 * request that it delayed. It ends at most two timeouts after the window: one of waiting, and one under way.
 */
export async function openLoop(rate: number, options: WindowOptions): Promise<Drive> {
  const { seconds, source, timeoutSeconds, signal } = options;
  const requests = Math.min(requestsAt(rate, seconds), options.maxRequests);
  const late = new Float64Array(requests);
  const window = new Window(options);
  const dueAt = (index: number): number => window.opened + (index * 1e3) / rate;
  // Requests below `due` have fallen due, and those below `taken` have left the queue.
  let [due, taken, inFlight] = [0, 0, 0];
  // A request that timed out keeps its connection, since the store may be working on it.
  let connections = MAX_IN_FLIGHT;

  await new Promise<void>((resolve, reject) => {
    const dispatch = (): void => {
      while (taken < due && !signal.aborted) {
        const at = dueAt(taken);
        const expired = performance.now() - at > timeoutSeconds * 1e3;
        if (inFlight >= connections && connections > 0 && !expired) break;
        const entry = source(taken++) as Entry;
        if (connections === 0) window.forfeit(entry, at, "every connection had timed out or broken");
        else if (expired)
          window.forfeit(entry, at, `still waiting for a connection ${timeoutSeconds} s after it was due`);
        else {
          inFlight++;
          window.send(entry, at).then(ended).catch(reject);
        }
      }
      if (inFlight === 0 && (taken === requests || signal.aborted)) resolve();
    };
    const ended = (settled: boolean): void => {
      inFlight--;
      if (!settled) connections--;
      dispatch();
    };
    const tick = (): void => {
      const now = performance.now();
      for (; due < requests && (dueAt(due) <= now || connections === 0); due++) {
        late[due] = Math.max(now - dueAt(due), 0) / 1e3;
      }
      dispatch();
      if (due === requests || signal.aborted) return;
      const wait = dueAt(due) - performance.now();
      if (wait > POLL_MS + 1) setTimeout(tick, Math.min(wait - POLL_MS, NAP_MS));
      else setImmediate(tick);
    };
    tick();
  });
  signal.throwIfAborted();
  return { windowSeconds: seconds, requests, strain: strainOf(late, window.answeredSeconds) };
}
