import { someOf } from "../../errors.js";
import type { Solution } from "../../evidence/results.js";
import { list } from "./list.js";
import { textOf, type View } from "./view.js";

/** The kinds that bear on a verdict. They come first, and name their operations. */
const NAMED = ["reference", "unchecked", "empty", "deviation"];
const MOST_NAMES = 4;

function rankOf(row: Solution): number {
  const rank = NAMED.indexOf(textOf(row, "kind"));
  return rank < 0 ? NAMED.length : rank;
}

function named(row: Solution): Solution {
  if (rankOf(row) === NAMED.length) return row;
  const names = textOf(row, "names").split("\n").sort();

  return { ...row, operations: { type: "literal", value: someOf(names, MOST_NAMES) } };
}

export const caveats: View = ({ head, results }, report) => {
  const bindings = results.bindings.map(named).sort((one, other) => rankOf(one) - rankOf(other));
  return list({ head, results: { bindings } }, report);
};
