import { stringify } from "csv-stringify/sync";
import type { Binding, SelectResults } from "../../evidence/results.js";
import { withoutControls } from "../../printable.js";

const NUMERIC = /#(integer|decimal|double|float)$/;

const FORMULA = /^[=+\-@\t\r＝＋－＠]/;

/** A negative number is no formula, and keeps its spelling. */
function field(binding: Binding | undefined): string {
  if (!binding) return "";
  const isNumber = NUMERIC.test(binding.datatype ?? "") && Number.isFinite(Number(binding.value));
  return isNumber ? withoutControls(binding.value) : asText(binding.value);
}

/** Text that a spreadsheet would run as a formula gets a leading apostrophe. */
function asText(text: string): string {
  return `${FORMULA.test(text) ? "'" : ""}${withoutControls(text)}`;
}

/** A report's rows with their full values. */
export function csvRows({ head, results }: SelectResults): string {
  return stringify([head.vars, ...results.bindings.map((row) => head.vars.map((variable) => field(row[variable])))]);
}

export function csvOf(rows: unknown[][]): string {
  return stringify(rows, { cast: { string: asText, boolean: String } });
}
