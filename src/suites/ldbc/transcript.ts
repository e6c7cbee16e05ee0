import { hash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import type { RowCounts } from "../../datasets/tables/schema.js";
import { type Cells, showCell } from "../../operations/cell.js";
import type { Call, LdbcOperation, Model, TripleDigest } from "./workload.js";

/** What a system answered, by the number of writes before a call and the call itself, and what it held at the end. */
export interface Transcript {
  readonly system: string;
  readonly answers: Map<string, readonly Cells[]>;
  counts?: RowCounts;
}

/** What the reference answered. Each reason completes "the reference has no answer: …". */
export interface Rulings extends Omit<Transcript, "system"> {
  /** Why it left out an operation from some call on. */
  readonly refused: Map<LdbcOperation, string>;
  /** Why it left out everything from some call on. */
  stopped?: string;
  state?: TripleDigest;
}

/** A model cannot say what is right. */
export class NoAnswer extends Error {}

export interface Budget {
  readonly seconds: number;
  readonly signal: AbortSignal;
  onCall?(made: number, call: Call): void;
}

/** Calls between two looks for an interrupt, and the answers that are held in memory. */
const BREATH = 64;
const MOST_ROWS = 2_000_000;

export function requestOf({ parameters }: Call): string {
  return hash("sha1", showCell(parameters), "base64");
}

export function keyOf(written: number, call: Call): string {
  return `${written} ${call.operation.name} ${requestOf(call)}`;
}

export function noRulings(stopped?: string): Rulings {
  return { answers: new Map(), refused: new Map(), stopped };
}

async function answer(model: Model, key: string, call: Call, { answers, refused }: Rulings): Promise<number> {
  if (answers.has(key) || refused.has(call.operation)) return 0;
  try {
    const rows = await model.call(call);
    answers.set(key, rows);
    return 1 + rows.length;
  } catch (error) {
    if (!(error instanceof NoAnswer)) throw error;
    refused.set(call.operation, error.message);
    return 0;
  }
}

/** Takes a model through some calls, as far as its budget goes. */
export async function rulingsOf(
  open: () => Promise<Model>,
  calls: AsyncIterable<Call> | Iterable<Call>,
  { seconds, signal, onCall }: Budget,
): Promise<Rulings & { written: number }> {
  const rulings = { ...noRulings(), written: 0 };
  const deadline = performance.now() + seconds * 1e3;
  const keepToBudget = (): void => {
    if (performance.now() >= deadline)
      throw new NoAnswer(`it is past its ${seconds} s, which --reference-time can raise`);
  };
  let model: Model | undefined;
  try {
    keepToBudget();
    model = await open();
    let [made, held] = [0, 0];
    for await (const call of calls) {
      if (++made % BREATH === 0) await setImmediate(undefined, { signal });
      onCall?.(made, call);
      keepToBudget();
      if (held > MOST_ROWS)
        throw new NoAnswer(`it holds no more than ${MOST_ROWS.toLocaleString("en")} rows of answers`);
      if (call.operation.kind === "read") held += await answer(model, keyOf(rulings.written, call), call, rulings);
      else await model.call(call).then(() => rulings.written++);
    }
    if (rulings.written > 0) rulings.counts = await model.counts();
    if (rulings.written > 0) rulings.state = await model.state?.();
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof NoAnswer)) throw error;
    rulings.stopped = error.message;
  } finally {
    await model?.close?.();
  }
  return rulings;
}
