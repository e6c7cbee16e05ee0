import type { SuiteViews } from "../../reporting/suite-views.js";

export const graphalyticsViews: SuiteViews = {
  reportOf: ({ suite, ordering }) => (suite === "graphalytics" && ordering !== undefined ? "graphalytics" : undefined),
};
