import { groupAt } from "../../evidence/load-summary.js";
import type { Strain } from "../../evidence/run.js";
import type { Reply } from "../../operations/reply.js";
import { type Attempt, type Failure, failed, failureOf, judge } from "../../runner/attempt.js";
import { carryOut } from "../../runner/exchange.js";
import type { Connection } from "../../systems/system.js";
import type { Log, Timing } from "./log.js";
import type { Entry, ExchangeEntry, RequestEntry, Source } from "./pool.js";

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

function timedOut(entry: Entry, message: string): Failure {
  const prepared = "prepared" in entry ? entry.prepared : undefined;
  const explanation = { message, request: prepared?.text, fix: "lower --rate, or raise --timeout" };
  return { outcome: "timeout", explanation, rewrites: prepared?.rewrites ?? [], unsettled: false };
}

/** An attempt, and the instant at which its clock stopped. */
interface Tried {
  readonly attempt: Attempt;
  readonly answered: number;
}

/** Of a reply that has just come. */
const arrivalOf = ({ inflatingSeconds = 0 }: Reply): number => performance.now() - inflatingSeconds * 1e3;

/** A stretch of time in which requests are sent, checked and logged. Its clock starts when it is made. */
export class Window {
  /** This and every other instant is a `performance.now()`. */
  readonly opened = performance.now();
  /** The sum of the times of the requests that were answered. */
  answeredSeconds = 0;

  constructor(readonly options: WindowOptions) {}

  /** Sends a request, timed from when it was due. False if the system may be dead or still working on it. */
  async send(entry: Entry, due: number): Promise<boolean> {
    const { timeoutSeconds, log } = this.options;
    const { sent, plan } = entry;
    entry.sent = true;
    log.written ||= plan.kind === "write";
    const from = performance.now();
    const { answered, ...tried } = await ("prepared" in entry ? this.#request(entry) : this.#exchange(entry));
    const seconds = (answered - due) / 1e3;
    const late = !failed(tried.attempt) && seconds > timeoutSeconds;
    const attempt = late ? timedOut(entry, `answered more than ${timeoutSeconds} s after it was due`) : tried.attempt;
    if (!failed(attempt)) this.answeredSeconds += seconds;
    const sample = log.add(entry, this.#timing(due, seconds), attempt, sent);
    if (plan.kind === "write") log.pending.push({ entry, sample, from, to: performance.now() });
    return !(failed(attempt) && attempt.unsettled);
  }

  async #request(entry: RequestEntry): Promise<Tried> {
    const { prepared, operation, contested, accepted } = entry;
    const { timeoutSeconds, log } = this.options;
    const reply = await prepared
      .send(timeoutSeconds)
      .catch((error) => failureOf(error, prepared.text, prepared.rewrites));
    if ("outcome" in reply) return { attempt: reply, answered: performance.now() };
    const answered = arrivalOf(reply);
    const by = (log.written && contested) || operation;
    if (accepted?.by === by && sameReply(accepted.attempt.reply, reply)) return { attempt: accepted.attempt, answered };
    const attempt = await judge(reply, by, prepared);
    if (!failed(attempt) && !reply.spill && reply.body.length <= KEPT_REPLY_BYTES) entry.accepted = { by, attempt };
    return { attempt, answered };
  }

  /** The clock runs while a request is under way, and not while the client works between two, or checks the answer. */
  async #exchange({ operation, connection }: ExchangeEntry): Promise<Tried> {
    let answered = performance.now();
    const prepare: Connection["prepare"] = (request) => {
      const prepared = connection.prepare(request);
      async function send(seconds: number): Promise<Reply> {
        const from = performance.now();
        const reply = await prepared.send(seconds);
        answered += arrivalOf(reply) - from;
        return reply;
      }
      return { text: prepared.text, rewrites: prepared.rewrites, send };
    };
    const attempt = await carryOut({ prepare }, operation, this.options.timeoutSeconds);
    return { attempt, answered };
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
