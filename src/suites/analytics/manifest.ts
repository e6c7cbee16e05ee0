import { z } from "zod";
import { graphInput, graphReading } from "../../curation/graph-options.js";
import { choice, integer, list, number, option, seed, texts, toggle } from "../../options/schema.js";
import { KERNELS } from "../../reference/task.js";
import { kernelOptions } from "../kernels/options.js";
import { defineSuite } from "../suite.js";

export const TIMEOUT_SECONDS = 600;
const ORDERINGS = ["default", "degree", "reverse-degree", "random", "hilbert"] as const;
const distribution = z.preprocess(
  (given: true | "uniform" | "integer") => (given === true ? "uniform" : given),
  choice("uniform", "integer"),
);

const options = z.object({
  data: option(texts, {
    value: "<graph...>",
    about: "the graphs: files, URLs, published names or ids",
    ...graphInput,
    takesIds: true,
  }),
  kernels: option(list(choice(...KERNELS)).optional(), {
    value: "<kernel...>",
    about: `${KERNELS.join(", ")} (default: all)`,
  }),
  orderings: option(list(choice(...ORDERINGS)).optional(), {
    value: "<name...>",
    about: `${ORDERINGS.join(", ")} (default: the first three)`,
  }),
  ids: option(list(choice("packed", "unpacked")).optional(), {
    value: "<layout...>",
    about: "packed, unpacked (default: both); only the first is run in every ordering",
  }),
  threads: option(list(integer(1, 4096)).optional(), {
    value: "<n...>",
    about: "the threads that a system may use (default: 1, 2, 4 and so on, up to all cores)",
  }),
  start: option(texts.optional(), {
    value: "<id...>",
    about: "the start vertices of bfs, sssp and bc (default: seeded ones)",
  }),
  triangles: option(choice("undirected", "trust", "cycle").optional(), {
    value: "<definition>",
    about: "undirected, trust or cycle (default: trust if the graph is directed)",
  }),
  variants: option(toggle.optional(), {
    about: "also run each variant of bfs and pr that a system offers, and each definition of a triangle",
  }),
  tolerance: option(number(1e-10, 1e-2).optional(), {
    value: "<t>",
    about: "of PageRank, in the L1 norm (default: 1e-6)",
  }),
  prRounds: option(integer(1, 100_000).optional(), {
    value: "<n>",
    about: "a fixed number of rounds of PageRank, in place of a tolerance",
    conflicts: ["tolerance"],
  }),
  symmetrise: option(toggle.optional(), { about: "drop the directions, and merge opposite edges" }),
  weights: option(distribution.optional(), { value: "[distribution]", about: "draw weights: uniform or integer" }),
  seed: seed("the seed of the start vertices, the weights and a random ordering"),
  ...graphReading,
  ...kernelOptions(TIMEOUT_SECONDS),
});

export type AnalyticsOptions = z.output<typeof options>;

export const manifest = defineSuite({
  name: "analytics",
  version: "2",
  description: "graph kernels under three orderings, with and without isolated vertices, and with COST",
  options,
  trials: "tasks",
  report: "analytics",
  together: true,
  comparesTrials: true,
  repeated: { orderings: "default", ids: "packed", threads: 1, baseline: false },
  load: () => import("./conduct.js"),
});
