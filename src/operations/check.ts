import { counted } from "../counted.js";
import { hasBlank } from "../rdf12-terms.js";
import { TRIPLE_COLUMNS } from "../reference/sparql/allowed.js";
import type { Triple } from "../terms.js";
import { acceptedBy, hashOfReply, noteAccepted } from "./accepted.js";
import { type Answer, readAnswer } from "./answer.js";
import { type Difference, difference, printable, rowByValue, shortDiff } from "./difference.js";
import { rowKey, sameBlankStructure, sameSequence } from "./isomorphism.js";
import type { Expectation, Request, Row } from "./operation.js";
import { type Reply, SystemFailure, uncheckedRows, type Verdict } from "./reply.js";
import type { Summary } from "./standard.js";
import { answerOf } from "./write-answer.js";

type Noun = "row" | "triple";
type Wrong = Extract<Verdict, { message: string }>;

/** A shorter reply is checked in less time than it takes to look it up. */
const HASHED_BYTES = 4096;

const figure = (count: number): string => count.toLocaleString("en-US");

/** Servers cap results at numbers such as 500, 10,000 or 1,048,576. */
function looksLikeCap(count: number): boolean {
  return count >= 100 && (/^(\d|25)0+$/.test(String(count)) || (count & (count - 1)) === 0);
}

function wrongRows(wanted: number, found: number, { missing, unexpected }: Difference, noun: Noun): Wrong {
  if (unexpected.length === 0) return wrongSize(wanted, found, noun);
  const faults = `${figure(missing.length)} missing, ${figure(unexpected.length)} unexpected`;
  const sizes = found === wanted ? "" : ` instead of ${figure(wanted)}`;
  return { outcome: "wrong", message: `returned ${counted(found, noun)}${sizes}: ${faults}` };
}

export function wrongSize(wanted: number, found: number, noun: Noun): Wrong {
  if (found > wanted)
    return { outcome: "wrong", message: `returned ${counted(found, noun)} instead of ${figure(wanted)}` };
  const message = `returned ${figure(found)} of ${counted(wanted, noun)}`;
  if (!looksLikeCap(found)) return { outcome: "wrong", message };
  return {
    outcome: "wrong",
    message: `${message}, which looks like a ${noun} cap`,
    fix: "raise the system's limit on the size of a result, or use less data",
  };
}

export function otherVariables(wanted: readonly string[], found: readonly string[]): Verdict | undefined {
  if (wanted.length === found.length && wanted.every((variable) => found.includes(variable))) return undefined;
  const list = (variables: readonly string[]): string => variables.map((name) => `?${name}`).join(" ") || "none";
  const given = printable(list(found).slice(0, 200));
  return { outcome: "wrong", message: `returned the variables ${given} instead of ${list(wanted)}` };
}

/** An answer's rows, with these columns in this order. */
export function alignRows(variables: readonly string[], answer: Extract<Answer, { form: "select" }>): readonly Row[] {
  const columns = variables.map((variable) => answer.variables.indexOf(variable));
  const aligned = columns.length === answer.variables.length && columns.every((column, index) => column === index);
  return aligned ? answer.rows : answer.rows.map((row) => columns.map((column) => row[column] ?? null));
}

function wrongOrder(
  variables: readonly string[],
  expected: readonly Row[],
  actual: readonly Row[],
): Verdict | undefined {
  const [wanted, found] = [expected.map(rowByValue), actual.map(rowByValue)];
  if (sameSequence(wanted, found)) return undefined;
  const first = wanted.findIndex((row, index) => rowKey(row) !== rowKey(found[index] ?? []));
  if (first < 0) return { outcome: "wrong", message: "returned the right rows in the wrong order" };
  return {
    outcome: "wrong",
    message: `returned the right rows in the wrong order, from row ${figure(first + 1)}`,
    diff: shortDiff(variables, expected.slice(first, first + 1), actual.slice(first, first + 1)),
  };
}

/** Of answers that have the same rows: those with blank nodes, if the two share these in different ways. */
export function misshared(expected: readonly Row[], actual: readonly Row[]): [Row[], Row[]] | undefined {
  const withBlanks = (rows: readonly Row[]): Row[] => rows.filter((row) => row.some(hasBlank));
  const [wanted, given] = [withBlanks(expected), withBlanks(actual)];
  const same = wanted.length === 0 || sameBlankStructure(wanted.map(rowByValue), given.map(rowByValue));
  return same ? undefined : [wanted, given];
}

function compareRows(
  variables: readonly string[],
  expected: readonly Row[],
  actual: readonly Row[],
  noun: Noun,
): Verdict {
  const found = difference(expected, actual);
  if (found.missing.length > 0 || found.unexpected.length > 0) {
    const diff = shortDiff(variables, found.missing, found.unexpected);
    return { ...wrongRows(expected.length, actual.length, found, noun), diff };
  }
  const blanks = misshared(expected, actual);
  if (blanks) {
    const message = `returned ${counted(actual.length, noun)} whose blank nodes are shared in the wrong way`;
    return { outcome: "wrong", message, diff: shortDiff(variables, ...blanks) };
  }
  return { outcome: "correct", rows: actual.length, deviations: found.deviations };
}

function compareSolutions(
  expected: Extract<Expectation, { rows: unknown }>,
  answer: Extract<Answer, { form: "select" }>,
): Verdict {
  const fault = otherVariables(expected.variables, answer.variables);
  if (fault) return fault;
  const rows = alignRows(expected.variables, answer);
  const verdict = compareRows(expected.variables, expected.rows, rows, "row");
  if (verdict.outcome !== "correct" || expected.rule === "multiset") return verdict;
  return wrongOrder(expected.variables, expected.rows, rows) ?? verdict;
}

/** A graph is a set, so a triple that is written twice counts once. */
export function distinct(triples: readonly Triple[]): Triple[] {
  return [...new Map(triples.map((triple) => [triple.join("\n"), triple])).values()];
}

function compareForms(expected: Expectation, answer: Answer): Verdict {
  if (answer.form === "select" && "rows" in expected) return compareSolutions(expected, answer);
  if (answer.form === "graph" && expected.rule === "isomorphic") {
    return compareRows(TRIPLE_COLUMNS, distinct(expected.triples), distinct(answer.triples), "triple");
  }
  if (answer.form === "ask" && expected.rule === "boolean") {
    if (answer.value === expected.value) return { outcome: "correct", rows: 1, deviations: [] };
    const diff = `- ${expected.value}\n+ ${answer.value}`;
    return { outcome: "wrong", message: `answered ${answer.value} instead of ${expected.value}`, diff };
  }
  throw new TypeError(`the rule ${expected.rule} does not apply to the form ${answer.form}`);
}

export function compare(expected: Expectation, received: Answer): Verdict {
  const verdict = compareForms(expected, received);
  return verdict.outcome === "wrong" ? { ...verdict, answers: { expected: answerOf(expected), received } } : verdict;
}

export function sizeOf(answer: Answer): number {
  if (answer.form === "ask") return 1;
  return answer.form === "select" ? answer.rows.length : distinct(answer.triples).length;
}

export function deviationsOf(answer: Answer | Summary): string[] {
  return answer.form === "ask" && answer.asTable ? ["the ASK was answered with a table, not a boolean"] : [];
}

export function deviating(verdict: Verdict, more: readonly string[] = []): Verdict {
  return "rows" in verdict && more.length > 0 ? { ...verdict, deviations: [...verdict.deviations, ...more] } : verdict;
}

function judge(reply: Reply, form: Answer["form"], expected: Expectation | undefined): Verdict {
  try {
    const answer = readAnswer(reply, form);
    const unknown = "nothing says what the right answer is";
    return deviating(
      expected ? compare(expected, answer) : uncheckedRows(sizeOf(answer), unknown),
      deviationsOf(answer),
    );
  } catch (error) {
    if (!(error instanceof SystemFailure)) throw error;
    return { outcome: "error", message: printable(error.message) };
  }
}

/**
 * Compares a reply with the right answer. The reply to an update proves nothing, so it is always `unchecked`: only
 * reading back can show that the update was applied.
 */
export function checkReply(reply: Reply, form: Request["form"], expected: Expectation | undefined): Verdict {
  if (form === "update") return { outcome: "unchecked", rows: 0, deviations: [] };
  if (!expected || reply.body.length < HASHED_BYTES) return withHint(judge(reply, form, expected), reply);
  const hash = hashOfReply(reply).update(form).digest("hex");
  return withHint(acceptedBy(expected, hash) ?? noteAccepted(expected, hash, judge(reply, form, expected)), reply);
}

/** Adds what was unusual about the reply, and the system's own hint that the answer may be incomplete. */
export function withHint(judged: Verdict, reply: Reply): Verdict {
  const verdict = deviating(judged, reply.deviations);
  if (reply.hint === undefined || verdict.outcome === "correct") return verdict;
  if ("rows" in verdict) return deviating(verdict, ["the system hinted that the answer may be incomplete"]);
  return { ...verdict, message: `${verdict.message} (${reply.hint.says})`, fix: reply.hint.fix };
}
