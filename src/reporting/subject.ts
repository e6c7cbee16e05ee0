import type { Catalogue } from "../evidence/catalogue.js";
import type { StoredExperiment } from "../evidence/experiments.js";
import { chooseRuns } from "./choose-runs.js";
import { reportOfExperiment, reportOfRuns, SUMMARY } from "./default-report.js";
import type { Arguments } from "./header.js";
import { chooseExperiments } from "./parameters.js";
import type { SuiteViews } from "./suite-views.js";

/** What a user asked to see, with what was left unsaid filled in. */
export interface Subject {
  readonly name: string;
  readonly given: Arguments;
  readonly experiment?: StoredExperiment;
}

/** Without a report's name, it is that of the chosen runs or experiment. With none of the three, it is the latest experiment. */
export function subjectOf(
  catalogue: Catalogue,
  name: string | undefined,
  given: Arguments,
  suites: readonly SuiteViews[],
): Subject {
  const unsaid = name === undefined && !given.run?.length;
  const [experiment] = chooseExperiments(catalogue, given.experiment ?? (unsaid ? ["latest"] : []));
  if (experiment) {
    const chosen = { experiment: [experiment.node], ...given };
    return { name: name ?? reportOfExperiment(experiment, suites), given: chosen, experiment };
  }
  if (name !== undefined) return { name, given };
  const runs = chooseRuns(catalogue, given.run ?? [], { suites });
  // A chosen run of kernels may be of any layout, and only the summary shows them all.
  return { name: runs.some(({ ordering }) => ordering !== undefined) ? SUMMARY : reportOfRuns(runs, suites), given };
}
