import { expect, it } from "vitest";
import * as library from "../../src/index.js";
import { scratch } from "../support/cli.js";
import { GRAPH } from "./inputs.js";
import { pin } from "./pin.js";
import { workplace } from "./workplace.js";

it.each([
  ["remark", "--scale 0.01 --format ntriples"],
  ["graph500", "--scale 6 --format edgelist tuples ntriples"],
  ["smooth", "--scale 6 --format edgelist"],
  ["network", "--preset d1 --format ntriples"],
])("keeps the JSON and the hashes of generate %s", async (name, choices) => {
  pin(`generate-${name}`, await workplace().json(`generate ${name} ${choices} --seed 7 --out ${name}`));
});

it("keeps the JSON and the hashes of the dataset commands", async () => {
  const { json } = workplace(GRAPH);
  const imported = await json("dataset import small.properties --doi 10.5555/pinned --title Small --license CC0-1.0");
  const { id } = imported.dataset;
  pin("dataset-import", imported);
  pin("dataset-derive", await json(`dataset derive ${id} --symmetrise --order degree`));
  pin("dataset-write", await json(`dataset write ${id} --format edgelist ntriples --out written`));
  pin("dataset-show", await json(`dataset show ${id}`));
  pin("dataset-list", await json("dataset list"));
});

it("keeps the library's exports", () => {
  pin("library", Object.fromEntries(Object.entries(library).map(([name, value]) => [name, typeof value])));
});

it("keeps the hashes of the generators' defaults and variants, through the library", async () => {
  const ledger = scratch();
  const made = {
    remark: await library.generateRemark({ ledger, scale: 0.01 }),
    graph500: await library.generateGraph({ ledger, generator: "graph500", scale: 5 }),
    weighted: await library.generateGraph({ ledger, generator: "graph500", scale: 5, edgefactor: 4, weights: true }),
    smooth: await library.generateGraph({ ledger, generator: "smooth", scale: 5, edgefactor: 4 }),
    d2: await library.generateGraph({ ledger, generator: "network", preset: "d2", scale: 0.02 }),
    d3: await library.generateGraph({ ledger, generator: "network", preset: "d3", scale: 0.25 }),
  };
  const derived = await library.deriveGraph(made.graph500.id, { ledger, order: "random", seed: "7" });
  const hashes = Object.entries({ ...made, derived }).map(([name, { id, contentHash }]) => [name, { id, contentHash }]);
  pin("hashes", Object.fromEntries(hashes));
});

it("keeps what runRemark and select give", async () => {
  const ledger = scratch();
  const run = await library.runRemark({ ledger, system: "oxigraph", scale: 0.01, only: ["coauthors"], samples: 1 });
  pin("library-run", run);
  const { results } = await library.select(ledger, "SELECT ?name { ?run a assay:Run ; assay:systemName ?name }");
  expect(results.bindings).toEqual([{ name: { type: "literal", value: "oxigraph" } }]);
});
