import type { Catalogue, Entry } from "../../evidence/catalogue.js";
import { graphOf } from "../../reporting/fellow-runs.js";
import type { SuiteViews } from "../../reporting/suite-views.js";
import { cost } from "./views/cost.js";
import { isolatedVertices } from "./views/isolated-vertices.js";
import { orderings } from "./views/orderings.js";

/** The latest run of kernels for each layout, system configuration, workload and machine. */
function kernelRuns(catalogue: Catalogue): Entry[] {
  const runs = catalogue.runs().filter(graphOf);
  const settings = runs.map(
    (run) => [[run.dataset, run.ordering, run.system, run.workload, run.machine].join(" "), run] as const,
  );
  const latest = new Set(new Map(settings).values());
  return runs.filter((run) => latest.has(run));
}

export const kernelViews: SuiteViews = {
  views: { orderings, "isolated-vertices": isolatedVertices, cost },
  runs: { kernels: kernelRuns },
  detailsOf: ({ ordering }) => (ordering === undefined ? [] : ["kernels", "gail", "preparation"]),
};
