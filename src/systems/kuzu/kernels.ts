import type { TaskOf, TaskResult } from "../../reference/task.js";
import { cypherLiteral } from "../database/cypher.js";
import { type CypherDatabase, cypherKernels, withBothWays } from "../database/cypher-kernels.js";
import { columnOf, labelsOf, scaledToOne, searchResult, type TaskRows } from "../database/task-rows.js";
import { type DatabaseKernels, type Execution, withoutSharing } from "../database/tasks.js";
import type { Product } from "./packaging.js";

/** Kuzu counts a search's rounds in 16 bits. Its defaults, 30 hops and 100 rounds, would cut an answer short. */
export const MOST_ROUNDS = 2 ** 16 - 2;

const REVERSES = {
  add: `CREATE REL TABLE BACK(FROM Node TO Node);
    COPY BACK FROM (MATCH (a:Node)-[:LINK]->(b:Node) RETURN b.id, a.id)`,
  remove: "DROP TABLE BACK; CHECKPOINT",
};

/** The hint asks for a multiway join, which gains nothing for trust triangles. */
const CYCLES = `MATCH (a:Node)-[ab:LINK]->(b:Node)-[bc:LINK]->(c:Node)-[ca:LINK]->(a) WHERE a.id < b.id AND a.id < c.id
  HINT (((a JOIN ab) JOIN b) MULTI_JOIN bc MULTI_JOIN ca) JOIN c RETURN count(*)`;

async function search(kuzu: CypherDatabase, task: TaskOf<"bfs" | "sssp">, execution: Execution): Promise<TaskResult> {
  const { directed, vertices } = execution.graph;
  const [kind, distance] = task.kernel === "bfs" ? ["SHORTEST", "length(e)"] : ["WSHORTEST(weight)", "cost(e)"];
  // The nodes of a path leave out its ends.
  const parent = task.tree ? ", list_extract(list_prepend(properties(nodes(e), 'id'), a.id), -1)" : "";
  await kuzu.rows(`CALL var_length_extend_max_depth=${MOST_ROUNDS}`);
  const path = `(a:Node {id: ${task.source}})-[e:LINK* ${kind} 1..${MOST_ROUNDS}]-${directed ? ">" : ""}(b:Node)`;
  return searchResult(task, await kuzu.rows(`MATCH ${path} RETURN b.id, ${distance}${parent}`, execution), vertices);
}

/** A projection only names tables, and copies nothing. */
async function project(kuzu: CypherDatabase, tables: string[], text: string, execution: Execution): Promise<TaskRows> {
  await kuzu.rows(`CALL project_graph('G', ['Node'], ${cypherLiteral(tables)})`);
  try {
    return await kuzu.rows(text, execution);
  } finally {
    await kuzu.rows("CALL drop_projected_graph('G')");
  }
}

async function pageRank(kuzu: CypherDatabase, task: TaskOf<"pr">, execution: Execution): Promise<TaskResult> {
  const { directed, vertices } = execution.graph;
  const [[linked] = []] = await kuzu.rows(
    `MATCH (a:Node)-[:LINK]-${directed ? ">" : ""}() RETURN count(DISTINCT a.id)`,
  );
  const dangling = linked !== vertices;
  const { damping, rounds, tolerance = 0 } = dangling ? withoutSharing(task, "Kuzu", execution) : task;
  // Kuzu counts the starting ranks as an iteration.
  const text = `CALL page_rank('G', dampingFactor := ${cypherLiteral(damping)}, maxIterations := ${rounds + 1},
    tolerance := ${cypherLiteral(tolerance)}) RETURN node.id, rank`;
  const tables = directed ? ["LINK"] : ["LINK", "BACK"];
  const rows = await withBothWays(kuzu, REVERSES, execution, () => project(kuzu, tables, text, execution));
  return dangling ? scaledToOne(rows, execution) : { values: columnOf(rows, vertices) };
}

const ALGORITHMS: DatabaseKernels<CypherDatabase> = {
  pr: {
    algorithm: "power iteration, pulling along incoming arcs",
    implementation: "Kuzu's page_rank",
    synchronous: true,
    run: pageRank,
  },
  wcc: {
    algorithm: "propagation of the least label",
    implementation: "Kuzu's weakly_connected_components",
    async run(kuzu, _task, execution): Promise<TaskResult> {
      const text = `CALL weakly_connected_components('G', maxIterations := ${MOST_ROUNDS}) RETURN node.id, group_id`;
      return { values: labelsOf(await project(kuzu, ["LINK"], text, execution), execution.graph.vertices) };
    },
  },
};

export function kuzuKernels({ title, algorithms }: Product): DatabaseKernels<CypherDatabase> {
  return {
    ...cypherKernels(title, { cycle: CYCLES }),
    bfs: { algorithm: "frontier-based breadth-first search", implementation: `${title}'s SHORTEST paths`, run: search },
    sssp: { algorithm: "frontier-based Bellman-Ford", implementation: `${title}'s WSHORTEST paths`, run: search },
    ...(algorithms && ALGORITHMS),
  };
}
