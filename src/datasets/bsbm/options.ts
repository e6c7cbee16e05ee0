import { join } from "node:path";
import { integer, option, text, toggle } from "../../options/schema.js";
import { OFFICIAL_LISTS } from "./words.js";

/** Beyond it an offer's number would have ten digits. */
export const MOST_PRODUCTS = 49_999_999;

/** What the generator and the suite share. */
export const bsbmDataOptions = {
  products: option(integer(1, MOST_PRODUCTS).default(2785), {
    value: "<n>",
    about: "2,785 give a million triples",
  }),
  forwardChaining: option(toggle.default(true), {
    about: "type each product with all ancestors of its type",
    off: "give each product its leaf type only",
  }),
  tools: option(text.optional(), {
    value: "<dir>",
    about: "the official BSBM tools 0.2, whose word lists give the official bytes (default: words of our own)",
    input: "data",
    files: async (folder) => Object.keys(OFFICIAL_LISTS).map((name) => join(folder, name)),
  }),
};
