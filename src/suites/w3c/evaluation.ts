/* The tests of what a query answers, and of what an update leaves. */
import { readAnswer } from "../../operations/answer.js";
import { deviating, deviationsOf, withHint } from "../../operations/check.js";
import { nQuads } from "../../operations/quads.js";
import { isOfRdf12, RDF_12 } from "../../operations/rdf12.js";
import type { Verdict } from "../../operations/reply.js";
import type { Answer } from "../../operations/request.js";
import { type Attempt, attemptOf, failed, uncounted } from "../../runner/attempt.js";
import type { QueryCase, RunnableCase, UpdateCase } from "./cases.js";
import { needsRdf12 } from "./contents.js";
import { judge, RETYPED } from "./judge.js";
import type { Kept, Sent, Store } from "./store.js";

export const OPTIONAL = "the store lacks an optional feature";

function hasRdf12(answer: Answer | undefined): boolean {
  if (!answer || answer.form === "ask") return false;
  return (answer.form === "graph" ? answer.triples : answer.rows).some((row) => row.some(isOfRdf12));
}

const judged = (verdict: Verdict, sent: Sent): Attempt => attemptOf(withHint(verdict, sent.reply), sent.reply, sent);

/**
 * Gives a wrong answer its data. Without its query it is replayed by this suite, which is needed where a folder of
 * queries would not do: that takes no RDF 1.2 and no empty data, and excuses other datatypes and respelt data.
 */
export function filed(attempt: Attempt, { kind, request, data }: RunnableCase, { respelt }: Kept): Attempt {
  if (kind === "syntax" || !failed(attempt) || !attempt.explanation.filing) return attempt;
  const { message, filing } = attempt.explanation;
  const excused = respelt || message.includes(RETYPED);
  const replays = data.quads.length > 0 && !needsRdf12(data) && !hasRdf12(filing.expected) && !excused;
  const update = kind === "update" ? request.text : undefined;
  const whole = { ...filing, query: replays ? filing.query : undefined, update, data: nQuads(data.parts.flat()) };
  return { ...attempt, explanation: { ...attempt.explanation, filing: whole } };
}

export async function tryQuery(store: Store, given: QueryCase): Promise<Attempt> {
  const { request, expected, test } = given;
  const sent = await store.send(request);
  const answer = readAnswer(sent.reply, expected.form, RDF_12);
  const verdict = deviating(judge(expected, answer, test.lax), deviationsOf(answer));
  if ("rows" in verdict || test.requires.length === 0) return judged(verdict, sent);
  return judged({ ...verdict, outcome: "unsupported", message: `${OPTIONAL}: ${test.requires.join(" or ")}` }, sent);
}

export async function tryUpdate(store: Store, given: UpdateCase): Promise<Attempt> {
  store.forget();
  const sent = await store.send(given.request);
  const readings = await store.read(given.after);
  for (const { verdict, ...reading } of readings) {
    if ("rows" in verdict) continue;
    const text = `${sent.text.trim()}\n\n# reading back after the update\n${reading.text}`;
    const message = `reading back after the update: ${verdict.message}`;
    return judged({ ...verdict, message }, { ...reading, text, rewrites: sent.rewrites });
  }
  const deviations = readings.flatMap(({ verdict }) => ("rows" in verdict ? verdict.deviations : []));
  return uncounted(attemptOf({ outcome: "correct", rows: 0, deviations }, sent.reply, sent));
}
