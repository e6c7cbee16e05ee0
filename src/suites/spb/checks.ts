/* The requests by which the driver judges a store. Its logs only count what it finds, so a shrinker gets these. */
import type { Filing, OperationResult } from "../../evidence/run.js";
import { nQuads } from "../../operations/quads.js";
import { SystemFailure } from "../../operations/reply.js";
import type { Quad } from "../../reference/sparql/dataset.js";
import type { Term } from "../../terms.js";
import type { BridgedStore } from "./bridge/store.js";

export interface Check {
  readonly query: string;
  /** Of the check of a write: its graph, and what the store was sent for it. */
  readonly write?: { readonly graph: Term; readonly sent: readonly string[] };
}

/** What some graphs hold now. Of a deletion that went wrong, that is the data on which it did. */
async function leftIn(graphs: readonly Term[], store: BridgedStore): Promise<Quad[]> {
  const quads: Quad[] = [];
  try {
    for (const graph of graphs) {
      const { triples } = await store.query("graph", `CONSTRUCT { ?s ?p ?o } WHERE { GRAPH ${graph} { ?s ?p ?o } }`);
      for (const triple of triples) quads.push([...triple, graph]);
    }
  } catch (error) {
    if (!(error instanceof SystemFailure)) throw error;
  }
  return quads;
}

async function filingOf(name: string, checks: readonly Check[], store: BridgedStore): Promise<Filing> {
  const writes = checks.flatMap(({ write }) => write ?? []);
  // Each write has a graph to itself, so the store need be sent them only once.
  const requests = [...writes.flatMap(({ sent }) => sent), ...checks.map(({ query }) => query)];
  const trail = { requests, entailment: store.materialises ? undefined : ("rdfs" as const) };
  if (writes.length === 0) return { trail: { ...trail, united: true } };
  const deleted = name === "delete" ? writes.map(({ graph }) => graph) : [];
  return { trail, data: nQuads(await leftIn(deleted, store)) };
}

/** The same operation, filed with its checks if the driver found it wrong. */
export async function withChecks(
  operation: OperationResult,
  checks: readonly Check[],
  store: BridgedStore,
): Promise<OperationResult> {
  const { name, outcome, explanation } = operation;
  if (outcome !== "wrong" || !explanation || checks.length === 0) return operation;
  return { ...operation, explanation: { ...explanation, filing: await filingOf(name, checks, store) } };
}
