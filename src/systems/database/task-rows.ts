import type { TaskOf, TaskResult } from "../../reference/task.js";
import type { Execution } from "./tasks.js";

/** What a kernel's query returns: a vertex, then its values. */
export type TaskRows = readonly (readonly number[])[];

/** A vertex without a row gets `absent`. One that must have a row gets NaN, which no check accepts. */
export function columnOf(rows: TaskRows, vertices: number, absent = Number.NaN, column = 1): Float64Array {
  const values = new Float64Array(vertices).fill(absent);
  for (const row of rows) values[row[0] as number] = row[column] as number;
  return values;
}

export function scaledToOne(rows: TaskRows, { graph }: Execution): TaskResult {
  const ranks = columnOf(rows, graph.vertices);
  const sum = ranks.reduce((total, rank) => total + rank, 0);
  return { values: ranks.map((rank) => rank / sum) };
}

export function labelsOf(rows: TaskRows, vertices: number): Float64Array {
  if (rows.length !== vertices) throw new Error(`it labelled ${rows.length} of ${vertices} vertices`);
  return columnOf(rows, vertices);
}

/** From a row for each vertex that is reached, other than the source: its distance and, for a tree, its parent. */
export function searchResult(task: TaskOf<"bfs" | "sssp">, rows: TaskRows, vertices: number): TaskResult {
  const { kernel, source, tree } = task;
  const withSource = [[source, 0, source], ...rows];
  const parents = tree ? Int32Array.from(columnOf(withSource, vertices, -1, 2)) : undefined;
  if (kernel === "sssp") return { values: columnOf(withSource, vertices, Infinity), parents };
  return parents ? { parents } : { values: Int32Array.from(columnOf(withSource, vertices, -1)) };
}
