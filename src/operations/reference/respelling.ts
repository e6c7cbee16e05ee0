/*
 * A store may merge the spellings of some values and keep others apart, so its answer may lie between those of the ways
 * that the reference knows. It may differ from them only where they differ from each other.
 */
import { grouped } from "../../grouped.js";
import { type Allowed, type Cells, ourTerm, sizeOf } from "../../reference/sparql/allowed.js";
import { numericOf } from "../../reference/sparql/literals.js";
import { isOpen } from "../../reference/sparql/open.js";
import type { Answer } from "../answer.js";
import { valueKey } from "../cells.js";
import { alignRows, otherVariables } from "../check.js";
import { isWhole } from "../expected.js";
import { judgeRows } from "../judge-rows.js";
import { latitudeOf } from "./latitude.js";
import { sensitivityOf } from "./sensitivity.js";
import { wasCut } from "./standards.js";

const keyOf = (row: Cells): string => row.map((cell) => valueKey(ourTerm(cell))).join("\n");

/** Whether no keeping of spellings gives this answer, which is wrong for each of `ways`. The first is the data as written. */
export function isUnexplained(text: string, answer: Answer, ways: readonly [Allowed, ...Allowed[]]): boolean {
  const [written] = ways;
  const { variables, form, star } = written;
  if (answer.form === "select" && !star && otherVariables(variables, answer.variables)) return true;
  if (answer.form === "ask" || ways.some(({ doubt }) => doubt && !doubt.bounds)) return false;
  const latitude = latitudeOf(text);
  const rows = answer.form === "graph" ? answer.triples : alignRows(variables, answer);
  const pools = ways.map(({ stretches, doubt }) => doubt?.bounds?.possible ?? stretches.flatMap(({ pool }) => pool));
  const sure = ways.map(
    ({ stretches, doubt }) =>
      doubt?.bounds?.sure ?? stretches.flatMap(({ pool, size }) => (pool.length === size ? pool : [])),
  );

  // A row is known by its columns that hold terms of the data. What is computed for it may take a value in between.
  const computed = variables.map(
    (name, at) =>
      (form === "graph" ? name === "o" && /\bAS\b/i.test(text) : latitude.computed?.includes(name)) ||
      pools.some((pool) => pool.some((row) => isOpen(row[at] ?? null))),
  );
  const identityOf = (row: Cells): string => keyOf(row.filter((_, at) => !computed[at]));
  const byIdentity = (some: readonly Cells[]): Map<string, Cells[]> => grouped(some, identityOf);
  const [given, possible, certain] = [byIdentity(rows), pools.map(byIdentity), sure.map(byIdentity)];
  const alike = (identity: string): boolean =>
    new Set([...possible, ...certain].map((way) => way.get(identity)?.map(keyOf).sort().join("\n\n"))).size === 1;
  const isSettled = (row: Cells): boolean => settled.has(identityOf(row));
  const everywhere = [...(certain[0]?.keys() ?? [])].filter((identity) => certain.every((way) => way.has(identity)));
  const settled = new Set(everywhere.filter(alike));

  const pool = (sure[0] ?? []).filter(isSettled);
  const rest = { form, variables, asSet: written.asSet, stretches: [{ size: pool.length, pool }] };
  const cut =
    ways.some((way) => wasCut(latitude, sizeOf(way)) || !isWhole(way)) || (form === "graph" && latitude.doubt);
  // Under LIMIT, a row that no way shows may take a place, and may be known by the same columns as a settled one.
  const own = rows.filter(isSettled);
  if ((!cut || own.length <= pool.length) && judgeRows(own, rest).outcome === "wrong") return true;
  if (cut)
    return ways.every(
      (way) => !way.doubt && !way.asSet && sizeOf(way) === sizeOf(written) && sizeOf(way) !== rows.length,
    );
  if (everywhere.some((identity) => !given.has(identity))) return true;

  const { counts } = sensitivityOf(text);
  const counted = variables.flatMap((name, at) => (counts.includes(name) ? at : []));
  const numberAt = (row: Cells, at: number): number => numericOf(ourTerm(row[at] ?? null))?.number ?? Number.NaN;
  return [...given].some(([identity, found]) => {
    const known = possible.flatMap((way) => way.get(identity) ?? []);
    // Only where each way has one such row is it the same group that is counted.
    const single = possible.every((way) => way.get(identity)?.length === 1) && found.length === 1;
    const isBetween = (at: number): boolean =>
      known.some((row) => numberAt(row, at) <= numberAt(found[0] as Cells, at)) &&
      known.some((row) => numberAt(row, at) >= numberAt(found[0] as Cells, at));
    return known.length === 0 || (single && !ways.some(({ doubt }) => doubt) && !counted.every(isBetween));
  });
}
