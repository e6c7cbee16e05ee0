import { z } from "zod";
import { option, seed, text, texts, toggle } from "../../options/schema.js";
import { measuring, oracle, quick } from "../../options/shared.js";
import { defineSuite } from "../suite.js";

const options = z.object({
  dir: option(text, {
    about: "a folder of queries, or one file of them",
    argument: true,
    input: "definition",
    files: async (path, ledger) => (await import("./folder.js")).readQueries(path, ledger).used,
    reaching: async (path) => (await import("./files.js")).reachingFiles(path),
  }),
  data: option(texts.optional(), {
    value: "<path...>",
    about: "RDF files or folders to load (default: what the endpoints hold already)",
    input: "data",
    files: async (path, ledger) => (await import("../given-rdf.js")).rdfFiles(path, ledger),
  }),
  oracle: oracle("the system whose answers count where neither an expected file nor the reference decides"),
  allowUpdates: option(toggle.optional(), {
    about: "send your updates to endpoints too, on a copy of --data in a graph of our own",
    permission: true,
  }),
  seed: seed("the seed of the parameters"),
  quick: quick("few samples"),
  ...measuring,
});

export type QueriesOptions = z.output<typeof options>;

export const manifest = defineSuite({
  name: "queries",
  version: "1",
  description: "your own SPARQL queries and updates, on your own data",
  options,
  trials: "queries",
  report: "summary",
  load: () => import("./conduct.js"),
});
