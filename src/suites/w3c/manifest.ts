import { z } from "zod";
import { option, text } from "../../options/schema.js";
import { only, timeout } from "../../options/shared.js";
import { defineSuite } from "../suite.js";

const options = z.object({
  dir: option(text, {
    about: "a checkout of w3c/rdf-tests, or a folder in it that has a manifest",
    argument: true,
    input: "data",
    files: async (path) => (await import("./tests.js")).filesOfSuite(path),
  }),
  earl: option(text.optional(), { value: "<file>", about: "write the results there as EARL", unrecorded: true }),
  only,
  timeout: timeout(30),
});

export type W3cOptions = z.output<typeof options>;

export const manifest = defineSuite({
  name: "w3c",
  version: "1",
  description: "the W3C's conformance tests for SPARQL 1.0, 1.1 and 1.2",
  options,
  trials: "sequence",
  report: "w3c",
  separable: true,
  alone: () => "these tests compare answers, not times",
  load: () => import("./conduct.js"),
});
