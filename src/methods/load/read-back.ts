import type { Write } from "../../operations/operation.js";
import { after, firstFailure, UNDOING } from "../../runner/attempt.js";
import type { Audit, Showing } from "../../runner/concurrent.js";
import type { Session, SessionOptions } from "../../runner/session.js";
import type { Asked } from "../../systems/system.js";
import type { Log, Pending } from "./log.js";

/**
 * Reads back the updates of a window, undoes them and reads that back too. It says whether the store holds the data as
 * loaded again. An update that could not be read back stays `unchecked`, and is never counted as correct.
 */
export async function readBackAndUndo(connection: Asked, log: Log, options: SessionOptions): Promise<boolean> {
  const { timeoutSeconds, signal, observer } = options;
  const updates = log.pending.splice(0);
  let done = 0;
  const stage = async (
    pending: Pending,
    name: string,
    steps: (write: Write) => Parameters<typeof firstFailure>[1],
  ): Promise<boolean> => {
    const write = pending.entry.operation as Write;
    observer?.step(++done, 2 * updates.length, name);
    const failure = await firstFailure(connection, steps(write), timeoutSeconds);
    signal.throwIfAborted();
    if (failure) log.fail(pending, after(write, name, failure));
    return !failure;
  };

  for (const pending of updates) {
    const { sample, entry } = pending;
    if (log.unsettled) return false;
    if (sample.outcome !== "unchecked") continue;
    const applied = await stage(pending, "reading back after the update", (write) => write.applied);
    if (applied && (entry.operation as Write).applied.length > 0) sample.outcome = "correct";
  }
  // An update that failed may have been applied in part, so it is undone like any other.
  for (const pending of updates) {
    const undo = ({ undo, undone }: Write) => [...undo.map((request) => ({ request })), ...undone];
    if (log.unsettled || !(await stage(pending, UNDOING, undo))) return false;
  }
  return true;
}

/** Judges updates that have no inverse by the state that they leave, and loads the data again. */
export async function auditAndReload(session: Session, audit: Audit, log: Log): Promise<boolean> {
  const updates = log.pending.splice(0).sort((a, b) => a.from - b.from);
  if (updates.length === 0) return true;
  session.options.observer?.status("checking the state");
  const answered = updates.filter(({ sample }) => sample.outcome === "unchecked");
  const doubt = log.unsettled
    ? "unchecked: a request broke off or timed out, so the store's state was not read"
    : answered.length < updates.length && "unchecked: an update failed, and may or may not have been applied";
  const showings = doubt
    ? answered.map((): Showing => ({ outcome: "unchecked", notes: [doubt] }))
    : await audit(answered.map(({ entry: { plan, choice }, from, to }) => ({ name: plan.name, choice, from, to })));
  session.options.signal.throwIfAborted();
  for (const [at, showing] of showings.entries()) log.settle(answered[at] as Pending, showing);
  if (log.unsettled) return false;
  await session.recover("the updates", false, false);
  return session.alive;
}
