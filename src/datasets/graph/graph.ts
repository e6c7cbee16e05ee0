import { countWhile } from "../../grouped.js";

/** An attribute of all vertices, or of all edges. */
export interface Field {
  readonly name: string;
  readonly type: Column["type"];
}

/** One attribute's values, a row for each vertex or edge. */
export type Column = {
  readonly name: string;
  /** 1 where a row has no value. Absent if every row has one. */
  readonly missing?: Uint8Array;
} & (
  | { readonly type: "integer"; readonly values: BigInt64Array }
  | { readonly type: "float"; readonly values: Float64Array }
  | { readonly type: "boolean"; readonly values: Uint8Array }
  | { readonly type: "string"; readonly values: readonly string[] }
);

/** The edge attribute that kernels take for a length. */
export const WEIGHT = "weight";

/**
 * The vertices' ids, ascending: integers by value, and text by its UTF-8 bytes. Ids are integers if all of them are
 * decimal numbers in their shortest spelling and fit 64 signed bits. `range` stands for the integers 0..count-1.
 */
export type VertexIds =
  | { readonly kind: "range" }
  | { readonly kind: "integer"; readonly values: BigInt64Array }
  | { readonly kind: "text"; readonly values: readonly string[] };

/** A vertex is known by its index: its place among the ascending ids. */
export interface Vertices {
  /** At most 2^32. Isolated vertices count. */
  readonly count: number;
  readonly ids: VertexIds;
  readonly columns: readonly Column[];
}

/** Some edges, by the indexes of their ends. Its memory may be used again once the next batch is asked for. */
export interface EdgeBatch {
  readonly sources: Uint32Array;
  readonly targets: Uint32Array;
  /** In the order of the graph's `edgeFields`. */
  readonly columns: readonly Column[];
}

/** A graph as it was read or drawn: its edges come in any order, with loops and duplicates. */
export interface RawGraph {
  readonly directed: boolean;
  readonly vertices: Vertices;
  readonly edgeFields: readonly Field[];
  /** How many edges `edges` gives. Of a raw graph it may be an estimate, for progress and for reserving room. */
  readonly edgeCount: number;
  /** Each call starts from the first edge. */
  edges(): AsyncIterable<EdgeBatch>;
}

/** A simple graph. Its edges ascend by source and then by target, and an undirected one has the lower end as source. */
export interface Graph extends RawGraph {
  readonly simple: true;
}

/** Something that was done to make a dataset, and what it cost. */
export interface Step {
  /** Stable, such as `remove-duplicates`. */
  readonly name: string;
  readonly seconds: number;
  /** What it read, removed or wrote, where that has a count. */
  readonly count?: number;
}

/** What long work on a graph takes from its caller. */
export interface Work {
  /** A folder for what does not fit in memory. The caller removes it once it is done with the results. */
  readonly scratch: string;
  readonly signal?: AbortSignal;
  /** @param doing a word or two, such as "sorting" */
  readonly onProgress?: (doing: string, done: number, total: number) => void;
}

export function idOfVertex({ ids }: Vertices, index: number): string {
  return ids.kind === "range" ? String(index) : String(ids.values[index]);
}

/** The index of the vertex that has an id, or -1. */
export function vertexWithId({ ids, count }: Vertices, id: string): number {
  if (ids.kind === "text") return ids.values.indexOf(id);
  if (!/^[+-]?\d+$/.test(id)) return -1;
  if (ids.kind === "range") return Number(id) >= 0 && Number(id) < count ? Number(id) : -1;
  const wanted = BigInt(id);
  const place = countWhile(count, (at) => (ids.values[at] as bigint) < wanted);
  return ids.values[place] === wanted ? place : -1;
}

/** An entry for each of some vertices, wide enough for any of their indexes and for negative marks. */
export function signedIndexes(vertices: number): Int32Array | Float64Array {
  return vertices <= 2 ** 31 ? new Int32Array(vertices) : new Float64Array(vertices);
}
