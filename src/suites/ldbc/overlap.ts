/* Answers that differ from those at their place in the script, and were given while writes were under way. */
import type { Cells } from "../../operations/cell.js";
import { compareRows, type ResultRule } from "../../operations/typed-rows.js";
import type { Span } from "./dispatch.js";
import type { Consult } from "./reference.js";
import { keyOf, type Rulings } from "./transcript.js";
import type { Call } from "./workload.js";

export interface Doubt extends Span {
  readonly call: Call;
  readonly rows: readonly Cells[];
}

export type Finding =
  | { readonly outcome: "correct" | "unchecked"; readonly note: string }
  | { readonly outcome: "wrong"; readonly note?: undefined };

/** The writes, and each doubted read after each number of them in its span. */
async function* inEachState(calls: AsyncIterable<Call>, doubts: readonly Doubt[]): AsyncGenerator<Call> {
  const last = doubts.reduce((most, { to }) => Math.max(most, to), 0);
  let written = 0;
  const due = (): Call[] => doubts.flatMap(({ call, from, to }) => (from <= written && written <= to ? call : []));
  yield* due();
  for await (const call of calls) {
    if (call.operation.kind === "read") continue;
    if (++written > last) return;
    yield call;
    yield* due();
  }
}

/** Asks the reference about every state that some answers may have come from. */
export async function statesBehind(
  doubts: readonly Doubt[],
  calls: AsyncIterable<Call>,
  consult: Consult,
): Promise<Rulings["answers"]> {
  return doubts.length === 0 ? new Map() : (await consult(inEachState(calls, doubts))).answers;
}

/** A system need not answer from one snapshot, so an answer is wrong only if no write in its span bears on it. */
export function findingOn({ call, rows, from, to }: Doubt, answers: Rulings["answers"]): Finding {
  const rule = call.operation.result as ResultRule;
  const agree = (right: readonly Cells[], other: readonly Cells[]): boolean =>
    compareRows(right, other, rule).outcome === "correct";
  const states = Array.from({ length: to - from + 1 }, (_, at) => answers.get(keyOf(from + at, call)));
  const known = states.filter((state) => state !== undefined);
  if (known.some((state) => agree(state, rows)))
    return { outcome: "correct", note: "checked against the reference, in each state that writes under way made" };
  if (known.length < states.length)
    return { outcome: "unchecked", note: "unchecked: the reference lacks the states that writes under way made" };
  if (known.every((state) => agree(state, known[0] ?? []))) return { outcome: "wrong" };
  return { outcome: "unchecked", note: "unchecked: writes under way changed an answer, which fits no single state" };
}
