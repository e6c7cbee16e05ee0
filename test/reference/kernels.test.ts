import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { InputError } from "../../src/errors.js";
import { buildCsr } from "../../src/reference/build-csr.js";
import type { EdgeArrays } from "../../src/reference/csr.js";
import { runTask } from "../../src/reference/run-task.js";
import type { Task } from "../../src/reference/task.js";
import { plainResult } from "../../src/reference/verify/plain-result.js";
import { validateSearch } from "../../src/reference/verify/validate-search.js";
import { type Edge, edgesOf, randomEdges } from "./graphs.js";

const run = (edges: EdgeArrays, task: Task) => runTask(buildCsr(edges), task);
const path = (vertices: number): Edge[] => Array.from({ length: vertices - 1 }, (_, vertex) => [vertex, vertex + 1]);
const clique = (vertices: number): Edge[] =>
  Array.from({ length: vertices ** 2 }, (_, cell) => [Math.floor(cell / vertices), cell % vertices]);

/** A task for a number that is a vertex, and whether sums in another order may differ in their last digits. */
const TASKS: Record<string, [(vertex: number) => Task, "exact" | "rounded"]> = {
  bfs: [(source) => ({ kernel: "bfs", source }), "exact"],
  "bfs top-down": [(source) => ({ kernel: "bfs", source, variant: "top-down" }), "exact"],
  sssp: [(source) => ({ kernel: "sssp", source }), "exact"],
  "pr in fixed rounds": [(vertex) => ({ kernel: "pr", damping: 0.85, rounds: vertex % 9 }), "rounded"],
  "pr to a tolerance": [() => ({ kernel: "pr", damping: 0.6, rounds: 99, tolerance: 1e-7 }), "rounded"],
  "pr pushed": [
    (vertex) => ({ kernel: "pr", damping: 0.85, rounds: vertex % 30, tolerance: 1e-4, variant: "push" }),
    "rounded",
  ],
  wcc: [() => ({ kernel: "wcc" }), "exact"],
  cdlp: [(vertex) => ({ kernel: "cdlp", rounds: vertex % 13 }), "exact"],
  lcc: [() => ({ kernel: "lcc" }), "exact"],
  bc: [(vertex) => ({ kernel: "bc", sources: [vertex, 0, vertex >> 1] }), "rounded"],
  "tc undirected": [() => ({ kernel: "tc", definition: "undirected" }), "exact"],
  "tc trust": [() => ({ kernel: "tc", definition: "trust" }), "exact"],
  "tc cycle": [() => ({ kernel: "tc", definition: "cycle" }), "exact"],
};

describe.each(Object.entries(TASKS))("%s", (_, [taskFor, rule]) => {
  it("agrees with its plain verifier", () => {
    const property = fc.property(fc.oneof(randomEdges(12), randomEdges(300)), fc.nat(), (edges, pick) => {
      const task = taskFor(pick % edges.vertices);
      const [fast, plain] = [run(edges, task), plainResult(edges, task)];
      const differs = (value: number, vertex: number) => {
        const due = plain.values?.[vertex] as number;
        return rule === "exact" ? value !== due : !(Math.abs(value - due) <= 1e-12 * due);
      };
      expect(fast.values).toHaveLength(task.kernel === "tc" ? 1 : edges.vertices);
      expect(fast.values?.findIndex(differs)).toBe(-1);
      expect(fast.rounds).toBe(plain.rounds);
      expect(Number.isSafeInteger(fast.edgesTraversed)).toBe(true);
    });
    fc.assert(property, { seed: 7, numRuns: 250 });
  });

  it("leaves the graph as it was", () => {
    for (const edges of fc.sample(randomEdges(40), { seed: 7, numRuns: 10 })) {
      const csr = buildCsr(edges);
      runTask(csr, taskFor(edges.vertices - 1));
      expect(csr).toEqual(buildCsr(edges));
    }
  });
});

it.each(["bfs", "sssp"] as const)("%s gives valid trees, and so does its verifier", (kernel) => {
  const property = fc.property(randomEdges(300), fc.nat(), (edges, pick) => {
    const task = { kernel, source: pick % edges.vertices, tree: true };
    expect(validateSearch(edges, task, run(edges, task))).toMatchObject({ valid: true });
    const topDown = run(edges, kernel === "bfs" ? { ...task, kernel, variant: "top-down" } : task);
    expect(validateSearch(edges, task, topDown)).toMatchObject({ valid: true });
    expect(validateSearch(edges, task, plainResult(edges, task))).toMatchObject({ valid: true });
  });
  fc.assert(property, { seed: 7, numRuns: 250 });
});

it.each([false, true])("agrees with the verifiers where hubs hold most arcs, directed: %s", (directed) => {
  // Long rows, so that bc takes levels from either side.
  const ends = fc.sample(fc.noBias(fc.nat(2 ** 20)), { seed: 3, numRuns: 24_000 }).map((n) => (n / 2 ** 20) ** 3 * 599);
  const pairs = Array.from({ length: 12_000 }, (_, at): Edge => [ends[2 * at] | 0, ends[2 * at + 1] | 0]);
  const edges = edgesOf(directed, 700, [...pairs, ...path(100).map(([a, b]): Edge => [a + 598, b + 598])]);
  const tasks: Task[] = [
    { kernel: "bc", sources: [0, 300, 650, 699, 5] },
    { kernel: "pr", damping: 0.85, rounds: 5 },
    { kernel: "pr", damping: 0.85, rounds: 200, tolerance: 1e-10 },
    { kernel: "pr", damping: 0.85, rounds: 200, tolerance: 1e-10, variant: "push" },
  ];
  for (const task of tasks) {
    const due = plainResult(edges, task).values as Float64Array;
    const differs = (value: number, vertex: number) => !(Math.abs(value - due[vertex]) <= 1e-12 * due[vertex]);
    expect(run(edges, task).values?.findIndex(differs)).toBe(-1);
  }
  const bc = run(edges, { kernel: "bc", sources: [0] });
  expect(bc.edgesTraversed).toBeLessThan(1.5 * buildCsr(edges).outgoing.targets.length);
});

it("changes direction more than once in a search through two cliques and a path", () => {
  const far = clique(60).map(([a, b]): Edge => [a + 2940, b + 2940]);
  const edges = edgesOf(false, 3000, [...clique(60), ...path(3000), ...far]);
  const task = { kernel: "bfs", source: 0 } as const;
  expect(run(edges, task).values).toEqual(plainResult(edges, task).values);
});

it("counts the arcs that it looks at, which for bfs and wcc are few of a dense graph's", () => {
  const dense = edgesOf(false, 100, clique(100));
  const line = edgesOf(true, 100, path(100));
  expect(run(dense, { kernel: "bfs", source: 0 }).edgesTraversed).toBe(99);
  expect(run(dense, { kernel: "bfs", source: 0, variant: "top-down" }).edgesTraversed).toBe(9900);
  expect(run(dense, { kernel: "wcc" }).edgesTraversed).toBe(200);
  // The source's arcs lead beyond the first stage, so they are put off and looked at again.
  expect(run(dense, { kernel: "sssp", source: 0 }).edgesTraversed).toBe(9900 + 99);
  expect(run(dense, { kernel: "pr", damping: 0.85, rounds: 3 }).edgesTraversed).toBe(3 * 9900);
  expect(run(dense, { kernel: "cdlp", rounds: 1 }).edgesTraversed).toBe(9900);
  // Each edge from both ends, and one arc for each triangle.
  expect(run(dense, { kernel: "tc", definition: "undirected" }).edgesTraversed).toBe(9900 + 161_700);
  expect(run(dense, { kernel: "lcc" }).edgesTraversed).toBe(9900 + 161_700);
  expect(run(line, { kernel: "bfs", source: 40 }).edgesTraversed).toBe(59);
  expect(run(line, { kernel: "bc", sources: [40] }).edgesTraversed).toBe(59 + 58);
});

it("takes a graph without vertices", () => {
  const empty = edgesOf(false, 0, []);
  for (const name of ["wcc", "lcc", "cdlp", "pr to a tolerance"]) {
    expect(run(empty, TASKS[name][0](3)).values).toHaveLength(0);
  }
  expect(run(empty, { kernel: "tc", definition: "undirected" }).values).toEqual(Float64Array.of(0));
});

it("refuses an absent source, and weights that are missing, negative or no number", () => {
  const edges = edgesOf(true, 3, path(3));
  const sssp = { kernel: "sssp", source: 0 } as const;
  expect(() => run(edges, { kernel: "bfs", source: 3 })).toThrow("cannot start at vertex 3");
  expect(() => run(edges, { kernel: "bc", sources: [0, -1] })).toThrow("cannot start at vertex -1");
  for (const solve of [run, plainResult]) {
    expect(() => solve({ ...edges, weights: undefined }, sssp)).toThrow("needs weights");
    expect(() => solve({ ...edges, weights: Float64Array.of(1, -2) }, sssp)).toThrow("the weight -2");
    expect(() => solve({ ...edges, weights: Float64Array.of(1, Number.NaN) }, sssp)).toThrow(InputError);
  }
});

it("refuses betweenness when the shortest paths are too many to count", () => {
  const diamond = (top: number): Edge[] =>
    [1, 2].flatMap((side): Edge[] => [
      [top, top + side],
      [top + side, top + 3],
    ]);
  const edges = edgesOf(true, 3301, Array.from({ length: 1100 }, (_, index) => diamond(3 * index)).flat());
  for (const solve of [run, plainResult]) {
    expect(() => solve(edges, { kernel: "bc", sources: [0] })).toThrow("more shortest paths than a double can count");
  }
});
