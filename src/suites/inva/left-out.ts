/* What a workload lacks of the paper's Table 1, and for whose sake. */

import { grouped } from "../../grouped.js";
import { FOCI, INVA_OPERATIONS, placeOf } from "../../operations/inva/model.js";

/** What each system offers on the workload's network, by its name. */
export type Offers = ReadonlyMap<string, readonly string[]>;

export interface Gap {
  readonly operations: readonly string[];
  /** Empty if all the systems have them. */
  readonly lackedBy: readonly string[];
}

/** Some operations, grouped by the systems that lack them. */
export function gapsAmong(operations: readonly string[], offers: Offers): Gap[] {
  const lacking = (operation: string): string[] =>
    [...offers].flatMap(([system, offered]) => (offered.includes(operation) ? [] : system)).sort();
  return [...grouped(operations, (operation) => JSON.stringify(lacking(operation))).values()].map((alike) => ({
    operations: alike,
    lackedBy: lacking(alike[0] as string),
  }));
}

export function allBut(allowed: readonly string[]): string[] {
  return INVA_OPERATIONS.filter((operation) => !allowed.includes(operation));
}

/** Says where the matrix cannot be followed, since nothing of a whole focus or task may be drawn. */
export function struckOut(allowed: readonly string[]): string | undefined {
  const kept = INVA_OPERATIONS.filter((operation) => allowed.includes(operation)).map(placeOf);
  const names = FOCI.flatMap((focus) => {
    if (!kept.some((place) => place.focus === focus)) return `the ${focus} focus`;
    return INVA_OPERATIONS.map(placeOf)
      .filter(
        (place) => place.focus === focus && !kept.some((some) => some.focus === focus && some.task === place.task),
      )
      .map(({ task }) => `the ${focus} task ${task}`);
  });
  if (names.length === 0) return undefined;
  return `the analyst never turns to ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(new Set(names))}`;
}
