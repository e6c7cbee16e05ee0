import type { Handlers, InvaAnswer } from "../../operations/inva/requests.js";
import { cypherHandlers, distanceHandlers } from "../database/inva/patterns.js";
import { endsOf } from "../database/inva/selecting.js";
import { BOTH_DIRECTIONS, STAMP, type View, vectors, where } from "../database/inva/view.js";

export function memgraphHandlers(view: View): Handlers {
  /** The shortest paths `e` within the scope. */
  function search(): string {
    const inside = view.holds("r");
    return `-[e:LINK *BFS${inside ? ` (r, n | ${inside})` : ""}]${view.arrow}`;
  }
  // With both ends bound, it searches from both.
  const between = (): string =>
    `MATCH (a:Node {id: $source}), (b:Node {id: $target}) WITH a, b MATCH path = (a)${search()}(b)`;

  /** Without a subgraph as its first argument, a procedure of MAGE sees the whole database. */
  async function algorithm(module: string, column: string, ...args: (string | boolean)[]): Promise<InvaAnswer> {
    const whole = view.stamp === undefined;
    const subgraph = `CALL { ${view.match("nodes")} RETURN collect(x) AS members }
      CALL { MATCH (:Node)-[r]->(:Node)${where(view.holds("r"))} RETURN collect(r) AS links }
      WITH project(members, links) AS subgraph `;
    const call = `CALL ${module}.get(${[...(whole ? [] : ["subgraph"]), ...args].join(", ")})`;
    const text = `${whole ? "" : subgraph}${call} YIELD node, ${column} RETURN node.id, ${column}`;
    return vectors(await view.rows(text), "nodes", "values");
  }

  return {
    ...cypherHandlers(view),
    ...distanceHandlers(
      view,
      () => `${view.match("nodes")} OPTIONAL MATCH (x)${search()}(b:Node) WHERE b <> x
        WITH x.id AS id, b, coalesce(size(e), 0) AS apart
        WITH id, count(b) AS others, sum(apart) AS total, max(apart) AS longest`,
    ),
    "path-exists": async (ends) => ({ value: (await view.number(`${between()} RETURN count(*)`, endsOf(ends))) > 0 }),
    "shortest-path": async (ends) =>
      vectors(await view.rows(`${between()} UNWIND nodes(path) AS step RETURN step.id`, endsOf(ends)), "nodes"),
    async "single-source-paths"({ source }): Promise<InvaAnswer> {
      const text = `MATCH (a:Node {id: $source})${search()}(b:Node) WHERE b <> a RETURN b.id, size(e)`;
      return vectors([[source, 0], ...(await view.rows(text, { source: BigInt(source) }))], "nodes", "values");
    },
    async clustering(): Promise<InvaAnswer> {
      const found = await algorithm("community_detection", "community_id");
      if (found.nodes?.length || (await view.number(`${view.match("links")} RETURN count(x)`)) > 0) return found;
      view.converted("singletons", "MAGE gives no rows for a scope without links, so each node is its own community");
      return vectors(await view.rows(`${view.match("nodes")} RETURN x.id, x.id AS community`), "nodes", "values");
    },
    components: () => algorithm("weakly_connected_components", "component_id"),
    betweenness: () => algorithm("betweenness_centrality", "betweenness_centrality", view.directed, false),
    async pagerank(): Promise<InvaAnswer> {
      const ranks = (): Promise<InvaAnswer> => algorithm("pagerank", "rank", "1000", "0.85", "0.000000000001");
      if (view.directed) return ranks();
      view.converted(...BOTH_DIRECTIONS);
      await view.rows(`${view.match("links")} CREATE (b)-[:BACK {${STAMP}: ${view.stamp ?? 0}}]->(a)`);
      try {
        return await ranks();
      } finally {
        await view.rows("MATCH (:Node)-[r:BACK]->() DELETE r");
      }
    },
  };
}
