import { buildCsr } from "../../reference/build-csr.js";
import type { Adjacency, Csr } from "../../reference/csr.js";
import { ALGORITHMS, runTask, VARIANT_ALGORITHMS } from "../../reference/run-task.js";
import { KERNELS, type Kernel, type TaskResult, VARIANTS } from "../../reference/task.js";
import { type PairFiles, readEdges } from "../line/pairs.js";
import { serve } from "../line/serve.js";
import type { KernelOffer } from "../system.js";
import { REFERENCE_DISCLOSURE } from "./disclosure.js";
import { exploringEngine, REFERENCE_OFFER } from "./inva/engine.js";

function withEmptyRows(csr: Csr, vertices: number): Csr {
  if (csr.vertices > vertices) throw new RangeError(`an edge ends at ${csr.vertices - 1}, of ${vertices} vertices`);
  const extend = (rows: Adjacency): Adjacency => {
    const offsets = new Uint32Array(vertices + 1).fill(rows.offsets[csr.vertices] as number, csr.vertices);
    offsets.set(rows.offsets);
    return { ...rows, offsets };
  };
  const outgoing = extend(csr.outgoing);
  return { ...csr, vertices, outgoing, incoming: csr.directed ? extend(csr.incoming) : outgoing };
}

function offersOf(kernel: Kernel): KernelOffer[] {
  const usual = { kernel, algorithm: ALGORITHMS[kernel], implementation: "graph-assay" };
  const variants = kernel === "bfs" || kernel === "pr" ? VARIANTS[kernel] : [];
  const offers = [usual, ...variants.map((variant) => ({ ...usual, variant, algorithm: VARIANT_ALGORITHMS[variant] }))];
  return offers.map((offer) => (kernel === "pr" ? { ...offer, synchronous: true } : offer));
}

let csr: Csr | undefined;

await serve<PairFiles>(() => ({
  ...exploringEngine(),
  introduction: {
    ...REFERENCE_DISCLOSURE,
    inva: REFERENCE_OFFER,
    capabilities: [],
    graphFormat: "pairs",
    kernels: KERNELS.flatMap(offersOf),
  },
  async load(files): Promise<void> {
    csr = withEmptyRows(buildCsr(await readEdges(files)), files.graph.vertices);
  },
  task(task): TaskResult {
    if (!csr) throw new Error("no graph has been loaded");
    return runTask(csr, task);
  },
}));
