import type { TaskOf, TaskResult } from "../../reference/task.js";
import { wholeBetweenness } from "../bolt/centralities.js";
import type { BoltDatabase } from "../bolt/product.js";
import { cypherLiteral } from "../database/cypher.js";
import { cypherKernels } from "../database/cypher-kernels.js";
import type { Parameters } from "../database/inva/view.js";
import { columnOf, labelsOf, scaledToOne, searchResult, type TaskRows } from "../database/task-rows.js";
import { type DatabaseKernels, type Execution, withoutSharing } from "../database/tasks.js";
import { dropping, projecting, streaming } from "./projection.js";

const PATTERNS = cypherKernels("Neo4j");

const BUCKETS_TO_AN_ARC = 32;

const concurrency = ({ threads }: BoltDatabase): Parameters => (threads ? { concurrency: BigInt(threads) } : {});

function streamed(neo4j: BoltDatabase, procedure: string, column: string, settings: Parameters = {}): string {
  return streaming(procedure, neo4j.own, column, { ...settings, ...concurrency(neo4j) });
}

/** The copy stays until the next task, or until the run's data is removed. */
async function onCopy(neo4j: BoltDatabase, text: string, execution: Execution, weighted = false): Promise<TaskRows> {
  execution.conversions.push({ name: "projected", reason: "GDS works on a copy, which is made inside the round trip" });
  await neo4j.rows(dropping(neo4j.own));
  await neo4j.rows(projecting(neo4j.own, { undirected: !execution.graph.directed, weighted, threads: neo4j.threads }));
  return neo4j.rows(text, execution);
}

/**
 * gds.bfs gives the order of its visits, and neither hops nor parents. Delta-stepping is GDS's only search from one source that
 * uses several threads. Its default delta of 2 ignores the weights' scale, so a share of the heaviest is given.
 */
async function search(neo4j: BoltDatabase, task: TaskOf<"bfs" | "sssp">, execution: Execution): Promise<TaskResult> {
  const weighted = task.kernel === "sssp";
  const heaviest = "MATCH (:Node)-[r:LINK]->() RETURN coalesce(max(r.weight), 0.0)";
  const delta = (weighted && Number((await neo4j.rows(heaviest, execution))[0]?.[0]) / BUCKETS_TO_AN_ARC) || 1;
  const given = { delta, ...(weighted && { relationshipWeightProperty: "weight" }), ...concurrency(neo4j) };
  const settings = Object.entries(given).map(([name, value]) => `${name}: ${cypherLiteral(value)}`);
  const text = `MATCH (a:Node {id: ${task.source}})
    CALL gds.allShortestPaths.delta.stream('${neo4j.own}', {sourceNode: a, ${settings.join(", ")}})
    YIELD sourceNode, targetNode, totalCost${task.tree ? ", nodeIds" : ""} WHERE targetNode <> sourceNode
    RETURN gds.util.asNode(targetNode).id, totalCost${task.tree ? ", gds.util.asNode(nodeIds[-2]).id" : ""}`;
  return searchResult(task, await onCopy(neo4j, text, execution, weighted), execution.graph.vertices);
}

async function pageRank(neo4j: BoltDatabase, task: TaskOf<"pr">, execution: Execution): Promise<TaskResult> {
  const { damping, rounds, tolerance = 0 } = withoutSharing(task, "GDS", execution);
  // Its ranks sum to about n, and its tolerance is for each vertex, which may hold back that much in every round.
  const settings = { dampingFactor: damping, maxIterations: BigInt(rounds + 1), tolerance: tolerance / rounds };
  const text = streamed(neo4j, "pageRank", "score", settings);
  return scaledToOne(await onCopy(neo4j, text, execution), execution);
}

const stepping = { implementation: "GDS's allShortestPaths.delta", run: search };

export const PLAIN_KERNELS: DatabaseKernels<BoltDatabase> = {
  ...PATTERNS,
  bfs: {
    algorithm: "breadth-first search",
    implementation: "Neo4j's pruning expansion",
    async run(neo4j, task, execution): Promise<TaskResult> {
      const { directed, vertices } = execution.graph;
      const arrow = directed ? "->" : "-";
      // Neo4j plans the least length as a breadth-first search. ANY SHORTEST can take exponential time, and cannot be cancelled.
      const reached = `MATCH (a:Node {id: ${task.source}}) MATCH path = (a)-[:LINK*0..]${arrow}(n)
        WITH a, n, min(length(path)) AS hops`;
      const text = task.tree
        ? `${reached} MATCH (n)-[:LINK]${arrow}(b) WHERE b <> a
          WITH b, min([hops + 1, n.id]) AS nearest RETURN b.id, nearest[0], nearest[1]`
        : `${reached} WHERE n <> a RETURN n.id, hops`;
      return searchResult(task, await neo4j.rows(text, execution), vertices);
    },
  },
};

export const GDS_KERNELS: DatabaseKernels<BoltDatabase> = {
  bfs: { ...stepping, algorithm: "delta-stepping with unit weights" },
  sssp: { ...stepping, algorithm: "delta-stepping" },
  pr: {
    algorithm: "iteration by messages between vertices",
    implementation: "GDS's pageRank",
    synchronous: true,
    run: pageRank,
  },
  wcc: {
    algorithm: "union-find",
    implementation: "GDS's wcc",
    async run(neo4j, _task, execution): Promise<TaskResult> {
      const rows = await onCopy(neo4j, streamed(neo4j, "wcc", "componentId"), execution);
      return { values: labelsOf(rows, execution.graph.vertices) };
    },
  },
  bc: {
    algorithm: "Brandes's algorithm",
    implementation: "GDS's betweenness",
    run: (neo4j, task, execution) =>
      wholeBetweenness(task, execution, () => onCopy(neo4j, streamed(neo4j, "betweenness", "score"), execution)),
  },
  lcc: {
    algorithm: "triangle listing",
    implementation: "GDS's localClusteringCoefficient; if directed, graph-assay's query",
    async run(neo4j, task, execution): Promise<TaskResult> {
      if (execution.graph.directed) return PATTERNS.lcc.run(neo4j, task, execution);
      const text = streamed(neo4j, "localClusteringCoefficient", "localClusteringCoefficient");
      return { values: columnOf(await onCopy(neo4j, text, execution), execution.graph.vertices) };
    },
  },
  tc: {
    algorithm: "triangle listing",
    implementation: "GDS's triangleCount; if directed, graph-assay's query",
    async run(neo4j, task, execution): Promise<TaskResult> {
      if (execution.graph.directed || task.definition !== "undirected") return PATTERNS.tc.run(neo4j, task, execution);
      const text = `CALL gds.triangleCount.stats('${neo4j.own}', ${cypherLiteral(concurrency(neo4j))})
        YIELD globalTriangleCount RETURN globalTriangleCount`;
      return { values: Float64Array.from((await onCopy(neo4j, text, execution))[0] ?? []) };
    },
  },
};
