import { setImmediate } from "node:timers/promises";
import { counted } from "../counted.js";
import { readAnswer } from "../operations/answer.js";
import { checkReply } from "../operations/check.js";
import { difference } from "../operations/difference.js";
import { type Instance, instancesIn, patternOf } from "../operations/instance-pieces.js";
import type { Expectation, Request } from "../operations/operation.js";
import type { Reply } from "../operations/reply.js";
import type { Connection } from "../systems/system.js";
import { ask, type Failure, failed, failureOf, judge } from "./attempt.js";
import { tripleCount } from "./count.js";

/** Half of Virtuoso's usual limit on an answer, and too few to show in a store's memory. */
const PIECE_TRIPLES = 5000;
/** A piece that takes longer is probably found by a scan of all the data, so larger pieces take little longer. */
const SLOW_SECONDS = 0.5;

/** Why the state could not be compared. The store is not at fault. */
export interface Unchecked {
  readonly outcome: "unchecked";
  readonly reason: string;
}

export interface StateOptions {
  readonly timeoutSeconds: number;
  /** For the whole comparison. */
  readonly bulkSeconds: number;
  readonly signal: AbortSignal;
  onProgress(triples: number): void;
}

const asReply = (lines: readonly string[]): Reply => ({
  seconds: 0,
  mediaType: "application/n-triples",
  body: Buffer.from(lines.join("\n"), "latin1"),
});

function expecting(lines: readonly string[]): Expectation {
  return { rule: "isomorphic", triples: readAnswer(asReply(lines), "graph").triples };
}

/** Most lines come back as they were written. Only the others are parsed: blank nodes, and a store's own spellings. */
function holds(reply: Reply, lines: readonly string[]): boolean {
  if (reply.mediaType !== "application/n-triples")
    return checkReply(reply, "graph", expecting(lines)).outcome === "correct";
  const unseen = new Set(lines);
  const others = reply.body
    .toString("latin1")
    .split("\n")
    // Virtuoso parts the terms with tabs.
    .map((line) => (line.includes("\t") ? line.replace(/^(\S+)\t(\S+)\t/, "$1 $2 ") : line))
    .filter((line) => line.includes("_:") || !unseen.delete(line));
  if (checkReply(asReply(others), "graph", expecting([...unseen])).outcome === "correct") return true;
  // A store may write a triple twice.
  return checkReply(reply, "graph", expecting(lines)).outcome === "correct";
}

/** A store that reasons shows more than it was given. */
function includes(reply: Reply, lines: readonly string[]): boolean {
  if (checkReply(reply, "graph", undefined).outcome === "error") return false;
  return (
    difference(readAnswer(asReply(lines), "graph").triples, readAnswer(reply, "graph").triples).missing.length === 0
  );
}

/** Some instances that have been asked for. */
interface Piece {
  readonly size: number;
  readonly lines: readonly string[];
  readonly pattern: string;
  readonly request: Request;
  readonly reply: Promise<Reply | Failure>;
}

/** An HTTP request is written in the turn of the event loop after that in which it was made. */
async function untilSent(): Promise<void> {
  await setImmediate();
  await setImmediate();
}

class Comparison {
  /** Lowered whenever a piece does not come back whole, until it does or is one instance. */
  private most = PIECE_TRIPLES;
  private ceiling = 8 * PIECE_TRIPLES;
  private done = 0;
  /** The piece at the front, if it has been asked for. There is never more than one request under way. */
  private ahead?: Piece;
  private readonly deadline: number;

  constructor(
    private readonly connection: Connection,
    private readonly options: StateOptions,
  ) {
    this.deadline = performance.now() + options.bulkSeconds * 1e3;
  }

  /** Takes pieces off the front. Unless they are the `last`, it leaves the instances that do not fill one. */
  async work(waiting: Instance[], last: boolean): Promise<Failure | Unchecked | undefined> {
    while (waiting.length > 0) {
      this.options.signal.throwIfAborted();
      if (!this.ahead && performance.now() > this.deadline) {
        return this.unchecked(`the store did not give its triples within ${Math.round(this.options.bulkSeconds)} s`);
      }
      const piece = this.ahead ?? this.begin(waiting, 0, last);
      if (!piece) break;
      const { size, lines, pattern, request } = piece;
      const reply = await piece.reply;
      this.ahead = undefined;
      if ("outcome" in reply && reply.unsettled) return reply;
      if (!("outcome" in reply) && performance.now() <= this.deadline) {
        // The store works on the next piece while we compare this one.
        this.ahead = this.begin(waiting, size, last);
        await untilSent();
      }
      if (!("outcome" in reply) && (this.connection.entails ? includes : holds)(reply, lines)) {
        waiting.splice(0, size);
        this.done += lines.length;
        this.options.onProgress(this.done);
        const slow = reply.seconds > SLOW_SECONDS && reply.seconds < this.options.timeoutSeconds / 8;
        if (slow) this.most = Math.min(2 * this.most, this.ceiling);
        // More of the file is read meanwhile, too.
        if (!last && !this.cut(waiting, this.ahead?.size ?? 0, false)) break;
        continue;
      }
      const dropped = await this.ahead?.reply;
      this.ahead = undefined;
      if (dropped && "outcome" in dropped && dropped.unsettled) return dropped;
      if (size > 1) {
        this.ceiling = lines.length >> 1;
        this.most = this.ceiling;
      } else if ("outcome" in reply) return this.unchecked(reply.explanation.message);
      else return this.verdictOn(reply, request, pattern, lines);
    }
    return undefined;
  }

  /** Waits for a request that is still under way. */
  async close(): Promise<void> {
    await this.ahead?.reply.catch(() => {});
  }

  /** The instances of the piece that starts at `first`. Only the `last` may fail to fill one. */
  private cut(waiting: readonly Instance[], first: number, last: boolean): Instance[] | undefined {
    let [end, triples] = [first, 0];
    for (; end < waiting.length; end++) {
      triples += waiting[end]?.lines.length ?? 0;
      if (triples > this.most) return waiting.slice(first, Math.max(end, first + 1));
    }
    return last && end > first ? waiting.slice(first) : undefined;
  }

  private begin(waiting: readonly Instance[], first: number, last: boolean): Piece | undefined {
    const instances = this.cut(waiting, first, last);
    if (!instances) return undefined;
    const pattern = patternOf(instances);
    const request: Request = { dialect: "sparql", form: "graph", text: `CONSTRUCT { ?s ?p ?o } WHERE { ${pattern} }` };
    const reply = this.send(request);
    // A fault of ours is thrown where the reply is waited for.
    reply.catch(() => {});
    const lines = ([] as string[]).concat(...instances.map((instance) => instance.lines));
    return { size: instances.length, lines, pattern, request, reply };
  }

  private async send(request: Request): Promise<Reply | Failure> {
    try {
      return await this.connection.prepare(request).send(this.options.timeoutSeconds);
    } catch (error) {
      return failureOf(error, request.text);
    }
  }

  private unchecked(cause: string): Unchecked {
    return {
      outcome: "unchecked",
      reason: `the state after the updates was not checked past ${counted(this.done, "triple")}: ${cause}`,
    };
  }

  /** One instance is not as it was loaded. The store's own count tells a changed state from an answer that was cut off. */
  private async verdictOn(
    reply: Reply,
    request: Request,
    pattern: string,
    lines: readonly string[],
  ): Promise<Failure | Unchecked> {
    const attempt = await judge(reply, { request, expected: expecting(lines) }, { text: request.text, rewrites: [] });
    if (!failed(attempt)) throw new Error("an answer was both right and wrong");
    const { message } = attempt.explanation;
    if (attempt.outcome !== "wrong") return this.unchecked(message);
    const given = readAnswer(reply, "graph").triples.length;
    const text = `SELECT (COUNT(*) AS ?triples) WHERE { SELECT DISTINCT ?s ?p ?o WHERE { ${pattern} } }`;
    const asGiven = { request: { ...request, form: "select", text }, expected: tripleCount(given).expected } as const;
    const count = await ask(this.connection, asGiven, this.options.timeoutSeconds);
    if (failed(count)) {
      const cut = `the store cuts an answer off at ${counted(given, "triple")}; raise its limit on results`;
      return count.unsettled ? count : this.unchecked(count.outcome === "wrong" ? cut : count.explanation.message);
    }
    const subject = readAnswer(asReply(lines), "graph").triples[0]?.[0];
    const explanation = { ...attempt.explanation, message: `${subject} is not as it was loaded: the store ${message}` };
    return { ...attempt, explanation };
  }
}

/**
 * Asks a store for every triple of a file that `instancesIn` can read, piece by piece. A store that gives them all, and
 * counts no others, holds just the file.
 */
export async function compareState(
  connection: Connection,
  path: string,
  options: StateOptions,
): Promise<Failure | Unchecked | undefined> {
  const comparison = new Comparison(connection, options);
  const waiting: Instance[] = [];
  try {
    for await (const instances of instancesIn(path)) {
      for (const instance of instances) waiting.push(instance);
      const found = await comparison.work(waiting, false);
      if (found) return found;
    }
    return await comparison.work(waiting, true);
  } finally {
    await comparison.close();
  }
}
