import type { z } from "zod";
import { attempt, HarnessFault } from "../../errors.js";
import { exhaustionIn, type Resource } from "../../operations/exhaustion.js";
import { SystemFailure } from "../../operations/reply.js";
import { Spill } from "../../operations/spill.js";
import { valueJson } from "../../operations/value.js";
import { scrub } from "../../secrets/scrub.js";
import type { Child } from "../process/child.js";
import { afterSeconds, settlesWithin } from "../process/deadline.js";
import { envelope, partHeader, type Question } from "./messages.js";

/** Half the longest string that V8 can hold. Longer results come in parts. */
const LINE_LIMIT_BYTES = 256 * 2 ** 20;
const NEWLINE = 0x0a;

/** A question as bytes, from just after its id to the end of the line. */
export interface Encoded {
  readonly op: Question["op"];
  readonly rest: Buffer;
}

export function encode(question: Question): Encoded {
  const parameters = "parameters" in question ? question.parameters : undefined;
  const fields = JSON.stringify({ ...question, parameters: undefined }).slice(1, -1);
  const bound = parameters ? `,"parameters":${valueJson(parameters)}` : "";
  return { op: question.op, rest: Buffer.from(`${fields}${bound}}\n`) };
}

/** What came ahead of a reply, by name. */
export type Parts = Map<string, Spill>;

interface Arrival {
  readonly message: unknown;
  /** `performance.now()` when the last byte came. */
  readonly at: number;
}

interface Waiter {
  resolve(arrival: Arrival): void;
  reject(failure: SystemFailure | HarnessFault): void;
  readonly parts: Parts;
}

/** Requests and replies over the pipes of one adapter process. Whatever breaks the protocol kills the process. */
export class Channel {
  readonly #waiting = new Map<number, Waiter>();
  #pieces: Buffer[] = [];
  #pieceBytes = 0;
  /** The part whose bytes are arriving. */
  #part: { readonly spill: Spill; left: number } | undefined;
  #lastId = 0;
  #broken: string | undefined;
  #exhausted: Resource | undefined;

  constructor(
    private readonly name: string,
    readonly child: Child,
  ) {
    child.output.on("data", (chunk: Buffer) => this.#receive(chunk, performance.now()));
    const drained = new Promise((resolve) => child.output.once("close", resolve));
    void child.ended.then(async (how) => {
      // Its last reply may still be in the pipe.
      await settlesWithin(1, drained);
      if (this.#broken === undefined) this.#exhausted = child.exhaustion();
      this.#break(how);
    });
  }

  /** Whether it is alive and has nothing to do. */
  get idle(): boolean {
    return this.#broken === undefined && this.child.running && this.#waiting.size === 0;
  }

  /** Resolves to the reply, the seconds from the write to the last byte of the reply's line, and its parts. */
  async ask<T>(question: Encoded, schema: z.ZodType<T>, timeoutSeconds: number): Promise<[T, number, Parts]> {
    if (this.#broken !== undefined) throw new SystemFailure("error", this.#broken, "unsettled", this.#exhausted);
    const id = ++this.#lastId;
    const line = Buffer.concat([Buffer.from(`{"id":${id},`), question.rest]);
    const parts: Parts = new Map();
    const arrival = new Promise<Arrival>((resolve, reject) => this.#waiting.set(id, { resolve, reject, parts }));
    arrival.catch(() => {
      for (const part of parts.values()) part.close();
    });
    const late = `did not answer ${question.op} within ${timeoutSeconds} s and was killed`;
    const timer = afterSeconds(timeoutSeconds, () => this.#break(late + this.#unfinishedLine(), id));
    const input = this.child.input;

    const start = performance.now();
    input.write(line);
    const { message, at } = await arrival.finally(() => clearTimeout(timer));

    const parsed = schema.safeParse(message);
    if (parsed.success) return [parsed.data, (at - start) / 1000, parts];
    throw this.fail(`sent a bad reply to ${question.op}: ${describe(parsed.error)}`);
  }

  /** Gives the adapter up, and returns the failure to throw. */
  fail(cause: string): SystemFailure {
    return new SystemFailure("error", this.#break(cause), "unsettled");
  }

  #receive(chunk: Buffer, at: number): void {
    let from = 0;
    while (from < chunk.length && this.#broken === undefined) {
      if (this.#part?.left) {
        const bytes = chunk.subarray(from, from + this.#part.left);
        this.#part.spill.append(bytes);
        this.#part.left -= bytes.length;
        from += bytes.length;
        continue;
      }
      const end = chunk.indexOf(NEWLINE, from);
      const piece = chunk.subarray(from, end < 0 ? chunk.length : end);
      this.#pieces.push(piece);
      this.#pieceBytes += piece.length;
      if (this.#pieceBytes > LINE_LIMIT_BYTES) {
        this.#break(`wrote a line of more than ${LINE_LIMIT_BYTES / 2 ** 20} MiB; send such a result in parts`);
      }
      if (end < 0) return;
      const line = Buffer.concat(this.#pieces).toString().trim();
      this.#pieces = [];
      this.#pieceBytes = 0;
      if (line !== "") this.#deliver(line, at);
      from = end + 1;
    }
  }

  #deliver(line: string, at: number): void {
    const message: unknown = attempt(() => JSON.parse(line));
    const head = envelope.safeParse(message);
    if (!head.success) {
      const detail = message instanceof Object ? ` (${describe(head.error)})` : "";
      this.#break(
        `wrote ${this.#quote(line)} to standard output, which is not a reply${detail}; send logs to standard error`,
      );
      return;
    }
    const { id, error } = head.data;
    const waiter = this.#waiting.get(id);
    const exhausted = error && (error.exhausted ?? exhaustionIn(error.message));
    const header = "part" in Object(message) ? partHeader.safeParse(message) : undefined;
    if (!waiter) {
      this.#break(`sent a reply with id ${id}, which no request is waiting for`);
    } else if (header?.success) {
      const spill = waiter.parts.get(header.data.part) ?? Spill.create();
      waiter.parts.set(header.data.part, spill);
      this.#part = { spill, left: header.data.bytes };
    } else if (error?.harness) {
      this.#waiting.delete(id);
      waiter.reject(new HarnessFault(this.#break(`met a fault in our adapter: ${error.message}`)));
    } else if (error?.fatal) {
      this.#exhausted = exhausted;
      this.#break(`cannot go on: ${scrub(error.message, "echo")}`);
    } else {
      this.#waiting.delete(id);
      if (!error) waiter.resolve({ message, at });
      else {
        const text = `${this.name}: ${scrub(error.message, "echo")}`;
        waiter.reject(new SystemFailure(error.unsupported ? "unsupported" : "error", text, "ready", exhausted));
      }
    }
  }

  /** The first cause is the one that every request hears. */
  #break(cause: string, lateId?: number): string {
    this.#broken ??= this.child.explain(`${this.name} ${cause}`);
    this.child.signal("SIGKILL");
    for (const [id, waiter] of this.#waiting) {
      waiter.reject(new SystemFailure(id === lateId ? "timeout" : "error", this.#broken, "unsettled", this.#exhausted));
    }
    this.#waiting.clear();
    this.#pieces = [];
    return this.#broken;
  }

  #unfinishedLine(): string {
    const [first] = this.#pieces;
    return first ? ` (it had written ${this.#quote(first.toString())} without ending the line)` : "";
  }

  #quote(text: string): string {
    const safe = scrub(text, "echo");
    return JSON.stringify(safe.length > 120 ? `${safe.slice(0, 120)}…` : safe);
  }
}

function describe(error: z.ZodError): string {
  return error.issues
    .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message))
    .join("; ");
}
