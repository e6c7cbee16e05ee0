import { z } from "zod";
import { option, texts } from "../../options/schema.js";
import { measuring, samples } from "../../options/shared.js";
import { defineSuite } from "../suite.js";

/** Sparqloscope takes one. Three have a median. */
export const SAMPLES = 3;

const options = z.object({
  data: option(texts, {
    value: "<path...>",
    about: "RDF files or folders, or the id of an RDF dataset",
    input: "data",
    takesIds: true,
    files: async (path, ledger) => (await import("../given-rdf.js")).rdfFiles(path, ledger),
  }),
  ...measuring,
  samples: samples(`timed samples of each query (default: ${SAMPLES})`),
});

export type FeaturesOptions = z.output<typeof options>;

export const manifest = defineSuite({
  name: "features",
  version: "1",
  description: "a query for each feature of SPARQL, made to fit your own data",
  options,
  trials: "queries",
  report: "features",
  separable: true,
  load: () => import("./conduct.js"),
});
