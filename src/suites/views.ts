import type { SuiteViews } from "../reporting/suite-views.js";
import { analyticsViews } from "./analytics/views.js";
import { bsbmViews } from "./bsbm/views.js";
import { featureViews } from "./features/views.js";
import { graph500Views } from "./graph500/views.js";
import { graphalyticsViews } from "./graphalytics/views.js";
import { invaViews } from "./inva/views.js";
import { kernelViews } from "./kernels/views.js";
import { ldbcViews } from "./ldbc/views.js";
import { scaleViews } from "./scale/views.js";
import { w3cViews } from "./w3c/views.js";

/**
 * The suites that have views of their own. One that is shown by the common reports needs no line here. Of two that
 * name a report for a run, the first is taken. Only commands that print a suite's report load this file.
 */
export const SUITE_VIEWS: readonly SuiteViews[] = [
  invaViews,
  graph500Views,
  scaleViews,
  graphalyticsViews,
  analyticsViews,
  kernelViews,
  ldbcViews,
  featureViews,
  bsbmViews,
  w3cViews,
];
