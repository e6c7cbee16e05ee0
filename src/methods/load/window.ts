import { groupAt } from "../../evidence/load-summary.js";
import type { Strain } from "../../evidence/run.js";
import type { Reply } from "../../operations/reply.js";
import { type Attempt, type Failure, failed, failureOf, judge } from "../../runner/attempt.js";
import type { Log, Timing } from "./log.js";
import type { Entry, Source } from "./pool.js";

/** A reply up to this size is kept once it has passed, which bounds the pool's memory. */
const KEPT_REPLY_BYTES = 32 * 1024;

export interface WindowOptions {
  readonly phase: Timing["phase"];
  readonly seconds: number;
  readonly maxRequests: number;
  readonly source: Source;
  readonly log: Log;
  readonly timeoutSeconds: number;
  readonly signal: AbortSignal;
}

/** A reply that spilled to a file has an empty body, and equals no other. */
function sameReply(one: Reply, other: Reply): boolean {
  if (one.spill || other.spill || one.hint || other.hint) return false;
  if (one.deviations?.join() !== other.deviations?.join()) return false;
  return one.mediaType === other.mediaType && one.body.equals(other.body);
}

function timedOut({ prepared }: Entry, message: string): Failure {
  const explanation = { message, request: prepared.text, fix: "lower --rate, or raise --timeout" };
  return { outcome: "timeout", explanation, rewrites: prepared.rewrites, unsettled: false };
}

/** A stretch of time in which requests are sent, checked and logged. Its clock starts when it is made. */
export class Window {
  /** This and every other instant is a `performance.now()`. */
  readonly opened = performance.now();
  /** The sum of the times of the requests that were answered. */
  answeredSeconds = 0;

  constructor(readonly options: WindowOptions) {}

  /** Sends a request, timed from when it was due. False if the system may be dead or still working on it. */
  async send(entry: Entry, due: number): Promise<boolean> {
    const { prepared, operation, accepted, sent } = entry;
    const { timeoutSeconds, log } = this.options;
    entry.sent = true;
    const reply = await prepared
      .send(timeoutSeconds)
      .catch((error) => failureOf(error, prepared.text, prepared.rewrites));
    const seconds = (performance.now() - due) / 1e3 - ("outcome" in reply ? 0 : (reply.inflatingSeconds ?? 0));

    let attempt: Attempt;
    if ("outcome" in reply) attempt = reply;
    else if (accepted && !reply.spill && sameReply(accepted.reply, reply)) attempt = accepted;
    else {
      attempt = await judge(reply, operation, prepared);
      if (!failed(attempt) && !reply.spill && reply.body.length <= KEPT_REPLY_BYTES) entry.accepted = attempt;
    }
    if (!failed(attempt) && seconds > timeoutSeconds) {
      attempt = timedOut(entry, `answered more than ${timeoutSeconds} s after it was due`);
    }
    if (!failed(attempt)) this.answeredSeconds += seconds;
    const sample = log.add(entry, this.#timing(due, seconds), attempt, sent);
    if (operation.kind === "write") log.pending.push({ entry, sample });
    return !(failed(attempt) && attempt.unsettled);
  }

  /** A request that was due and never sent is a failure, not a gap in the samples. */
  forfeit(entry: Entry, due: number, why: string): void {
    this.options.log.add(entry, this.#timing(due, 0), timedOut(entry, `never sent: ${why}`), false);
  }

  #timing(due: number, seconds: number): Timing {
    const start = (due - this.opened) / 1e3;
    return { phase: this.options.phase, group: groupAt(start, this.options.seconds), start, seconds };
  }
}

/** How a loop went. */
export interface Drive {
  /** The window's length, or less if the requests ran out first. */
  readonly windowSeconds: number;
  readonly requests: number;
  readonly strain: Strain;
}
