import { z } from "zod";
import { generator } from "../../datasets/watdiv/manifest.js";
import { templateFiles } from "../../datasets/watdiv/tools.js";
import { integer, option, texts } from "../../options/schema.js";
import { measuring, quick } from "../../options/shared.js";
import { defineSuite } from "../suite.js";

const options = z.object({
  ...generator.options.shape,
  templates: option(texts.optional(), {
    value: "<path...>",
    about: "in place of the basic templates, these files or folders of templates",
    input: "definition",
    files: async (path) => templateFiles(path),
  }),
  stress: option(integer(1, 10_000).optional(), {
    value: "<n>",
    about: "in place of the basic templates, so many random ones",
    conflicts: ["templates"],
  }),
  maxPatterns: option(integer(1, 50).optional(), {
    value: "<n>",
    about: "with --stress, the most triple patterns in a template (default: 15)",
  }),
  constants: option(integer(0, 10).optional(), {
    value: "<n>",
    about: "with --stress, the placeholders in each template (default: 1)",
  }),
  quick: quick("few samples"),
  ...measuring,
});

export type WatdivOptions = z.output<typeof options>;

export const manifest = defineSuite({
  name: "watdiv",
  version: "1",
  description: "WatDiv's linear, star, snowflake and complex queries, or its random stress templates",
  options,
  trials: "queries",
  report: "summary",
  load: () => import("./conduct.js"),
});
