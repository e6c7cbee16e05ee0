import { z } from "zod";
import { integer, option } from "../../options/schema.js";
import { defineGenerator } from "../rdf-generator.js";
import { bsbmDataOptions, MOST_PRODUCTS } from "./options.js";

export const generator = defineGenerator({
  name: "bsbm",
  description: "the Berlin SPARQL Benchmark's products, offers and reviews",
  options: z.object({
    ...bsbmDataOptions,
    transactions: option(integer(0, MOST_PRODUCTS).default(0), {
      value: "<n>",
      about: "products to hold back, with their offers and reviews, in a file of updates (officially 1000)",
    }),
  }),
  make: async (options) => (await import("./generate.js")).bsbmGenerator(options),
});
