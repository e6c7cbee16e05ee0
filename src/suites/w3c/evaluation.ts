/* The tests of what a query answers, and of what an update leaves. */
import type { Filing } from "../../evidence/run.js";
import { readAnswer } from "../../operations/answer.js";
import { deviating, deviationsOf, withHint } from "../../operations/check.js";
import { judgeExactly, RETYPED } from "../../operations/judge-exactly.js";
import { nQuads } from "../../operations/quads.js";
import { RDF_12 } from "../../operations/rdf12.js";
import type { Verdict } from "../../operations/reply.js";
import type { Trail } from "../../operations/trail.js";
import { faultOf } from "../../operations/whole-diff.js";
import { type Attempt, attemptOf, failed, uncounted } from "../../runner/attempt.js";
import type { QueryCase, RunnableCase, UpdateCase } from "./cases.js";
import type { Kept, Sent, Store } from "./store.js";

export const OPTIONAL = "the store lacks an optional feature";

const judged = (verdict: Verdict, sent: Sent): Attempt => attemptOf(withHint(verdict, sent.reply), sent.reply, sent);

/** The first that an answer lacks, of those without a blank node. */
function lackingSolution({ expected, received }: Filing): Trail["entailed"] {
  if (expected?.form !== "select" || !received) return undefined;
  const row = faultOf({ expected, received }).missing.find((cells) => !cells.some((cell) => cell?.startsWith("_:")));
  return row && Object.fromEntries(expected.variables.flatMap((name, at) => (row[at] ? [[name, row[at]]] : [])));
}

/**
 * Gives a wrong answer or a refusal its data. Without its query it is replayed by this suite, which is needed where a folder
 * of queries would not do: that takes no SPARQL 1.2 and no empty data, and excuses other datatypes and respelt data.
 */
export function filed(attempt: Attempt, given: RunnableCase, { respelt }: Kept): Attempt {
  if (!failed(attempt) || attempt.outcome === "unsupported") return attempt;
  const { kind, name, request, data } = given;
  const { message, filing } = attempt.explanation;
  const exact = respelt || message.includes(RETYPED);
  const version = name.startsWith("sparql12/") ? "1.2" : "1.1";
  const storable = data.quads.length > 0 && version === "1.1";
  const query = storable && !exact ? filing?.query : undefined;
  const update = kind === "update" ? request.text : undefined;
  const trail: Trail = {
    requests: [request.text],
    ...(version === "1.2" && { version }),
    entailment: request.entailment,
    entailed: request.entailment && filing && lackingSolution(filing),
    ...(exact && { exact }),
    ...(given.kind === "syntax" && !given.test.valid && { malformed: { version, update: given.test.update } }),
  };
  const whole = {
    ...filing,
    query,
    update,
    trail: query && !request.entailment ? undefined : trail,
    data: nQuads(data.parts.flat()),
  };
  return { ...attempt, explanation: { ...attempt.explanation, filing: whole } };
}

export async function tryQuery(store: Store, given: QueryCase): Promise<Attempt> {
  const { request, expected, test } = given;
  const sent = await store.send(request);
  const answer = readAnswer(sent.reply, expected.form, RDF_12);
  const verdict = deviating(judgeExactly(expected, answer, test.lax), deviationsOf(answer));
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
