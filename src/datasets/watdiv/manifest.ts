import { z } from "zod";
import { integer, option, seed, text } from "../../options/schema.js";
import { defineGenerator } from "../rdf-generator.js";
import { basicTemplatesIn, modelIn, toolsFolder } from "./tools.js";

export const generator = defineGenerator({
  name: "watdiv",
  description: "WatDiv's data, from its model or from one of your own",
  options: z.object({
    tools: option(text.transform(toolsFolder).optional(), {
      value: "<dir>",
      about: "your copy of WatDiv 0.6, for its model and its basic templates",
      input: "definition",
      files: async (path) => [modelIn(path), ...basicTemplatesIn(path)],
    }),
    model: option(text.optional(), {
      value: "<file>",
      about: "a model of your own, in WatDiv's language",
      input: "definition",
    }),
    scale: option(integer(1, 100_000).default(1), {
      value: "<n>",
      about: "the scale factor; each unit of WatDiv's model is about 109,000 triples",
    }),
    seed: seed("the seed of the data and the requests"),
  }),
  async make(options) {
    const { populationFor, watdivGenerator } = await import("./generate.js");
    return watdivGenerator(await populationFor(options));
  },
});
