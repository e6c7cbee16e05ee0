import { grouped } from "../../grouped.js";
import type { TaskOf, TaskResult } from "../../reference/task.js";
import { type CypherDatabase, cypherKernels, withBothWays } from "../database/cypher-kernels.js";
import { columnOf, labelsOf, searchResult, type TaskRows } from "../database/task-rows.js";
import { type DatabaseKernels, type Execution, fixedPageRank, unsupported } from "../database/tasks.js";

const PAGE_RANK = { system: "FalkorDB", damping: 0.85, tolerance: 1e-4 };

const REVERSES = {
  add: "MATCH (a:Node)-[:LINK]->(b:Node) CREATE (b)-[:BACK]->(a)",
  remove: "MATCH ()-[r:BACK]->() DELETE r",
};

/** A row for each vertex that is reached, with its parent. */
function tree(falkordb: CypherDatabase, source: number, execution: Execution): Promise<TaskRows> {
  const text = `MATCH (a:Node {id: ${source}}) CALL algo.BFS(a, -1, NULL) YIELD edges
    UNWIND edges AS e RETURN endNode(e).id, 0, startNode(e).id`;
  return falkordb.rows(text, execution);
}

/** Each vertex's depth in a tree, or -1 if the tree does not lead from the source to it. */
function depthsIn(rows: TaskRows, source: number, vertices: number): Int32Array {
  const children = grouped(rows, ([, , parent]) => parent);
  const depths = new Int32Array(vertices).fill(-1);
  for (let level = [source], depth = 0; level.length > 0; depth++) {
    for (const vertex of level) depths[vertex] = depth;
    level = level
      .flatMap((vertex) => children.get(vertex)?.map(([child = -1]) => child) ?? [])
      .filter((child) => depths[child] === -1);
  }
  return depths;
}

async function propagate(falkordb: CypherDatabase, task: TaskOf<"cdlp">, execution: Execution): Promise<TaskResult> {
  if (task.rounds === 0) unsupported("FalkorDB's label propagation runs at least one round");
  const mutual = "MATCH (a:Node)-[:LINK]->(b:Node)-[:LINK]->(a) RETURN a.id LIMIT 1";
  if (execution.graph.directed && (await falkordb.rows(mutual)).length > 0) {
    unsupported("FalkorDB gives one vote to a neighbour that is linked both ways, and Graphalytics two");
  }
  const text = `CALL algo.labelPropagation({maxIterations: ${task.rounds}}) YIELD node, communityId
    RETURN node.id, communityId`;
  return { values: labelsOf(await falkordb.rows(text, execution), execution.graph.vertices) };
}

/** Its weighted paths are searched for one pair at a time, and its betweenness draws its own sources. */
export const FALKORDB_KERNELS: DatabaseKernels<CypherDatabase> = {
  ...cypherKernels("FalkorDB"),
  bfs: {
    algorithm: "breadth-first search by sparse matrix products",
    implementation: "FalkorDB's algo.BFS",
    async run(falkordb, task, execution): Promise<TaskResult> {
      const { vertices } = execution.graph;
      const rows = await withBothWays(falkordb, REVERSES, execution, () => tree(falkordb, task.source, execution));
      if (task.tree) return searchResult(task, rows, vertices);
      const reason = "algo.BFS gives a tree and no hops, so they are its depths, read outside the clock";
      execution.conversions.push({ name: "hops-from-tree", reason });
      return { values: depthsIn(rows, task.source, vertices) };
    },
  },
  pr: {
    algorithm: "power iteration by sparse matrix products, in single precision",
    implementation: "FalkorDB's algo.pageRank",
    synchronous: true,
    async run(falkordb, task, execution): Promise<TaskResult> {
      fixedPageRank(task, PAGE_RANK, execution);
      const text = "CALL algo.pageRank(NULL, NULL) YIELD node, score RETURN node.id, score";
      const rows = await withBothWays(falkordb, REVERSES, execution, () => falkordb.rows(text, execution));
      return { values: columnOf(rows, execution.graph.vertices) };
    },
  },
  wcc: {
    algorithm: "connected components by sparse matrix products",
    implementation: "FalkorDB's algo.WCC",
    async run(falkordb, _task, execution): Promise<TaskResult> {
      const text = "CALL algo.WCC(NULL) YIELD node, componentId RETURN node.id, componentId";
      return { values: labelsOf(await falkordb.rows(text, execution), execution.graph.vertices) };
    },
  },
  cdlp: {
    algorithm: "synchronous label propagation over a sparse matrix",
    implementation: "FalkorDB's algo.labelPropagation",
    run: propagate,
  },
};
