import { readFileSync, statSync } from "node:fs";
import { InputError, messageOf } from "../../errors.js";
import type { Answer } from "../../operations/answer.js";
import { KEPT_ROWS } from "../../operations/expected.js";
import { judgeAnswer } from "../../operations/judge.js";
import type { Request } from "../../operations/operation.js";
import type { Latitude } from "../../operations/reference/latitude.js";
import { expectedFrom, scanOptionsOf, type Wider, widerQuery } from "../../operations/reference/standards.js";
import { type Reply, SystemFailure } from "../../operations/reply.js";
import { type QueryForm, scanReply } from "../../operations/scan.js";
import { SPILL, Spill } from "../../operations/spill.js";
import type { Summary } from "../../operations/standard.js";
import { ANSWER_TYPES } from "./folder.js";
import { extensionOf } from "./text.js";

/** A system that holds the data and is asked for its answers. Its faults are thrown as `SystemFailure`s. */
export interface Oracle {
  readonly name: string;
  ask(request: Request): Promise<Reply>;
  /** Applies an update, lets `look` query the result, and brings the data back. */
  after<Result>(update: Request, look: () => Promise<Result>): Promise<Result>;
}

/** An answer that a file or an oracle gives as right. */
export interface Claim {
  readonly answer: Answer | Summary;
  readonly wider?: Wider;
}

/** The rows of an oracle's answer without LIMIT that are looked at. */
export const WIDER_ROWS = { most: 100_000 };

async function read(reply: Reply, request: Request, latitude: Latitude): Promise<Answer | Summary> {
  const answer = await scanReply(reply, request.form as QueryForm, scanOptionsOf(latitude, KEPT_ROWS.most));
  if (reply.hint) throw new SystemFailure("error", `its answer may be incomplete (${reply.hint.says})`);
  return answer;
}

export async function readExpected(path: string, request: Request, latitude: Latitude): Promise<Answer | Summary> {
  try {
    const long = statSync(path).size > SPILL.aboveBytes;
    const content = long ? { body: Buffer.alloc(0), spill: Spill.of(path) } : { body: readFileSync(path) };
    return await read(
      { seconds: 0, mediaType: ANSWER_TYPES.get(extensionOf(path)) ?? "", ...content },
      request,
      latitude,
    );
  } catch (error) {
    const fix = "give SELECT and ASK a .srj or .srx file, and CONSTRUCT and DESCRIBE a .ttl or .nt file, in UTF-8";
    throw new InputError(`${path}: ${messageOf(error).replace("the reply", "the file")}`, fix);
  }
}

/** Asks the oracle what else could be right. */
export async function widen(
  oracle: Oracle,
  request: Request,
  latitude: Latitude,
  answer: Answer | Summary,
): Promise<Wider | undefined> {
  const { most } = WIDER_ROWS;
  if (answer.form !== "select") return undefined;
  const limit = Math.max(most, (latitude.select?.offset ?? 0) + answer.rows.length) + 1;
  const text = limit <= KEPT_ROWS.most && widerQuery(latitude, answer, limit);
  if (!text) return undefined;
  try {
    const table = await read(await oracle.ask({ ...request, text }), request, latitude);
    if (table.form !== "select") return undefined;
    const wider = { table, complete: table.rows.length < limit };
    // The answer that is known to be right must be among those that the wider one allows.
    const expected = expectedFrom(latitude, answer, wider);
    return typeof expected === "string" || judgeAnswer(answer, expected).outcome === "wrong" ? undefined : wider;
  } catch (error) {
    if (error instanceof SystemFailure) return undefined;
    throw error;
  }
}

export function oracleFailed(oracle: Oracle, error: unknown): string {
  if (!(error instanceof SystemFailure)) throw error;
  return `the oracle ${oracle.name} gave no answer: ${error.message.split("\n", 1).join("").slice(0, 300)}`;
}

/** The oracle's answer, or why there is none. */
export async function askOracle(
  oracle: Oracle,
  request: Request,
  latitude: Latitude,
): Promise<Answer | Summary | string> {
  try {
    return await read(await oracle.ask(request), request, latitude);
  } catch (error) {
    return oracleFailed(oracle, error);
  }
}
