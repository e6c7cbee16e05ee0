import { z } from "zod";
import { graphInput } from "../../curation/graph-options.js";
import { integer, option, text } from "../../options/schema.js";
import { kernelOptions } from "../kernels/options.js";
import { defineSuite } from "../suite.js";

/** That of Graphalytics' test and custom benchmarks. */
export const TIMEOUT_SECONDS = 3600;

const options = z.object({
  data: option(text, {
    value: "<file>",
    about: "the dataset's .properties file, or its published name",
    ...graphInput,
  }),
  threads: option(integer(1, 4096).optional(), {
    value: "<n>",
    about: "the threads that a system may use (default: its own choice)",
  }),
  ...kernelOptions(TIMEOUT_SECONDS),
});

export type GraphalyticsOptions = z.output<typeof options>;

export const manifest = defineSuite({
  name: "graphalytics",
  version: "1",
  description: "LDBC Graphalytics' six algorithms on one of its datasets, validated and unaudited",
  options,
  trials: "tasks",
  report: "graphalytics",
  together: true,
  separable: true,
  repeated: { baseline: false },
  load: () => import("./conduct.js"),
});
