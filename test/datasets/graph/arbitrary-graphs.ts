import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll } from "vitest";
import { clean } from "../../../src/datasets/graph/clean.js";
import { type Value, valueAt } from "../../../src/datasets/graph/columns.js";
import { type Column, type Graph, idOfVertex, type RawGraph, type Work } from "../../../src/datasets/graph/graph.js";
import { collect, graphOfBatch } from "../../../src/datasets/graph/memory.js";
import { RandomStream } from "../../../src/datasets/random.js";
import { columnOf, type GraphLiteral, graphOf, type Id } from "./literals.js";

/** Gives work with a fresh scratch folder at each call. All are removed after the file's tests. */
export function workshop(): () => Work {
  const root = mkdtempSync(join(tmpdir(), "assay-graph-"));
  afterAll(() => rmSync(root, { recursive: true }));
  return () => ({ scratch: mkdtempSync(join(root, "work-")) });
}

export async function simpleGraph(literal: GraphLiteral, work: Work): Promise<Graph> {
  return (await clean(graphOf(literal), work)).graph;
}

const AWKWARD = [
  "",
  ".",
  "..",
  "a b",
  "a/b",
  "%41",
  '"\\\n\r\t',
  "<>{}|^`",
  "#",
  "007",
  "\uffff",
  "😀",
  "id",
  "Source",
];
const text = fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ unit: "binary", maxLength: 5 }));
const integer = fc.oneof(fc.bigInt(-3n, 30n), fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n));

const VALUES: Readonly<Record<Column["type"], fc.Arbitrary<Value>>> = {
  integer,
  // Adding 0 turns -0 into 0, which is the same number to us and another to `toEqual`.
  float: fc
    .oneof(fc.constantFrom(1, 0.5, Number.NaN, 1 / 0, -1 / 0, 2 ** 63, -(2 ** 63), -7), fc.double())
    .map((x) => x + 0),
  boolean: fc.boolean(),
  string: text,
};

function columns(rows: number): fc.Arbitrary<Column[]> {
  const column = fc
    .constantFrom("integer", "float", "boolean", "string")
    .chain((type) =>
      fc
        .tuple(text, fc.array(fc.option(VALUES[type]), { minLength: rows, maxLength: rows }))
        .map(([name, values]) => columnOf({ name, type }, values)),
    );
  return fc.uniqueArray(column, { maxLength: 3, selector: ({ name }) => name });
}

const idLists = fc.oneof(
  fc.integer({ min: 1, max: 12 }).map((count): Id[] => [...Array(count).keys()]),
  fc.uniqueArray(fc.nat(60), { minLength: 1 }),
  fc.uniqueArray(integer, { minLength: 1 }),
  fc.uniqueArray(text, { minLength: 1 }),
);

/** Small graphs with loops, duplicates, isolated vertices, awkward ids and attributes of every type. */
export const literals: fc.Arbitrary<GraphLiteral> = idLists.chain((ids) =>
  fc.array(fc.tuple(fc.constantFrom(...ids), fc.constantFrom(...ids)), { maxLength: 40, size: "max" }).chain((edges) =>
    fc.record({
      directed: fc.boolean(),
      ids: fc.constant(ids),
      edges: fc.constant(edges),
      vertexColumns: columns(ids.length),
      edgeColumns: columns(edges.length),
    }),
  ),
);

/** Edges that crowd around the low ids, as those of hubs do. */
export function skewedGraph(count: number, edges: number, directed: boolean, columns: Column[] = []): RawGraph {
  const random = new RandomStream("1", "skewed");
  const ends = (end: number): Uint32Array =>
    new Uint32Array(edges).map((_, row) => Math.floor(count * random.unit(row, end) ** 4));
  const batch = { sources: ends(0), targets: ends(1), columns };
  return graphOfBatch(directed, { count, ids: { kind: "range" }, columns: [] }, batch);
}

export type Attributes = Map<string, Value>;

export interface PlainGraph {
  directed: boolean;
  vertices: [id: string, attributes: Attributes][];
  edges: [source: string, target: string, attributes: Attributes][];
}

export function attributesAt(all: readonly Column[], row: number): Attributes {
  return new Map(all.map((column) => [column.name, valueAt(column, row)]));
}

/** A graph as values that `toEqual` can compare. */
export async function plain(graph: RawGraph): Promise<PlainGraph> {
  const { vertices, directed } = graph;
  const { sources, targets, columns } = await collect(graph);
  const id = (vertex = 0): string => idOfVertex(vertices, vertex);
  return {
    directed,
    vertices: Array.from({ length: vertices.count }, (_, vertex) => [
      id(vertex),
      attributesAt(vertices.columns, vertex),
    ]),
    edges: Array.from(sources, (source, row) => [id(source), id(targets[row]), attributesAt(columns, row)]),
  };
}
