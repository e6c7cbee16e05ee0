import { hash } from "node:crypto";
import type { Expected } from "../expected.js";

/** The data after some updates. States never change, and several may follow from one. */
export interface State {
  /** Of all the updates in their order. */
  readonly id: string;
  readonly before?: State;
  readonly update: string;
}

/** @param before undefined for the data as loaded */
export function stateAfter(before: State | undefined, update: string): State {
  return { id: hash("sha256", `${before?.id} ${update}`), before, update };
}

/** Stores that keep values do so for some datatypes only. These ways lie between keeping none and keeping all. */
export const MIXED_SPELLINGS = [
  "integers",
  "fractions",
  "others",
  "integers fractions",
  "integers others",
  "fractions others",
] as const;

/** What the reference evaluator is asked. */
export interface Question {
  /** A query. */
  readonly text: string;
  /** By default, the one that `Reference.apply` has led to. */
  readonly state?: State;
  /** An update that comes first, and whose changes do not remain. */
  readonly after?: string;
  /**
   * As in a store that keeps the `values` of literals and not their spellings, or in one to which equal `numbers` are
   * one term even where their datatypes differ.
   */
  readonly spelling?: "values" | "numbers" | (typeof MIXED_SPELLINGS)[number];
  /** On the RDFS closure of each graph. */
  readonly rdfs?: boolean;
  /** With `rdfs`, and of a query: the default graph also has what `owlClosure` adds. */
  readonly owl?: boolean;
  /** The requests are SPARQL 1.2, and the data may be RDF 1.2. */
  readonly version?: "1.2";
  /** With all its rows, where a digest would do. */
  readonly whole?: boolean;
}

/** `refusal` completes "the reference has no answer: …". */
export type Ruling = { readonly expected: Expected; readonly notes: readonly string[] } | { readonly refusal: string };

/** The queries that show all that an update has left. */
export const STATE_QUERIES = {
  default: "SELECT ?s ?p ?o WHERE { ?s ?p ?o }",
  named: "SELECT ?s ?p ?o ?g WHERE { GRAPH ?g { ?s ?p ?o } }",
} as const;

export type GearName = "plain" | "indexed";

/** To the worker, which answers with a serialised `Ruling`. */
export interface Errand {
  readonly files: readonly [triples: string, quads?: string];
  readonly gear: GearName;
  /** The states that it has not been sent yet. */
  readonly states: readonly { readonly id: string; readonly before?: string; readonly update: string }[];
  /** The id of the question's state. */
  readonly state?: string;
  readonly question: Omit<Question, "state">;
}
