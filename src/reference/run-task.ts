import { InputError } from "../errors.js";
import type { Csr } from "./csr.js";
import { bc } from "./kernels/bc.js";
import { bfs } from "./kernels/bfs.js";
import { cdlp } from "./kernels/cdlp.js";
import { lcc } from "./kernels/lcc.js";
import { pr } from "./kernels/pr.js";
import { sssp } from "./kernels/sssp.js";
import { tc } from "./kernels/tc.js";
import { wcc } from "./kernels/wcc.js";
import type { Kernel, Task, TaskOf, TaskResult, Variant } from "./task.js";

/** Each kernel's algorithm, for a run's disclosure. */
export const ALGORITHMS: Readonly<Record<Kernel, string>> = {
  bfs: "direction-optimising breadth-first search",
  sssp: "delta-stepping, in stages that push or pull their longer arcs",
  pr: "synchronous power iteration, pulling along incoming arcs",
  wcc: "Afforest: union-find that samples neighbours and skips the largest component",
  cdlp: "synchronous label propagation with a table of votes",
  lcc: "forward triangle listing in degree order, with a marker array",
  bc: "Brandes's algorithm over hops, taking each level's arcs from the side that has fewer",
  tc: "forward triangle counting in degree order, with a marker array; where degrees are low, merging of rows",
};

export const VARIANT_ALGORITHMS: Readonly<Record<Variant, string>> = {
  "direction-optimising": ALGORITHMS.bfs,
  "top-down": "breadth-first search with a queue",
  pull: ALGORITHMS.pr,
  push: "synchronous power iteration, pushing along outgoing arcs",
};

const RUN: { readonly [K in Kernel]: (csr: Csr, task: TaskOf<K>) => TaskResult } = {
  bfs,
  sssp,
  pr,
  wcc,
  cdlp,
  lcc,
  bc,
  tc,
};

/** Runs a kernel on one thread. It leaves the graph as it was, and keeps nothing from one call to the next. */
export function runTask(csr: Csr, task: Task): TaskResult {
  const sources = "source" in task ? [task.source] : "sources" in task ? task.sources : [];
  for (const source of sources) {
    if (!Number.isInteger(source) || source < 0 || source >= csr.vertices) {
      throw new InputError(
        `${task.kernel} cannot start at vertex ${source}: the graph has ${csr.vertices} vertices, numbered from 0`,
        "start at a vertex of the graph",
      );
    }
  }
  return dispatch(task.kernel, csr, task);
}

function dispatch<K extends Kernel>(kernel: K, csr: Csr, task: TaskOf<K>): TaskResult {
  return RUN[kernel](csr, task);
}
