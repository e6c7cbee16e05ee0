import type { Handlers, InvaAnswer } from "../../operations/inva/requests.js";
import { cypherHandlers, distanceHandlers, storedDegree, triangleHandlers } from "../database/inva/patterns.js";
import { endsOf } from "../database/inva/selecting.js";
import { type Projection, type View, vectors, where } from "../database/inva/view.js";
import { dropping, projecting, streaming } from "./projection.js";

/** Keeps a `path` to the scope's links. */
function within(view: View): string {
  const inside = view.holds("r");
  return where(inside && `all(r IN relationships(path) WHERE ${inside})`);
}

/** All that is Cypher with GDS too. */
function pathHandlers(view: View): Handlers {
  const between = (): string => `MATCH (a:Node {id: $source}), (b:Node {id: $target})
    MATCH path = shortestPath((a)-[:LINK*]${view.arrow}(b)) ${within(view)}`;
  return {
    ...cypherHandlers(view),
    ...storedDegree(view, "COUNT { (x)-[:LINK]-() }"),
    "path-exists": async (ends) => ({ value: (await view.number(`${between()} RETURN count(*)`, endsOf(ends))) > 0 }),
    "shortest-path": async (ends) =>
      vectors(await view.rows(`${between()} UNWIND nodes(path) AS n RETURN n.id`, endsOf(ends)), "nodes"),
  };
}

export function plainHandlers(view: View): Handlers {
  /** Each other node `b` that `x` reaches within the scope, and how far `apart` they are. See the kernel `bfs` for why in this form. */
  const reached = (): string => `MATCH path = (x)-[:LINK*0..]${view.arrow}(b) ${within(view)}
    WITH x, b, min(length(path)) AS apart WHERE b <> x`;
  return {
    ...pathHandlers(view),
    ...distanceHandlers(
      view,
      () => `${view.match("nodes")} CALL { WITH x ${reached()}
        RETURN count(b) AS others, sum(apart) AS total, coalesce(max(apart), 0) AS longest }
        WITH x.id AS id, others, total, longest`,
    ),
    async "single-source-paths"({ source }): Promise<InvaAnswer> {
      const text = `MATCH (x:Node {id: $source}) ${reached()} RETURN b.id, apart`;
      return vectors([[source, 0], ...(await view.rows(text, { source: BigInt(source) }))], "nodes", "values");
    },
  };
}

/** @param graph the name of the run's copy in the catalogue of GDS */
export function gdsHandlers(view: View, graph: string): Handlers {
  const copy = (reversed: boolean): Projection => ({
    async make(): Promise<void> {
      const [nodes, links] = [view.holds("a"), view.holds("r")];
      await view.rows(projecting(graph, { undirected: !view.directed, reversed, nodes, links }));
    },
    drop: async () => void (await view.rows(dropping(graph))),
  });
  const [natural, reversed] = [copy(false), copy(true)];

  async function perNode(text: string, projection = natural): Promise<InvaAnswer> {
    await view.project(projection);
    return vectors(await view.rows(text), "nodes", "values");
  }
  /** Between a node and itself the distance is 0, and without a path it is infinite. */
  async function overDistances(aggregate: "max" | "avg"): Promise<InvaAnswer> {
    await view.project(natural);
    return {
      value: await view.number(`CALL gds.allShortestPaths.stream('${graph}', {}) YIELD distance
        WITH distance WHERE distance > 0 AND gds.util.isFinite(distance) RETURN coalesce(${aggregate}(distance), 0)`),
    };
  }

  return {
    ...pathHandlers(view),
    async "single-source-paths"({ source }): Promise<InvaAnswer> {
      await view.project(natural);
      const text = `MATCH (a:Node {id: $source})
        CALL gds.allShortestPaths.dijkstra.stream('${graph}', {sourceNode: a}) YIELD targetNode, totalCost
        RETURN gds.util.asNode(targetNode).id, totalCost`;
      return vectors(await view.rows(text, { source: BigInt(source) }), "nodes", "values");
    },
    clustering: () => perNode(streaming("louvain", graph, "communityId")),
    components: () => perNode(streaming("wcc", graph, "componentId")),
    betweenness: () => perNode(streaming("betweenness", graph, "score")),
    closeness(): Promise<InvaAnswer> {
      if (view.directed)
        view.converted("reversed-copy", "GDS measures the distances to a node, so its copy is reversed");
      const text = streaming("closeness", graph, "score", { useWassermanFaust: false });
      return perNode(text, view.directed ? reversed : natural);
    },
    pagerank(): Promise<InvaAnswer> {
      view.converted("unshared-rank", "GDS drops the rank of dangling nodes, which changes only the scale");
      return perNode(
        streaming("pageRank", graph, "score", { dampingFactor: 0.85, maxIterations: 1000n, tolerance: 1e-10 }),
      );
    },
    // GDS has them for undirected graphs only.
    ...(!view.directed && {
      "local-clustering": () => perNode(streaming("localClusteringCoefficient", graph, "localClusteringCoefficient")),
      ...triangleHandlers(view, async () => {
        await view.project(natural);
        return `CALL gds.triangleCount.stats('${graph}', {}) YIELD globalTriangleCount AS triangles`;
      }),
    }),
    diameter: () => overDistances("max"),
    "average-path-length": () => overDistances("avg"),
  };
}
