import type { Entry } from "../evidence/catalogue.js";
import type { StoredExperiment } from "../evidence/experiments.js";
import { builtInReports } from "./definition.js";
import type { SuiteViews } from "./suite-views.js";

/** The report that shows runs of any suite. */
export const SUMMARY = "summary";

/** The report that the suite of some runs has for them, if they all have the same, and else the summary. */
export function reportOfRuns(runs: readonly Entry[], suites: readonly SuiteViews[]): string {
  const [name, ...others] = new Set(runs.map((run) => suites.flatMap((suite) => suite.reportOf?.(run) ?? [])[0]));
  return (others.length === 0 && name) || SUMMARY;
}

/** The report that an experiment's recipe names. One from another release may name a report that this one lacks. */
export function reportOfExperiment({ recipe, runs }: StoredExperiment, suites: readonly SuiteViews[]): string {
  const named = builtInReports().get(recipe?.report ?? "");
  return named?.parameters.run ? named.name : reportOfRuns(runs, suites);
}
