import type { Term, Triple } from "../terms.js";
import { DIALECTS, type Dialect, type Request, type Row } from "./request.js";
import type { Probe, Standard } from "./standard.js";

export { DIALECTS, type Dialect, type Request, type Row };

/** The right answer, with the rule for comparing another to it. */
export type Expectation =
  | {
      readonly rule: "multiset" | "sequence";
      readonly variables: readonly string[];
      readonly rows: readonly Row[];
    }
  | { readonly rule: "boolean"; readonly value: boolean }
  | { readonly rule: "isomorphic"; readonly triples: readonly Triple[] };

/** A query and its right answer. */
export interface Check {
  readonly request: Request;
  readonly expected: Expectation;
  /** In place of `expected`, for a store that may rightly answer otherwise. */
  readonly standard?: Standard;
}

/** The values drawn for one execution, by name. */
export type Parameters = Readonly<Record<string, Term>>;

export interface Read {
  readonly kind: "read";
  readonly parameters: Parameters;
  readonly request: Request;
  /** Absent when no oracle exists. */
  readonly expected?: Expectation;
  /** In place of `expected`, for a query that may have several right answers. */
  readonly standard?: Standard;
}

/** An update. Only `request` is timed, and it always meets the data as loaded. */
export interface Write {
  readonly kind: "write";
  readonly parameters: Parameters;
  readonly request: Request;
  /** What must hold once the update is applied. */
  readonly applied: readonly Check[];
  /** Updates that bring back the data as loaded. */
  readonly undo: readonly Request[];
  /** What must hold after `undo`. */
  readonly undone: readonly Check[];
  /** In place of the three above, for an update that has no inverse. Only a reload brings the data back. */
  readonly aftermath?: Aftermath;
}

/** How the state that an update leaves is checked. */
export interface Aftermath {
  readonly probes: readonly Probe[];
  readonly notes: readonly string[];
}

/** An operation with its parameters drawn: plain data. */
export type Operation = Read | Write;

/** What a system must declare before an operation makes sense on it. A dialect other than SPARQL includes its updates. */
export const CAPABILITIES = [...DIALECTS, "sparql-update", "rdfs-entailment", "tables"] as const;
export type Capability = (typeof CAPABILITIES)[number];

/** The outcomes of an operation. It ends in the first of these that any of its samples had. */
export const OUTCOMES = ["wrong", "error", "timeout", "unsupported", "unchecked", "correct"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** Whether an outcome fails the run. */
export function isFailure(outcome: Outcome): boolean {
  return outcome === "wrong" || outcome === "error" || outcome === "timeout";
}

/** Whether an outcome may carry a time. */
export function isTimed(outcome: Outcome): boolean {
  return outcome === "correct" || outcome === "unchecked";
}
