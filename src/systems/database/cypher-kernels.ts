import type { TaskResult, TriangleDefinition } from "../../reference/task.js";
import { columnOf, type TaskRows } from "./task-rows.js";
import { type DatabaseKernels, type Execution, unsupported } from "./tasks.js";

/** A Cypher database, as its kernels see it. */
export interface CypherDatabase {
  /** Given an execution, it adds the system's time to that. */
  rows(text: string, execution?: Execution): Promise<TaskRows>;
}

/**
 * An undirected edge is stored from its lower end, so each undirected triangle is stored as one of these.
 * With count(*), FalkorDB would count a pair of a and c once, however many b join them.
 */
const TRANSITIVE = "MATCH (a:Node)-[:LINK]->(b:Node)-[:LINK]->(c:Node), (a)-[:LINK]->(c) RETURN count(b.id)";

const TRIANGLES: Readonly<Record<TriangleDefinition, string>> = {
  undirected: `MATCH (a:Node)-[:LINK]-(b:Node)-[:LINK]-(c:Node)-[:LINK]-(a) WHERE a.id < b.id AND b.id < c.id
    WITH DISTINCT a.id AS x, b.id AS y, c.id AS z RETURN count(*)`,
  trust: TRANSITIVE,
  cycle: `MATCH (a:Node)-[:LINK]->(b:Node)-[:LINK]->(c:Node)-[:LINK]->(a) WHERE a.id < b.id AND a.id < c.id
    RETURN count(*)`,
};

const clustering = (arcsPerLink: string): string => `
  MATCH (a:Node)-[:LINK]-(n:Node) WITH a, count(DISTINCT n.id) AS degree WHERE degree > 1
  MATCH (a)-[:LINK]-(b:Node)-[:LINK]->(c:Node)-[:LINK]-(a)
  WITH DISTINCT a.id AS id, degree, b.id AS y, c.id AS z
  WITH id, degree, count(*) AS links
  RETURN id, ${arcsPerLink} * links / (degree * (degree - 1))`;

/** The kernels that are one pattern query, which is the same for every Cypher database unless it has its `own`. */
export function cypherKernels(
  system: string,
  own: Partial<typeof TRIANGLES> = {},
): Required<Pick<DatabaseKernels<CypherDatabase>, "lcc" | "tc">> {
  const offer = { algorithm: "a join over the triangle pattern", implementation: `graph-assay's query, in ${system}` };
  return {
    lcc: {
      ...offer,
      async run(database, _task, execution): Promise<TaskResult> {
        const { directed, vertices } = execution.graph;
        return { values: columnOf(await database.rows(clustering(directed ? "1.0" : "2.0"), execution), vertices, 0) };
      },
    },
    tc: {
      ...offer,
      async run(database, { definition }, execution): Promise<TaskResult> {
        const { directed } = execution.graph;
        if (!directed && definition !== "undirected") unsupported(`${definition} triangles need a directed graph`);
        const [count = []] = await database.rows(
          directed ? (own[definition] ?? TRIANGLES[definition]) : TRANSITIVE,
          execution,
        );
        return { values: Float64Array.from(count) };
      },
    },
  };
}

/** Runs an algorithm that follows stored arcs only. For an undirected graph, the database first adds their reverses. */
export async function withBothWays<Result>(
  database: CypherDatabase,
  statements: { readonly add: string; readonly remove: string },
  execution: Execution,
  work: () => Promise<Result>,
): Promise<Result> {
  if (execution.graph.directed) return work();
  execution.conversions.push({
    name: "both-directions",
    reason:
      "the algorithm is directed, so each edge is also stored reversed while it runs; only the round trip includes that",
  });
  await database.rows(statements.add);
  try {
    return await work();
  } finally {
    await database.rows(statements.remove);
  }
}
