import type { RemarkData } from "../../datasets/remark/data.js";
import type { RequestPlan, Workload } from "../../operations/workload.js";
import { complexQueries } from "./complex-queries.js";
import { complexUpdates } from "./complex-updates.js";
import { Graph } from "./graph.js";
import { inference } from "./inference.js";
import { manifest } from "./manifest.js";
import { simpleQueries } from "./simple-queries.js";
import { simpleUpdates } from "./simple-updates.js";

const GROUPS = {
  "simple query": simpleQueries,
  "complex query": complexQueries,
  inference,
  "simple update": simpleUpdates,
  "complex update": complexUpdates,
};

/** The 27 ReMark operations over a dataset, each with its oracle. Nothing is computed until it is asked for. */
export function remarkWorkload(data: RemarkData): Workload<RequestPlan> {
  const graph = new Graph(data);
  return {
    suite: "remark",
    suiteVersion: manifest.version,
    operations: Object.entries(GROUPS).flatMap(([group, planners]) => planners.map((plan) => plan(graph, group))),
  };
}
