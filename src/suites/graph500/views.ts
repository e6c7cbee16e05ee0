import type { SuiteViews } from "../../reporting/suite-views.js";

export const graph500Views: SuiteViews = {
  reportOf: ({ suite }) => (suite === "graph500" ? "teps" : undefined),
};
