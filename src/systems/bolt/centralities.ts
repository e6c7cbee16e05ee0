import type { TaskOf, TaskResult } from "../../reference/task.js";
import { columnOf, type TaskRows } from "../database/task-rows.js";
import { type Execution, unsupported } from "../database/tasks.js";

/** For a betweenness that starts from every vertex, and counts an undirected pair once. */
export async function wholeBetweenness(
  { sources }: TaskOf<"bc">,
  execution: Execution,
  run: () => Promise<TaskRows>,
): Promise<TaskResult> {
  const { directed, vertices } = execution.graph;
  if (sources.length !== vertices || new Set(sources).size !== vertices) {
    unsupported("its betweenness cannot be given its sources, so it runs from all vertices only");
  }
  if (!directed) execution.conversions.push({ name: "doubled", reason: "it counts each undirected pair once" });
  return { values: columnOf(await run(), vertices).map((score) => (directed ? score : 2 * score)) };
}
