import type { SuiteViews } from "../../reporting/suite-views.js";

/** Imported runs of kernels have suites of other names. They state an ordering, as every run of kernels does. */
export const analyticsViews: SuiteViews = {
  reportOf: ({ ordering }) => (ordering === undefined ? undefined : "analytics"),
};
