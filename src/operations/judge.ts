import { collectGarbage } from "../collect-garbage.js";
import { counted } from "../counted.js";
import { type Allowed, exampleOf, sizeOf as sizeAllowed } from "../reference/sparql/allowed.js";
import { byValue, TRUE } from "../reference/sparql/literals.js";
import { acceptedBy, hashOfReply, noteAccepted } from "./accepted.js";
import type { Answer } from "./answer.js";
import {
  alignRows,
  compare,
  deviating,
  deviationsOf,
  misshared,
  otherVariables,
  sizeOf,
  withHint,
  wrongSize,
} from "./check.js";
import { difference, printable, rowByValue } from "./difference.js";
import { type DigestOptions, summaryOf } from "./digest.js";
import { type Digest, type Expected, exampleAnswer, poolSizeOf } from "./expected.js";
import { type Judged, judgeRows } from "./judge-rows.js";
import { type Reply, SystemFailure, uncheckedRows, type Verdict } from "./reply.js";
import type { Row } from "./request.js";
import { type QueryForm, readerOf } from "./scan.js";
import type { Reading, Standard, Summary } from "./standard.js";

/** Rows kept beyond those expected, so that an answer that is a little too long still gets a diff. */
export const SPARE_ROWS = 10_000;

export const rowsIn = (answer: Answer | Summary): number => (answer.form === "summary" ? answer.size : sizeOf(answer));

export function unchecked(answer: Answer | Summary, why: string): Verdict & { outcome: "unchecked" } {
  return uncheckedRows(rowsIn(answer), why);
}

export function withNotes(verdict: Verdict, notes: readonly string[]): Verdict {
  return "rows" in verdict ? { ...verdict, notes: [...notes, ...(verdict.notes ?? [])] } : verdict;
}

const optionsFor = ({ summary, asSet }: Digest): DigestOptions => ({
  asSet,
  keepIrregular: summary.irregular && summary.size,
});

/** Of answers with equal digests, what those leave unsaid: how blank nodes are shared, and how values are spelt. */
function judgeIrregular(expected: Summary, found: Summary, noun: string): Verdict {
  const { variables, irregular: wanted } = expected;
  if (!wanted) return { outcome: "correct", rows: found.size, deviations: [] };
  const given = alignRows(variables, { form: "select", variables: found.variables, rows: found.irregular ?? [] });
  if (misshared(wanted, given)) {
    const message = `returned ${counted(found.size, noun)} whose blank nodes are shared in the wrong way`;
    return { outcome: "wrong", message };
  }
  // A row that one side lacks here is among its regular rows, in the spelling of its value.
  const [ours, theirs] = [wanted.filter(isRespelt), given.filter(isRespelt)];
  const { deviations } = difference([...ours, ...theirs.map(rowByValue)], [...theirs, ...ours.map(rowByValue)]);
  return { outcome: "correct", rows: found.size, deviations };
}

const isRespelt = (row: Row): boolean => row.some((cell) => cell !== null && byValue(cell) !== cell);

function judgeDigest(answer: Answer | Summary, expected: Digest): Verdict {
  const { summary, star } = expected;
  const found = summaryOf(answer, optionsFor(expected));
  const noun = answer.form === "graph" ? "triple" : "row";
  const fault = star ? undefined : otherVariables(summary.variables, found.variables);
  if (fault || found.size !== summary.size) return fault ?? wrongSize(summary.size, found.size, noun);
  if (found.digest === summary.digest) {
    const verdict = judgeIrregular(summary, found, noun);
    return "rows" in verdict ? { ...verdict, rows: rowsIn(answer) } : verdict;
  }
  return {
    outcome: "wrong",
    message: `returned the right number of ${noun}s (${found.size.toLocaleString("en-US")}), but not the right ones`,
  };
}

function judgeAllowed(answer: Answer, allowed: Allowed): Judged {
  const { variables, star, doubt, mostRows = Number.POSITIVE_INFINITY } = allowed;
  if (answer.form === "graph") return judgeRows(answer.triples, allowed);
  if (answer.form === "ask") {
    const verdict = compare({ rule: "boolean", value: exampleOf(allowed)[0]?.[0] === TRUE }, answer);
    return verdict.outcome === "wrong" && doubt
      ? unchecked(answer, `the answer is not the usual one, but ${doubt.why}`)
      : verdict;
  }
  if (answer.rows.length > mostRows && !doubt) return wrongSize(mostRows, answer.rows.length, "row");
  const isKnown = (name: string, column: number): boolean =>
    variables.includes(name) || answer.rows.every((row) => row[column] === null);
  const fault = star && answer.variables.every(isKnown) ? undefined : otherVariables(variables, answer.variables);
  return fault ?? judgeRows(alignRows(variables, answer), allowed);
}

/** Holds an answer to what is expected. It is `wrong` only if no right answer is like it. */
export function judgeAnswer(answer: Answer | Summary, expected: Expected): Verdict {
  if (expected.form === "digest") return judgeDigest(answer, expected);
  if (answer.form === "summary") {
    const { doubt } = expected;
    if (doubt && !doubt.bounds) return unchecked(answer, doubt.why);
    return wrongSize(sizeAllowed(expected), answer.size, expected.form === "graph" ? "triple" : "row");
  }
  const { fault, ...verdict } = judgeAllowed(answer, expected);
  if ("rows" in verdict) return { ...verdict, rows: sizeOf(answer) };
  return { ...verdict, answers: { expected: exampleAnswer(expected), received: answer, fault } };
}

/** `judgeAnswer` on as many rows as that takes. */
export async function judgeReading(read: Reading, expected: Expected): Promise<Verdict> {
  const options =
    expected.form === "digest"
      ? { keepRows: 0, ...optionsFor(expected) }
      : { keepRows: poolSizeOf(expected) + SPARE_ROWS, asSet: expected.asSet };
  return judgeAnswer(await read(options), expected);
}

async function judgeAfresh(read: Reading, form: QueryForm, standard: Standard): Promise<Verdict> {
  const verdict = await standard(read);
  return form === "ask" ? deviating(verdict, deviationsOf(await read({ keepRows: 1 }))) : verdict;
}

/** `checkReply` for a user's query, whose reply may be of any size. It lets go of the reply's file. */
export async function judgeReply(reply: Reply, form: QueryForm, standard: Standard): Promise<Verdict> {
  try {
    const bytes = hashOfReply(reply);
    for await (const chunk of reply.spill?.chunks() ?? []) bytes.update(chunk);
    const hash = bytes.digest("hex");
    const verdict =
      acceptedBy(standard, hash) ??
      noteAccepted(standard, hash, await judgeAfresh(readerOf(reply, form), form, standard));
    return withHint(verdict, reply);
  } catch (error) {
    if (!(error instanceof SystemFailure)) throw error;
    return withHint({ outcome: "error", message: printable(error.message) }, reply);
  } finally {
    reply.spill?.close();
    if (reply.spill) collectGarbage();
  }
}
