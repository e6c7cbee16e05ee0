import { z } from "zod";
import { bsbmDataOptions, MOST_PRODUCTS } from "../../datasets/bsbm/options.js";
import { choice, integer, option, text } from "../../options/schema.js";
import { only, quick, timeout } from "../../options/shared.js";
import { defineSuite } from "../suite.js";

/** All of a run's requests are in memory at once. */
const MOST_MIXES = 10_000;

const options = z.object({
  ...bsbmDataOptions,
  products: option(integer(1, MOST_PRODUCTS).optional(), {
    value: "<n>",
    about: "the size of the data (default: 2785, a million triples)",
  }),
  useCase: option(choice("explore", "update", "bi").default("explore"), {
    value: "<name>",
    about: "explore, update (Explore and Update) or bi (Business Intelligence)",
  }),
  mixes: option(integer(1, MOST_MIXES).optional(), {
    value: "<n>",
    about: "timed query mixes, which all clients share (default: 500, and 4 for bi)",
    conflicts: ["samples"],
  }),
  warmUp: option(integer(0, MOST_MIXES).optional(), {
    value: "<n>",
    about: "mixes before those (default: a tenth as many, from 1 to 50)",
  }),
  seed: option(integer(0, Number.MAX_SAFE_INTEGER).default(808_080), {
    value: "<n>",
    about: "the seed of the parameters",
  }),
  quick: quick("100 products, and 10 mixes or 2 for bi"),
  xml: option(text.optional(), {
    value: "<dir>",
    about: "write each run there as the official driver's result file",
    unrecorded: true,
  }),
  only,
  samples: option(integer(1, MOST_MIXES).optional(), { value: "<n>", about: "the same as --mixes" }),
  timeout: timeout(300),
});

export type BsbmOptions = z.output<typeof options>;
export type UseCase = BsbmOptions["useCase"];

export const manifest = defineSuite({
  name: "bsbm",
  version: "1",
  description: "the Berlin SPARQL Benchmark: Explore, Explore and Update, and Business Intelligence",
  options,
  trials: "mixes",
  report: "bsbm",
  repeated: { quick: true },
  load: () => import("./conduct.js"),
});
