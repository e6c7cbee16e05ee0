import { type Graph, vertexWithId, WEIGHT } from "../../datasets/graph/graph.js";
import { quoted } from "../../datasets/graph/read/file.js";
import type { GraphalyticsProperties } from "../../datasets/graph/read/graphalytics-properties.js";
import { InputError } from "../../errors.js";
import { type KernelPlan, kernelPlan } from "../../operations/kernel-plan.js";
import type { Workload } from "../../operations/workload.js";
import type { Kernel } from "../../reference/task.js";
import { manifest } from "./manifest.js";

export const SPECIFICATION = "1.0.6-draft";

/** In the specification's order. */
export const ALGORITHMS = ["bfs", "pr", "wcc", "cdlp", "lcc", "sssp"] as const satisfies readonly Kernel[];

/** The algorithms that a complete run covers. The specification has no SSSP on a graph without weights. */
export function wholeWorkload({ edgeProperties, algorithms }: GraphalyticsProperties): Kernel[] {
  return ALGORITHMS.filter((kernel) => kernel !== "sssp" || edgeProperties.length > 0 || algorithms.includes(kernel));
}

/** The graph with the property that SSSP is to use as its `weight`. */
export function withWeight(graph: Graph, { path, name, values }: GraphalyticsProperties): Graph {
  const property = values["sssp.weight-property"]?.toLowerCase() ?? WEIGHT;
  const at = graph.edgeFields.findIndex((field) => field.name === property);
  const field = graph.edgeFields[at];
  if (!field) {
    throw new InputError(
      `${path}: sssp needs weights, and the edges have no property ${quoted(property)}`,
      `correct graph.${name}.sssp.weight-property, or leave sssp out with --only`,
    );
  }
  return {
    ...graph,
    edgeFields: [{ ...field, name: WEIGHT }],
    async *edges(): ReturnType<Graph["edges"]> {
      for await (const batch of graph.edges()) {
        yield { ...batch, columns: batch.columns.slice(at, at + 1).map((column) => ({ ...column, name: WEIGHT })) };
      }
    },
  };
}

/** The algorithms that the properties list, with their parameters. */
export function graphalyticsWorkload(
  properties: GraphalyticsProperties,
  { vertices }: Graph,
  outDegrees: Uint32Array,
): Workload<KernelPlan> {
  const { path, name, values, algorithms } = properties;
  const fault = (key: string, expected: string): InputError => {
    const found = values[key] === undefined ? "is missing" : `is ${quoted(values[key])}`;
    return new InputError(`${path}: graph.${name}.${key} ${found}`, `make it ${expected}`);
  };
  const number = (key: string, pattern: RegExp, expected: string): number => {
    if (!pattern.test(values[key] ?? "")) throw fault(key, expected);
    return Number(values[key]);
  };
  const rounds = (key: string): number => number(key, /^\d{1,6}$/, "a whole number of rounds");
  const search = (kernel: "bfs" | "sssp"): KernelPlan => {
    const id = values[`${kernel}.source-vertex`] ?? "";
    const index = vertexWithId(vertices, id);
    if (index < 0) throw fault(`${kernel}.source-vertex`, "the id of a vertex that is in the .v file");
    return kernelPlan([{ kernel, source: index }], [{ id, index, outDegree: outDegrees[index] as number }]);
  };
  const plans: Readonly<Record<(typeof ALGORITHMS)[number], () => KernelPlan>> = {
    bfs: () => search("bfs"),
    pr: () => {
      const damping = number("pr.damping-factor", /^(0?\.\d+|0|1(\.0*)?)$/, "a number from 0 to 1, such as 0.85");
      return kernelPlan([{ kernel: "pr", damping, rounds: rounds("pr.num-iterations") }]);
    },
    wcc: () => kernelPlan([{ kernel: "wcc" }]),
    cdlp: () => kernelPlan([{ kernel: "cdlp", rounds: rounds("cdlp.max-iterations") }]),
    lcc: () => kernelPlan([{ kernel: "lcc" }]),
    sssp: () => search("sssp"),
  };
  if (vertices.ids.kind === "text") {
    throw new InputError(`the graph of ${path} has ids that are not plain numbers below 2^63`, "renumber its vertices");
  }
  const listed = ALGORITHMS.filter((kernel) => algorithms.includes(kernel));
  if (listed.length === 0) throw fault("algorithms", `a list of some of ${ALGORITHMS.join(", ")}`);
  return { suite: "graphalytics", suiteVersion: manifest.version, operations: listed.map((kernel) => plans[kernel]()) };
}
