import type { SuiteViews } from "../../reporting/suite-views.js";

export const graph500Views: SuiteViews = {
  reportOf: ({ suite, track }) => (suite === "graph500" && track === "official" ? "teps" : undefined),
};
