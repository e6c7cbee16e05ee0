/* Holds an answer to a test's result, by the W3C's rules for its tests and one allowance: a value may be spelt otherwise. */

import { mapLeaves } from "../rdf12-terms.js";
import { TRIPLE_COLUMNS } from "../reference/sparql/allowed.js";
import { byValue, xsdTypeOf } from "../reference/sparql/literals.js";
import { type Term, text } from "../terms.js";
import { alignRows, compare, distinct } from "./check.js";
import { difference } from "./difference.js";
import { rowKey } from "./isomorphism.js";
import type { Expectation } from "./operation.js";
import type { Verdict } from "./reply.js";
import type { Answer, Row } from "./request.js";

/** By those rules, order counts only where a result numbers its rows. */
export type Result = Answer & { readonly ordered?: boolean };

type Tables = readonly [expected: readonly Row[], received: readonly Row[]];
type Cell = Term | null;

export const RESPELT = "another lexical form";
export const RETYPED = "returned the right values in other datatypes";

/** A cell that is equal only to the same value in the same datatype. */
const withType = (cell: Cell): Cell =>
  cell && mapLeaves(cell, (term) => (xsdTypeOf(term) ? text(`${xsdTypeOf(term)} ${byValue(term)}`) : term));

function compareTables([expected, received]: Tables, variables: readonly string[], ordered = false): Verdict {
  const wanted: Expectation = { rule: ordered ? "sequence" : "multiset", variables, rows: expected };
  return compare(wanted, { form: "select", variables, rows: received });
}

function judgeTables(tables: Tables, variables: readonly string[], ordered?: boolean): Verdict {
  const verdict = compareTables(tables, variables, ordered);
  if (!("rows" in verdict)) return verdict;
  const retyped = verdict.deviations.filter((one) => !one.startsWith(RESPELT));
  const [expected = [], received = []] = tables.map((rows) => rows.map((row) => row.map(withType)));
  if (retyped.length === 0 || "rows" in compareTables([expected, received], variables))
    return { ...verdict, deviations: verdict.deviations.filter((one) => !retyped.includes(one)) };
  return { outcome: "wrong", message: `${RETYPED}: ${retyped.join(", ")}` };
}

const once = (rows: readonly Row[]): Row[] => [...new Map(rows.map((row) => [rowKey(row, String), row])).values()];

function judgeForms(expected: Result, received: Answer, lax: boolean): Verdict {
  if (expected.form === "graph" && received.form === "graph") {
    const verdict = judgeTables([distinct(expected.triples), distinct(received.triples)], TRIPLE_COLUMNS);
    return "rows" in verdict ? verdict : { ...verdict, message: verdict.message.replace(/\brow(s?)\b/g, "triple$1") };
  }
  if (expected.form === "select" && received.form === "select") {
    // A solution is its bindings, so a variable that none binds makes no difference.
    const variables = [...new Set([...expected.variables, ...received.variables])];
    const [wanted, given] = [alignRows(variables, expected), alignRows(variables, received)];
    const fewer = lax && difference(wanted, given).unexpected.length === 0;
    return judgeTables(fewer ? [once(wanted), once(given)] : [wanted, given], variables, expected.ordered);
  }
  if (expected.form !== "ask") throw new TypeError(`a ${received.form} answer is held to a ${expected.form} result`);
  return compare({ rule: "boolean", value: expected.value }, received);
}

/** @param lax a row may come less often than it is expected, but at least once */
export function judgeExactly(expected: Result, received: Answer, lax = false): Verdict {
  const verdict = judgeForms(expected, received, lax);
  return "rows" in verdict ? verdict : { ...verdict, answers: { expected, received } };
}
