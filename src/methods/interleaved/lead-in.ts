import { SystemFailure } from "../../operations/reply.js";
import type { Askable, Session } from "../../runner/session.js";

/** Cold caches add some tenths of a millisecond to a request. From here on that is lost in it. */
const SHORT_SECONDS = 0.01;
/** After two repeats a short query has its time in turn again. A no-op takes less of its path, and so it gets more. */
const REQUESTS = { repeats: 2, noops: 10 };

/** Whether it leaves the system as it found it. Of a suite's own kind of operation that is not known. */
function isRepeatable(operation: Askable): boolean {
  if ("kind" in operation) return operation.kind === "read" || !operation.aftermath;
  return "task" in operation || ("run" in operation && !operation.writes);
}

/**
 * Gives a system the processor's caches back after another system's work, which could double a short request's time. It
 * sends its last request again, as that is what a sample follows in turn, or else no-ops. So it sees no request early.
 */
export async function leadIn(session: Session): Promise<void> {
  const { last, connection, options } = session;
  if (last && last.seconds < SHORT_SECONDS && isRepeatable(last.operation)) {
    for (let sent = 0; sent < REQUESTS.repeats; sent++)
      if ((await session.rehearse(last.step, last.operation)) === undefined) return;
    return;
  }
  try {
    for (let [sent, seconds] = [0, 0]; session.alive && sent < REQUESTS.noops && seconds < SHORT_SECONDS; sent++)
      seconds += await connection.noop(options.timeoutSeconds);
  } catch (error) {
    // The step itself will find the system so, and its suite knows how to recover.
    if (!(error instanceof SystemFailure)) throw error;
  }
}
