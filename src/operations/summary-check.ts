import type { Kernel, Task, TaskOf, Values } from "../reference/task.js";
import type { TaskSummary } from "../reference/task-summary.js";
import { EPSILON } from "./kernel-check.js";
import type { Verdict } from "./reply.js";

interface Figure {
  readonly title: string;
  readonly kernels: readonly Kernel[];
  of(expected: Values): number;
}

const SEARCHES: readonly Kernel[] = ["bfs", "sssp"];

const FIGURES: Readonly<
  Record<Exclude<keyof TaskSummary, "topRanks" | "unscaled" | "firstValues" | "rounding">, Figure>
> = {
  reached: { title: "the number of vertices reached", kernels: SEARCHES, of: (all) => reachedOf(all).length },
  greatestDistance: { title: "the greatest distance", kernels: SEARCHES, of: (all) => greatest(reachedOf(all)) },
  distanceSum: {
    title: "the sum of the distances",
    kernels: SEARCHES,
    of: (all) => reachedOf(all).reduce((sum, distance) => sum + distance, 0),
  },
  components: { title: "the number of components", kernels: ["wcc"], of: (labels) => sizesOf(labels).size },
  largestComponent: {
    title: "the size of the largest component",
    kernels: ["wcc"],
    of: (labels) => greatest(sizesOf(labels).values()),
  },
  triangles: { title: "the number of triangles", kernels: ["tc"], of: ([count]) => count as number },
};

function reachedOf(distances: Values): Float64Array {
  return Float64Array.from(distances).filter((distance) => distance >= 0 && distance < Infinity);
}

function greatest(numbers: Iterable<number>): number {
  let most = 0;
  for (const number of numbers) most = Math.max(most, number);
  return most;
}

function sizesOf(labels: Values): Map<number, number> {
  const sizes = new Map<number, number>();
  for (const label of labels) sizes.set(label, (sizes.get(label) ?? 0) + 1);
  return sizes;
}

type TopRanks = NonNullable<TaskSummary["topRanks"]>;

/** Gives the listed ranks the sum that their vertices should have. */
function scaledLike(top: TopRanks, ranks: Values): TopRanks {
  const given = top.reduce((sum, { rank }) => sum + rank, 0);
  const due = top.reduce((sum, { vertex }) => sum + (ranks[vertex] ?? 0), 0);
  return top.map(({ vertex, rank }) => ({ vertex, rank: (rank * due) / given }));
}

/** Says what is wrong with the list, if anything. Vertices whose ranks tie may stand in for each other. */
function faultOfRanks(task: TaskOf<"pr">, top: TopRanks, ranks: Values): string | undefined {
  // A round that changes the ranks by t leaves them within t·d/(1−d) of their limit in the L1 norm, and the oracle's too.
  const allowed = (2 * (task.tolerance ?? 0) * task.damping) / (1 - task.damping);
  const excess = (difference: number, rank: number): number => Math.max(difference - EPSILON * rank, 0);
  const listed = new Set<number>();
  let [distance, lowest] = [0, Infinity];
  for (const { vertex, rank } of top) {
    const expected = ranks[vertex];
    if (expected === undefined) return `it ranks vertex ${vertex}, which the graph does not have`;
    if (listed.has(vertex)) return `it ranks vertex ${vertex} twice`;
    distance += excess(Math.abs(rank - expected), expected);
    if (!(distance <= allowed)) return `the rank of vertex ${vertex} is ${rank}, and should be ${expected}`;
    listed.add(vertex);
    lowest = Math.min(lowest, rank);
  }
  // By its own account, no other vertex is above the lowest that it lists.
  const missed = ranks.findIndex(
    (rank, vertex) => distance + excess(rank - lowest, rank) > allowed && !listed.has(vertex),
  );
  return missed < 0 ? undefined : `its highest ranks leave out vertex ${missed}, whose rank is ${ranks[missed]}`;
}

/**
 * Checks what an engine printed against the oracle's whole result: its `values` for the same task. The verdict's notes
 * say how much that covers, and with nothing to compare it is `unchecked`.
 */
export function checkSummary(task: Task, summary: TaskSummary, expected: Values): Verdict {
  const checked: string[] = [];
  const near = (given: number, wanted: number): boolean =>
    Math.abs(given - wanted) <= EPSILON * wanted + (summary.rounding ?? 0);
  for (const [name, { title, kernels, of }] of Object.entries(FIGURES)) {
    const given = summary[name as keyof typeof FIGURES];
    if (given === undefined || !kernels.includes(task.kernel)) continue;
    const wanted = of(expected);
    if (task.kernel === "sssp" && name !== "reached" ? !near(given, wanted) : given !== wanted) {
      return { outcome: "wrong", message: `${title} is ${given}, and should be ${wanted}` };
    }
    checked.push(title);
  }
  if (task.kernel === "pr" && summary.topRanks?.length) {
    const { topRanks, unscaled } = summary;
    const message = faultOfRanks(task, unscaled ? scaledLike(topRanks, expected) : topRanks, expected);
    if (message) return { outcome: "wrong", message };
    const which = topRanks.length === 1 ? "the highest rank" : `the ${topRanks.length} highest ranks`;
    checked.push(unscaled ? `the proportions of ${which}` : which);
  }
  if (task.kernel === "bc" && summary.firstValues?.length) {
    const { firstValues } = summary;
    const vertex = firstValues.findIndex((value, place) => !near(value, expected[place] ?? Number.NaN));
    if (vertex >= 0) {
      const message = `the centrality of vertex ${vertex} is ${firstValues[vertex]}, and should be ${expected[vertex]}`;
      return { outcome: "wrong", message };
    }
    checked.push(`the centralities of the first ${firstValues.length} vertices`);
  }
  const passed = { rows: expected.length, deviations: [] };
  if (checked.length === 0)
    return { ...passed, outcome: "unchecked", notes: ["unchecked: the system prints no result to check"] };
  if (task.kernel === "tc") return { ...passed, outcome: "correct" };
  const list = new Intl.ListFormat("en-GB").format(checked);
  return { ...passed, outcome: "correct", notes: [`partly checked: the system prints only ${list}`] };
}
