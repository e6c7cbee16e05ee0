/* The tests of what a query answers, and of what an update leaves. */
import { readAnswer } from "../../operations/answer.js";
import { deviating, deviationsOf, withHint } from "../../operations/check.js";
import { isOfRdf12, RDF_12 } from "../../operations/rdf12.js";
import type { Verdict } from "../../operations/reply.js";
import type { Answer } from "../../operations/request.js";
import { type Attempt, attemptOf, failed, uncounted } from "../../runner/attempt.js";
import type { QueryCase, UpdateCase } from "./cases.js";
import { linesOf, needsRdf12 } from "./contents.js";
import { judge, RETYPED } from "./judge.js";
import type { Sent, Store } from "./store.js";

export const OPTIONAL = "the store lacks an optional feature";

function hasRdf12(answer: Answer | undefined): boolean {
  if (!answer || answer.form === "ask") return false;
  return (answer.form === "graph" ? answer.triples : answer.rows).some((row) => row.some(isOfRdf12));
}

/** Gives a wrong answer its data. A folder of queries cannot replay one about RDF 1.2 or datatypes, so the suite does. */
function filed(verdict: Verdict, sent: Sent, { kind, request, data }: QueryCase | UpdateCase): Attempt {
  const attempt = attemptOf(withHint(verdict, sent.reply), sent.reply, sent);
  if (!failed(attempt) || !attempt.explanation.filing) return attempt;
  const { message, filing } = attempt.explanation;
  const replays = !needsRdf12(data) && !hasRdf12(filing.expected) && !message.includes(RETYPED);
  const update = kind === "update" ? request.text : undefined;
  const whole = { ...filing, query: replays ? filing.query : undefined, update, data: linesOf(data.parts.flat()) };
  return { ...attempt, explanation: { ...attempt.explanation, filing: whole } };
}

export async function tryQuery(store: Store, given: QueryCase): Promise<Attempt> {
  const { request, expected, test } = given;
  const sent = await store.send(request);
  const answer = readAnswer(sent.reply, expected.form, RDF_12);
  const verdict = deviating(judge(expected, answer, test.lax), deviationsOf(answer));
  if ("rows" in verdict || test.requires.length === 0) return filed(verdict, sent, given);
  return filed(
    { ...verdict, outcome: "unsupported", message: `${OPTIONAL}: ${test.requires.join(" or ")}` },
    sent,
    given,
  );
}

export async function tryUpdate(store: Store, given: UpdateCase): Promise<Attempt> {
  store.forget();
  const sent = await store.send(given.request);
  const readings = await store.read(given.after);
  for (const { verdict, ...reading } of readings) {
    if ("rows" in verdict) continue;
    const text = `${sent.text.trim()}\n\n# reading back after the update\n${reading.text}`;
    const message = `reading back after the update: ${verdict.message}`;
    return filed({ ...verdict, message }, { ...reading, text, rewrites: sent.rewrites }, given);
  }
  const deviations = readings.flatMap(({ verdict }) => ("rows" in verdict ? verdict.deviations : []));
  return uncounted(attemptOf({ outcome: "correct", rows: 0, deviations }, sent.reply, sent));
}
