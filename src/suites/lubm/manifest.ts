import { z } from "zod";
import { dataOptions } from "../../datasets/lubm/manifest.js";
import { measuring, quick } from "../../options/shared.js";
import { defineSuite } from "../suite.js";

const options = z.object({ ...dataOptions, quick: quick("few samples"), ...measuring });

export type LubmOptions = z.output<typeof options>;

export const manifest = defineSuite({
  name: "lubm",
  version: "1",
  description: "the Lehigh University Benchmark: 14 queries, most of which need inference",
  options,
  trials: "queries",
  report: "summary",
  separable: true,
  load: () => import("./conduct.js"),
});
