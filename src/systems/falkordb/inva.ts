import type { Handlers, InvaAnswer } from "../../operations/inva/requests.js";
import { cypherHandlers, distanceHandlers, storedDegree } from "../database/inva/patterns.js";
import { endsOf } from "../database/inva/selecting.js";
import {
  BOTH_DIRECTIONS,
  cypherOffer,
  numberOf,
  type Projection,
  type Rows,
  type View,
  vectors,
} from "../database/inva/view.js";

/** The algorithms refuse a type that no relationship has ever had, or give no rows for it. */
export const declaring = (type: string): string => `MATCH (x:Node) WITH x LIMIT 1 CREATE (x)-[r:${type}]->(x) DELETE r`;

/**
 * Its algorithms and shortest paths choose by label and type alone, and most follow stored arcs only. The nodes are
 * copied too, because adding a label to n nodes takes time in n².
 */
const COPY: Projection = {
  async make(view): Promise<void> {
    await view.rows(declaring("ARC"));
    await view.rows(`${view.match("nodes")} CREATE (x)-[:COPY]->(:Member {id: x.id})`);
    await view.rows(`${view.match("links")} WITH a, b MATCH (a)-[:COPY]->(m) WITH m, b MATCH (b)-[:COPY]->(n)
      CREATE (m)-[:ARC]->(n)${view.directed ? "" : ", (n)-[:ARC]->(m)"}`);
  },
  drop: async (view) => void (await view.rows("MATCH (x:Member) DETACH DELETE x")),
};

/** The label and type that make up the scope. The whole network is copied only for the sake of its reverses. */
async function namesOf(view: View, direction: "followed" | "ignored"): Promise<{ label: string; type: string }> {
  const reversed = direction === "followed" && !view.directed;
  if (reversed) view.converted(...BOTH_DIRECTIONS);
  if (view.stamp === undefined && !reversed) return { label: "Node", type: "LINK" };
  await view.project(COPY);
  return { label: "Member", type: "ARC" };
}

/** Enough for most graphs of the small-world kind. */
const FIRST_DEPTH = 8;
const BY_DEPTH = ["hops-by-depth", "algo.BFS gives no hops, so a query runs it to each depth"] as const;

async function distancesFrom(view: View, source: number): Promise<InvaAnswer> {
  view.converted(...BY_DEPTH);
  const { label, type } = await namesOf(view, "followed");
  const text = `MATCH (a:${label} {id: $source}) UNWIND range(1, $deepest) AS depth
    CALL algo.BFS(a, depth, '${type}') YIELD nodes UNWIND nodes AS b RETURN b.id, min(depth)`;
  // No node is as many hops away as there are nodes, so this ends.
  for (let deepest = FIRST_DEPTH; ; deepest *= 2) {
    const rows = await view.rows(text, { source: BigInt(source), deepest: BigInt(deepest) });
    if (rows.every(([, hops]) => numberOf(hops) < deepest)) return vectors([[source, 0], ...rows], "nodes", "values");
  }
}

/** Each node that a search to some depth has not yet reached adds one to the total. */
async function reach(view: View): Promise<string> {
  view.converted(...BY_DEPTH);
  const { label, type } = await namesOf(view, "followed");
  const search = (depth: number | string): string => `CALL algo.BFS(a, ${depth}, '${type}') YIELD nodes`;
  const unfinished = (depth: number): string => `MATCH (a:${label}) ${search(depth)} WITH a, size(nodes) AS near
    ${search(-1)} WITH near, size(nodes) AS others WHERE near < others RETURN count(near)`;
  let deepest = FIRST_DEPTH;
  while ((await view.number(unfinished(deepest))) > 0) deepest *= 2;
  return `MATCH (a:${label}) CALL { WITH a UNWIND range(1, ${deepest}) AS depth ${search("depth")}
      RETURN collect(size(nodes)) AS within, coalesce(max(size(nodes)), 0) AS others }
    WITH a.id AS id, others, reduce(hops = others, near IN within | hops + others - near) AS total,
      size([near IN within WHERE near < others]) + sign(others) AS longest`;
}

export function falkordbHandlers(view: View): Handlers {
  async function path(ends: { source: number; target: number }, then: string): Promise<Rows> {
    const { label, type } = await namesOf(view, "followed");
    const text = `MATCH (a:${label} {id: $source}) WITH a MATCH (b:${label} {id: $target})
      WITH shortestPath((a)-[:${type}*]->(b)) AS path ${then}`;
    return view.rows(text, endsOf(ends));
  }
  const perNode = async (call: string, column: string): Promise<InvaAnswer> =>
    vectors(await view.rows(`CALL ${call} YIELD node, ${column} RETURN node.id, ${column}`), "nodes", "values");
  async function labels(procedure: string, column: string): Promise<InvaAnswer> {
    const { label, type } = await namesOf(view, "ignored");
    return perNode(`${procedure}({nodeLabels: ['${label}'], relationshipTypes: ['${type}']})`, column);
  }

  return {
    ...cypherHandlers(view),
    ...storedDegree(view, "indegree(x, 'LINK') + outdegree(x, 'LINK')"),
    ...distanceHandlers(view, () => reach(view)),
    "path-exists": async (ends) => ({ value: (await path(ends, "RETURN path IS NOT NULL"))[0]?.[0] as boolean }),
    "shortest-path": async (ends) => vectors(await path(ends, "UNWIND nodes(path) AS n RETURN n.id"), "nodes"),
    "single-source-paths": ({ source }) => distancesFrom(view, source),
    components: () => labels("algo.WCC", "componentId"),
    clustering: () => labels("algo.labelPropagation", "communityId"),
    async pagerank(): Promise<InvaAnswer> {
      view.converted("own-tolerance", "FalkorDB's PageRank stops at its fixed tolerance of 1e-4, in single precision");
      const { label, type } = await namesOf(view, "followed");
      return perNode(`algo.pageRank('${label}', '${type}')`, "score");
    },
  };
}

export const FALKORDB_OFFER = cypherOffer(falkordbHandlers, [
  "falkordb/inva.ts",
  "falkordb/table-bulk.ts",
  "database/sources.ts",
]);
