import { z } from "zod";
import { choice, integer, option } from "../../options/schema.js";
import { defineGenerator } from "../rdf-generator.js";

export const dataOptions = {
  universities: option(integer(1, 1_000_000).default(1), {
    value: "<n>",
    about: "each is about 130,000 triples",
  }),
  // The stream keeps 48 bits of the seed times 2^31, so larger seeds would repeat these.
  seed: option(integer(0, 2 ** 17 - 1).default(0), { value: "<n>", about: "the seed of the data" }),
};

export const generator = defineGenerator({
  name: "lubm",
  description: "universities, as the Lehigh University Benchmark's generator makes them",
  options: z.object({
    ...dataOptions,
    with: option(choice("ontology", "closure").optional(), {
      value: "<more>",
      about: "add the `ontology`, or the `closure` of the data under it",
    }),
  }),
  make: async (options) => (await import("./generate.js")).lubmGenerator(options),
});
