import { GRAPH } from "../../datasets/graph/rdf.js";
import { type Dialect, type Language, languageOf, type Request } from "../../operations/request.js";
import type { OperationLabel } from "../../operations/workload.js";

/** The least that the contract recommends. */
export const LIMIT = 1000;

/** The columns of a path's vertices, in order. */
export const PATH_COLUMNS = ["a", "b", "c"] as const;

/** The schema of every graph system is the same, so every flavour takes the Cypher as it is. */
type Texts = Readonly<Record<Language, string>>;

export const COUNTS = {
  vertices: {
    cypher: "MATCH (a:Node) RETURN count(a) AS n",
    sparql: `SELECT (COUNT(*) AS ?n) WHERE { ?a a ${GRAPH.Vertex} }`,
    sql: "SELECT count(*) AS n FROM node",
  },
  edges: {
    cypher: "MATCH ()-[r:LINK]->() RETURN count(r) AS n",
    sparql: `SELECT (COUNT(*) AS ?n) WHERE { ?a ${GRAPH.link} ?b }`,
    sql: "SELECT count(*) AS n FROM link",
  },
} as const satisfies Record<string, Texts>;

export interface HopQuery extends OperationLabel {
  readonly hops: 1 | 2;
  readonly texts: Texts;
}

function hopQuery(name: string, hops: 1 | 2, description: string, texts: Texts): HopQuery {
  const template = Object.entries(texts).map(([language, text]) => `# ${language}\n${text}`);
  return { name, group: "fixed hops", description, template: template.join("\n"), hops, texts };
}

/** They return every vertex of a path, so that each row can be checked, and have no order, which would find all paths. */
export const HOP_QUERIES: readonly HopQuery[] = [
  hopQuery("one-hop", 1, `any ${LIMIT} edges`, {
    cypher: `MATCH (a:Node)-[:LINK]->(b:Node) RETURN a.id AS a, b.id AS b LIMIT ${LIMIT}`,
    sparql: `SELECT ?a ?b WHERE { ?a ${GRAPH.link} ?b } LIMIT ${LIMIT}`,
    sql: `SELECT source AS a, target AS b FROM link LIMIT ${LIMIT}`,
  }),
  hopQuery("two-hop", 2, `any ${LIMIT} paths of two edges`, {
    cypher: `MATCH (a:Node)-[:LINK]->(b:Node)-[:LINK]->(c:Node) RETURN a.id AS a, b.id AS b, c.id AS c LIMIT ${LIMIT}`,
    sparql: `SELECT ?a ?b ?c WHERE { ?a ${GRAPH.link} ?b . ?b ${GRAPH.link} ?c } LIMIT ${LIMIT}`,
    sql: `SELECT x.source AS a, x.target AS b, y.target AS c FROM link x JOIN link y ON y.source = x.target LIMIT ${LIMIT}`,
  }),
];

export function requestOf(texts: Texts, dialect: Dialect): Request {
  return { dialect, form: "select", text: texts[languageOf(dialect)] };
}
