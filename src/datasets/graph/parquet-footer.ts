import { z } from "zod";
import { attempt } from "../../errors.js";
import type { RawGraph } from "./graph.js";

/** One key holds all, since the encoder writes several in an order that changes from one file to the next. */
const KEY = "graph-assay";

const FOOTER = z.object({
  version: z.literal(1),
  table: z.enum(["nodes", "edges"]),
  directed: z.boolean(),
  /** Sorted, and without loops or duplicates. */
  simple: z.boolean(),
  vertices: z.int().nonnegative(),
  /** Of a simple graph only: a raw one's edges are not known before they are written. */
  edges: z.int().nonnegative().optional(),
  /** The attributes' own names, in the order of their columns. */
  attributes: z.array(z.string()),
});

/** What our Parquet files say of themselves. */
export type GraphFooter = z.infer<typeof FOOTER>;

export function metadataOf(graph: RawGraph, table: GraphFooter["table"]): Map<string, string> {
  const simple = "simple" in graph;
  const footer: GraphFooter = {
    version: 1,
    table,
    directed: graph.directed,
    simple,
    vertices: graph.vertices.count,
    edges: simple ? graph.edgeCount : undefined,
    attributes: (table === "nodes" ? graph.vertices.columns : graph.edgeFields).map(({ name }) => name),
  };
  return new Map([[KEY, JSON.stringify(footer)]]);
}

/** Nothing for a file that another program wrote. */
export function graphFooterOf(metadata: ReadonlyMap<string, string>): GraphFooter | undefined {
  return attempt(() => FOOTER.parse(JSON.parse(metadata.get(KEY) ?? "")));
}

/** Attributes' names as columns: with `_` added until they differ from all before them, in any letter case, as SQL needs. */
export function columnNames(keys: readonly string[], attributes: readonly string[]): string[] {
  const taken = new Set(["", ...keys]);
  return attributes.map((attribute) => {
    let name = attribute;
    while (taken.has(name.toLowerCase())) name += "_";
    taken.add(name.toLowerCase());
    return name;
  });
}
