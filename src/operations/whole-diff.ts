import { TRIPLE_COLUMNS } from "../reference/sparql/allowed.js";
import type { Answer } from "./answer.js";
import { alignRows, distinct, misshared } from "./check.js";
import { type DiffLength, difference, diffLines, printable, rowByValue } from "./difference.js";
import { rowKey } from "./isomorphism.js";
import type { Row } from "./operation.js";
import type { Answers } from "./reply.js";

type Table = Extract<Answer, { form: "select" }>;

function tableOf(answer: Exclude<Answer, { form: "ask" }>): Table {
  if (answer.form === "select") return answer;
  return { form: "select", variables: TRIPLE_COLUMNS, rows: distinct(answer.triples) };
}

/** Of answers that have the same rows: the places at which they have different ones. */
function* misplaced(
  variables: readonly string[],
  expected: readonly Row[],
  received: readonly Row[],
): Generator<string> {
  for (const [index, row] of expected.entries()) {
    const other = received[index] ?? [];
    if (rowKey(rowByValue(row)) === rowKey(rowByValue(other))) continue;
    const [heading = "", ...lines] = diffLines(variables, [row], [other], "whole");
    yield* [heading.replace("@", `@ row ${index + 1}`), ...lines];
  }
}

/** The rows at fault, in the columns of the expected answer. A boolean is a row, or none. */
export function faultOf({ expected, received, fault }: Answers): NonNullable<Answers["fault"]> {
  if (fault) return fault;
  if (expected.form === "ask" || received.form === "ask") {
    return expected.form === "ask" && expected.value
      ? { missing: [[]], unexpected: [] }
      : { missing: [], unexpected: [[]] };
  }
  const wanted = tableOf(expected);
  return difference(wanted.rows, alignRows(wanted.variables, tableOf(received)));
}

/** Every way in which two answers differ, as lines. Columns are matched by name. */
export function* answerDiff({ expected, received, fault }: Answers, length: DiffLength): Generator<string> {
  if (expected.form === "ask" || received.form === "ask") {
    if (expected.form === "ask" && received.form === "ask") yield* [`- ${expected.value}`, `+ ${received.value}`];
    return;
  }
  const [wanted, found] = [tableOf(expected), tableOf(received)];
  const variables = [...new Set([...wanted.variables, ...found.variables])];
  if (variables.length > Math.min(wanted.variables.length, found.variables.length)) {
    const names = (table: Table): string => printable(table.variables.map((name) => `?${name}`).join(" "));
    yield* ["@ the variables differ", `- ${names(wanted)}`, `+ ${names(found)}`];
  }
  const [right, given] = [alignRows(variables, wanted), alignRows(variables, found)];
  const { missing, unexpected } = fault ?? difference(right, given);
  if (missing.length + unexpected.length > 0) return yield* diffLines(variables, missing, unexpected, length);
  const blanks = misshared(right, given);
  if (blanks) yield* diffLines(variables, ...blanks, length);
  else if (expected.form === "select" && length === "whole") yield* misplaced(variables, right, given);
}
