import { edgeAttributeTerm, GRAPH, literalOf, vertexTerm } from "../../datasets/graph/rdf.js";
import type { Check, Dialect, Request, Row } from "../../operations/operation.js";
import type { Term } from "../../terms.js";
import type { SmallGraph } from "./graphs.js";

export interface KnownQuery extends Check {
  readonly name: string;
}

type Texts = Readonly<Record<"vertices" | "edges" | "weights" | "neighbours" | "two hops", string>>;

const CYPHER: Texts = {
  vertices: "MATCH (a:Node) RETURN a.id AS a",
  edges: "MATCH (a:Node)-[r:LINK]->(b:Node) RETURN count(r) AS n",
  weights: "MATCH (a:Node)-[r:LINK]->(b:Node) RETURN a.id AS a, b.id AS b, r.weight AS w",
  neighbours: "MATCH (a:Node)-[:LINK]->(b:Node) WHERE a.id = $start RETURN b.id AS b",
  "two hops": "MATCH (a:Node)-[:LINK]->(b:Node)-[:LINK]->(c:Node) RETURN a.id AS a, b.id AS b, c.id AS c",
};

const SQL: Texts = {
  vertices: "SELECT id AS a FROM node",
  edges: "SELECT count(*) AS n FROM link",
  weights: "SELECT source AS a, target AS b, weight AS w FROM link",
  neighbours: "SELECT target AS b FROM link WHERE source = $start",
  "two hops": "SELECT x.source AS a, x.target AS b, y.target AS c FROM link x JOIN link y ON y.source = x.target",
};

const sparql = (start: number): Texts => ({
  vertices: `SELECT ?a { ?a a ${GRAPH.Vertex} }`,
  edges: `SELECT (COUNT(*) AS ?n) { ?a ${GRAPH.link} ?b }`,
  weights: `SELECT ?a ?b ?w { ?e ${GRAPH.source} ?a ; ${GRAPH.target} ?b ; ${edgeAttributeTerm("weight")} ?w }`,
  neighbours: `SELECT ?b { ${vertexTerm(start)} ${GRAPH.link} ?b }`,
  "two hops": `SELECT ?a ?b ?c { ?a ${GRAPH.link} ?b . ?b ${GRAPH.link} ?c }`,
});

/** Queries that read a graph back, each with its whole answer. */
export function knownQueries({ edges, raw, sources: [start = 0] }: SmallGraph, dialect: Dialect): KnownQuery[] {
  const rdf = dialect === "sparql";
  const texts = rdf ? sparql(start) : dialect === "sql" ? SQL : CYPHER;
  const vertex = (id: number): Term => (rdf ? vertexTerm(id) : literalOf(BigInt(id)));
  const query = (name: keyof Texts, variables: string[], rows: Row[], more: Partial<Request> = {}): KnownQuery => ({
    name,
    request: { dialect, form: "select", text: texts[name], ...more },
    expected: { rule: "multiset", variables, rows },
  });
  const ids = Array.from({ length: edges.vertices }, (_, id) => [vertex(id)]);
  // Whether a store keeps the duplicates of raw tuples is its own affair.
  if (raw) return [query("vertices", ["a"], ids)];

  const arcs = Array.from(edges.sources, (a, at) => ({ a, b: edges.targets[at] as number, w: edges.weights?.[at] }));
  const after = (from: number): number[] => arcs.filter(({ a }) => a === from).map(({ b }) => b);
  const neighbours = after(start).map((b) => [vertex(b)]);
  const paths = arcs.flatMap(({ a, b }) => after(b).map((c) => [a, b, c].map(vertex)));
  const weights = arcs.map(({ a, b, w = 0 }) => [vertex(a), vertex(b), literalOf(w)]);
  return [
    query("vertices", ["a"], ids),
    query("edges", ["n"], [[literalOf(BigInt(arcs.length))]]),
    ...(edges.weights ? [query("weights", ["a", "b", "w"], weights)] : []),
    query("neighbours", ["b"], neighbours, rdf ? {} : { parameters: { start: BigInt(start) } }),
    query("two hops", ["a", "b", "c"], paths),
  ];
}
