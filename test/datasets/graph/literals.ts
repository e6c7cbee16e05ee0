import { ColumnBuilder, compareText, compareValues, gather, type Value } from "../../../src/datasets/graph/columns.js";
import type { Column, Field, RawGraph, Vertices } from "../../../src/datasets/graph/graph.js";
import { graphOfBatch } from "../../../src/datasets/graph/memory.js";

export type Id = number | bigint | string;

/** A small graph, written out. */
export interface GraphLiteral {
  readonly directed: boolean;
  /** In any order. Without them the ids are 0..count-1. */
  readonly ids?: readonly Id[];
  /** Without it and `ids`, the highest end is the last vertex. */
  readonly count?: number;
  /** By the ids of their ends. */
  readonly edges: readonly (readonly [source: Id, target: Id])[];
  /** A row for each of `ids`, in the order given. */
  readonly vertexColumns?: readonly Column[];
  readonly edgeColumns?: readonly Column[];
}

export function graphOf({ directed, ids, count, edges, vertexColumns = [], edgeColumns = [] }: GraphLiteral): RawGraph {
  const spanned = edges.reduce((most, [source, target]) => Math.max(most, Number(source) + 1, Number(target) + 1), 0);
  const vertices: Vertices = ids
    ? sortedVertices(ids.map(String), vertexColumns)
    : { count: count ?? spanned, ids: { kind: "range" }, columns: vertexColumns };
  const listed = vertices.ids.kind === "range" ? undefined : [...vertices.ids.values];
  const indexes = listed && new Map(listed.map((id, index) => [String(id), index]));
  const indexOf = (id: Id): number => {
    const index = indexes ? (indexes.get(String(id)) ?? -1) : Number(id);
    if (index >= 0 && index < vertices.count) return index;
    throw new RangeError(`an edge ends at ${id}, which is not a vertex`);
  };
  return graphOfBatch(directed, vertices, {
    sources: Uint32Array.from(edges, ([source]) => indexOf(source)),
    targets: Uint32Array.from(edges, ([, target]) => indexOf(target)),
    columns: edgeColumns,
  });
}

function sortedVertices(texts: readonly string[], columns: readonly Column[]): Vertices {
  if (new Set(texts).size < texts.length) throw new RangeError("an id is listed twice");
  const isInteger = (id: string): boolean => /^-?\d+$/.test(id) && String(BigInt.asIntN(64, BigInt(id))) === id;
  const integers = texts.every(isInteger) ? texts.map(BigInt) : undefined;
  const order = [...texts.keys()].sort((a, b) =>
    integers ? compareValues(integers[a], integers[b]) : compareText(texts[a] as string, texts[b] as string),
  );
  const values = order.map((row) => texts[row] as string);
  return {
    count: texts.length,
    ids: integers ? { kind: "integer", values: BigInt64Array.from(values, BigInt) } : { kind: "text", values },
    columns: columns.map((column) => gather(column, order)),
  };
}

export function columnOf(field: Field, values: Iterable<Value | null>): Column {
  const builder = new ColumnBuilder(field);
  for (const value of values) builder.push(value);
  return builder.finish();
}
