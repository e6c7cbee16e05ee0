import { z } from "zod";
import { remarkScale } from "../../datasets/remark/scale.js";
import { list, option, seed, text, toggle, typed } from "../../options/schema.js";
import { measuring, quick } from "../../options/shared.js";
import { defineSuite } from "../suite.js";

const options = z.object({
  scale: option(list(typed(remarkScale), (whole) => [whole]).optional(), {
    value: "<n...>",
    about: "1 is about 200,000 triples; several give a scale-up (default: 1)",
  }),
  seed: seed("the seed of the data and of the parameters"),
  model: option(text.optional(), { value: "<file>", about: "your own data model, in Turtle", input: "definition" }),
  quick: quick("scale 0.1 and few samples"),
  preloaded: option(toggle.optional(), { about: "count and read data that you loaded; write nothing" }),
  exportWorkload: option(text.optional(), {
    value: "<dir>",
    about: "write the requests and expected answers, for another harness",
    unrecorded: true,
  }),
  ...measuring,
});

export type RemarkOptions = z.output<typeof options>;

export const manifest = defineSuite({
  name: "remark",
  version: "1",
  description: "27 queries and updates on generated documents, authors and subjects",
  options,
  trials: "queries",
  report: "summary",
  separable: true,
  repeated: { scale: 0.1 },
  standsAlone: ({ exportWorkload }) => exportWorkload !== undefined,
  load: () => import("./conduct.js"),
});
