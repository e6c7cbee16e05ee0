import { cypherLiteral } from "../database/cypher.js";
import { type Parameters, where } from "../database/inva/view.js";

export interface Projecting {
  readonly undirected: boolean;
  readonly reversed?: boolean;
  readonly weighted?: boolean;
  readonly threads?: number;
  /** Conditions on the node `a` and on the link `r`. */
  readonly nodes?: string;
  readonly links?: string;
}

export function dropping(graph: string): string {
  return `CALL gds.graph.drop('${graph}', false) YIELD graphName RETURN graphName`;
}

/** GDS works on a copy in its own catalogue. A node without links gets there with a null for its target. */
export function projecting(
  graph: string,
  { undirected, reversed, weighted, threads, nodes, links }: Projecting,
): string {
  const data = weighted ? "{relationshipProperties: {weight: r.weight}}" : "{}";
  const manner = cypherLiteral({
    ...(undirected && { undirectedRelationshipTypes: ["*"] }),
    ...(threads && { readConcurrency: BigInt(threads) }),
  });
  return `MATCH (a:Node)${where(nodes)}
    OPTIONAL MATCH (a)${reversed ? "<-[r:LINK]-" : "-[r:LINK]->"}(b:Node)${where(links)}
    WITH gds.graph.project('${graph}', a, b, ${data}, ${manner}) AS copy RETURN copy.nodeCount`;
}

/** A row for each node: its id, and a column of the procedure's. */
export function streaming(procedure: string, graph: string, column: string, settings: Parameters = {}): string {
  return `CALL gds.${procedure}.stream('${graph}', ${cypherLiteral(settings)}) YIELD nodeId, ${column}
    RETURN gds.util.asNode(nodeId).id, ${column}`;
}
