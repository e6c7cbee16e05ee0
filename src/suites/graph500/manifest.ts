import { z } from "zod";
import { option } from "../../options/schema.js";
import { ownEnvelope, samples } from "../../options/shared.js";
import { manifest as ladder, scales, stepping } from "../scale/manifest.js";
import { defineSuite } from "../suite.js";

const options = z.object({
  scale: option(scales, { value: "<n...>", about: "the SCALE: 2^n vertices, and 16 times as many tuples" }),
  ...stepping,
  samples: samples("the number of roots; only 64, the default, is Graph500's"),
});

export type Graph500Options = z.output<typeof options>;

export const manifest = defineSuite({
  name: "graph500",
  version: ladder.version,
  description: "run Graph500's construction, BFS and SSSP, validate them, and give TEPS",
  options,
  trials: "tasks",
  report: "teps",
  alone: ownEnvelope,
  load: () => import("./conduct.js"),
});
