import type { Request } from "../../operations/operation.js";
import { type Body, type Diagnosis, ENGINE_CONFIGURATION } from "./engine.js";

/** An RDF store that keeps its data in memory. */
export interface SparqlEngine {
  /** The files are one document: N-Triples, and then N-Quads if there are named graphs. */
  load(paths: readonly string[]): Promise<void> | void;
  /** The answer in the media type that `mediaTypeOf` gives for its form. */
  query(request: Request): Promise<Body> | Body;
  update(text: string): Promise<void> | void;
  diagnose?(error: unknown): Diagnosis | undefined;
}

export const SPARQL_CONFIGURATION: Readonly<Record<string, string>> = {
  ...ENGINE_CONFIGURATION,
  results: "SPARQL JSON or N-Triples, written by the engine inside the clock",
};

export function mediaTypeOf(form: Request["form"]): string {
  return form === "graph" ? "application/n-triples" : "application/sparql-results+json";
}
