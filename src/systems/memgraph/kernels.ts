import type { TaskOf, TaskResult } from "../../reference/task.js";
import { wholeBetweenness } from "../bolt/centralities.js";
import { cypherLiteral } from "../database/cypher.js";
import { type CypherDatabase, cypherKernels, withBothWays } from "../database/cypher-kernels.js";
import { labelsOf, scaledToOne, searchResult } from "../database/task-rows.js";
import { type DatabaseKernels, type Execution, withoutSharing } from "../database/tasks.js";

/** MERGE, because a task that was cut off may have left some. */
const REVERSES = {
  add: "MATCH (a:Node)-[:LINK]->(b:Node) MERGE (b)-[:BACK]->(a)",
  remove: "MATCH (:Node)-[r:BACK]->() DELETE r",
};

const calling = (call: string, column: string): string =>
  `CALL ${call} YIELD node, ${column} RETURN node.id, ${column}`;

async function search(
  memgraph: CypherDatabase,
  task: TaskOf<"bfs" | "sssp">,
  execution: Execution,
): Promise<TaskResult> {
  const { directed, vertices } = execution.graph;
  const [kind, distance] = task.kernel === "bfs" ? ["BFS", "size(e)"] : ["WSHORTEST (r, n | r.weight) total", "total"];
  const text = `MATCH path = (a:Node {id: ${task.source}})-[e:LINK *${kind}]-${directed ? ">" : ""}(b:Node) WHERE b <> a
    RETURN b.id, ${distance}${task.tree ? ", (nodes(path)[-2]).id" : ""}`;
  return searchResult(task, await memgraph.rows(text, execution), vertices);
}

async function pageRank(memgraph: CypherDatabase, task: TaskOf<"pr">, execution: Execution): Promise<TaskResult> {
  const { damping, rounds, tolerance = 0 } = withoutSharing(task, "MAGE", execution);
  // Its tolerance is for each vertex, and the task's for their sum.
  const settings = [BigInt(rounds), damping, tolerance / execution.graph.vertices].map(cypherLiteral);
  const text = calling(`pagerank.get(${settings.join(", ")})`, "rank");
  return scaledToOne(
    await withBothWays(memgraph, REVERSES, execution, () => memgraph.rows(text, execution)),
    execution,
  );
}

export const MEMGRAPH_KERNELS: DatabaseKernels<CypherDatabase> = {
  ...cypherKernels("Memgraph"),
  bfs: { algorithm: "breadth-first search", implementation: "Memgraph's BFS paths", run: search },
  sssp: { algorithm: "Dijkstra's algorithm", implementation: "Memgraph's WSHORTEST paths", run: search },
  pr: { algorithm: "power iteration", implementation: "MAGE's pagerank", synchronous: true, run: pageRank },
  wcc: {
    algorithm: "a search from each unvisited vertex",
    implementation: "MAGE's weakly_connected_components",
    async run(memgraph, _task, execution): Promise<TaskResult> {
      const rows = await memgraph.rows(calling("weakly_connected_components.get()", "component_id"), execution);
      return { values: labelsOf(rows, execution.graph.vertices) };
    },
  },
  bc: {
    algorithm: "Brandes's algorithm",
    implementation: "MAGE's betweenness_centrality",
    run(memgraph, task, execution): Promise<TaskResult> {
      const text = calling(`betweenness_centrality.get(${execution.graph.directed}, false)`, "betweenness_centrality");
      return wholeBetweenness(task, execution, () => memgraph.rows(text, execution));
    },
  },
};
