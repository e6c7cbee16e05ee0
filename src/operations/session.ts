import type { Table } from "../datasets/tables/schema.js";
import type { Term } from "../terms.js";
import type { OperationLabel, OperationPlan } from "./workload.js";

/** A dataset's named graphs, as canonical N-Quads. A blank node has the same label here as in the default graph's file. */
export interface NamedGraphs {
  readonly path: string;
  readonly quads: number;
  /** As `fewestTriples`. */
  readonly fewestQuads?: number;
  /** IRIs or blank nodes. None is empty. */
  readonly graphs: readonly Term[];
}

/** An RDF file to load into the default graph, which may be empty if there are named graphs. */
export interface RdfFile {
  readonly path: string;
  readonly format: "ntriples";
  readonly triples: number;
  /** What a store counts if it merges literals of equal value, such as 01 and 1. Any count between the two is honest. */
  readonly fewestTriples?: number;
  readonly named?: NamedGraphs;
  /**
   * The same files with language tags in the user's letter case, if that is not lower case. Stores load these: Jena 4
   * does not match a query's `@en-GB` to `@en-gb`.
   */
  readonly written?: { readonly path: string; readonly namedPath?: string };
}

/** The forms in which a system can ask for a graph. */
export const GRAPH_FORMATS = ["parquet", "edgelist", "pairs", "ntriples"] as const;
export type GraphFormat = (typeof GRAPH_FORMATS)[number];

/** What the files of a graph hold. */
export interface GraphShape {
  /** An undirected edge is there once, from the lower id to the higher unless the graph is `raw`. */
  readonly directed: boolean;
  /** The ids are 0 up to this. Isolated vertices count. */
  readonly vertices: number;
  /** As many as the files hold. */
  readonly edges: number;
  readonly weighted: boolean;
  /** Tuples as they were drawn: in any order and either direction, with loops and duplicates. */
  readonly raw: boolean;
}

/**
 * A graph to load, as `Node`s with an integer `id` and `LINK`s with an optional `weight`, or in SQL as `node(id)` and
 * `link(source, target, weight)`. `path` holds the edges. docs/systems/adapters.md describes each format.
 */
export type GraphFiles = { readonly graph: GraphShape; readonly path: string } & (
  | { readonly format: "parquet"; readonly verticesPath: string }
  | { readonly format: "edgelist" }
  /** A property graph, for a system with the capability `tables`: a Parquet file for each, in the folder `path`. */
  | { readonly format: "tables"; readonly tables: readonly (Table & { readonly path: string })[] }
  | { readonly format: "pairs"; readonly weightsPath?: string }
  | RdfFile
);

export const PHASES = ["cold-after-load", "cold-after-restart", "warm-up", "timed"] as const;
export type Phase = (typeof PHASES)[number];

/** One execution that a suite asks for. */
export interface Step<Plan extends OperationLabel = OperationPlan> {
  readonly plan: Plan;
  /** The index given to the plan's `draw`. */
  readonly choice: number;
  readonly phase: Phase;
  /** Timed samples that are taken one after another share a group. */
  readonly group: number;
  /** In a trial of query mixes: the number of its mix in its phase. */
  readonly mix?: number;
}
