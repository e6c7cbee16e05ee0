import type { Catalogue, Entry } from "../../evidence/catalogue.js";
import { lastBy } from "../../reporting/choose-runs.js";
import { graphOf } from "../../reporting/fellow-runs.js";
import type { SuiteViews } from "../../reporting/suite-views.js";
import { cost } from "./views/cost.js";
import { isolatedVertices } from "./views/isolated-vertices.js";
import { orderings } from "./views/orderings.js";
import { variants } from "./views/variants.js";

/** The latest run of kernels for each layout, system configuration, workload and machine. */
function kernelRuns(catalogue: Catalogue): Entry[] {
  const setting = (run: Entry): string => [run.dataset, run.ordering, run.system, run.workload, run.machine].join(" ");
  return lastBy(catalogue.runs().filter(graphOf), setting);
}

export const kernelViews: SuiteViews = {
  views: { orderings, "isolated-vertices": isolatedVertices, variants, cost },
  runs: { kernels: kernelRuns },
  detailsOf: ({ ordering }) => (ordering === undefined ? [] : ["kernels", "gail", "preparation"]),
};
