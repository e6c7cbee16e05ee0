import { z } from "zod";
import { integer, option, text, texts, toggle } from "../../options/schema.js";
import { DAY_SECONDS, limits, maxTime, timeout } from "../../options/shared.js";
import { defineSuite } from "../suite.js";

const options = z.object({
  driver: option(text, {
    value: "<jar>",
    about: "the driver's jar, with the data folder that its build puts beside it",
    input: "program",
    files: async (jar) => (await import("./driver.js")).driverFiles(jar),
  }),
  allowWrites: option(toggle.optional(), {
    about: "let the driver add its data, which stays, to an endpoint that was not started here",
    permission: true,
  }),
  size: option(integer(1000, 1e12).default(1_000_000), { value: "<triples>", about: "the creative works to generate" }),
  warmUp: option(integer(0, DAY_SECONDS).default(30), {
    value: "<seconds>",
    about: "how long the readers run before the clock does",
  }),
  duration: option(integer(1, DAY_SECONDS).default(60), { value: "<seconds>", about: "how long the benchmark runs" }),
  readers: option(integer(0, 1024).default(8), { value: "<n>", about: "aggregation agents" }),
  writers: option(integer(0, 1024).default(2), { value: "<n>", about: "editorial agents" }),
  seed: option(integer(0, 2 ** 31 - 1).default(0), {
    value: "<n>",
    about: "the seed of the data and of the parameters",
  }),
  validate: option(toggle.optional(), {
    about: "run the driver's validation phase first (default: if its files are there)",
    off: "leave that phase out, and the data that it loads",
  }),
  set: option(texts.optional(), { value: "<key=value...>", about: "a further property of the driver" }),
  logs: option(text.optional(), {
    value: "<dir>",
    about: "keep the driver's logs there, in a numbered folder for each system",
    unrecorded: true,
  }),
  timeout: timeout(300),
  ...limits,
  maxTime,
});

export type SpbOptions = z.output<typeof options>;

export const manifest = defineSuite({
  name: "spb",
  version: "1",
  description: "LDBC's Semantic Publishing Benchmark, by your copy of its official driver; unaudited",
  options,
  trials: "driver",
  report: "summary",
  load: () => import("./conduct.js"),
});
