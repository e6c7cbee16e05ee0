import fc from "fast-check";
import { expect, it } from "vitest";
import { derivedGraph, openGraph } from "../../src/curation/graph-data.js";
import { derive } from "../../src/datasets/graph/derive.js";
import { ORDERINGS } from "../../src/datasets/graph/orderings.js";
import { profile } from "../../src/datasets/graph/profile.js";
import { importPath } from "../../src/evidence/bundle/import.js";
import { Catalogue } from "../../src/evidence/catalogue.js";
import { Ledger } from "../../src/evidence/ledger.js";
import type { LedgerRecord } from "../../src/evidence/record.js";
import { validateRecord } from "../../src/evidence/validate.js";
import type { Name } from "../../src/evidence/vocabulary.js";
import { localReport } from "../../src/reporting/local.js";
import { literals, simpleGraph, workshop } from "../datasets/graph/arbitrary-graphs.js";
import { bundleOf } from "../evidence/bundle/fixtures.js";
import { serve } from "../server/client.js";
import { scratch } from "../support/cli.js";
import { madeUpRun, written } from "../support/evidence.js";
import { EDGES, saved } from "../support/graph-files.js";

const work = workshop()();
const ledger = new Ledger(scratch());
const parent = await openGraph(ledger, saved("a.txt", EDGES), { directed: true, doi: "10.1234/a" });
const changes = { symmetrise: true, weights: "integer", pack: true, order: "random", seed: "5" } as const;
const child = await derivedGraph(ledger, parent, changes);

async function rowsOf(from: Ledger, report: string, data: string, ...columns: string[]) {
  const [section] = await localReport(await Catalogue.open(from), report, { data: [data] });
  return section?.results.results.bindings.map((row) => columns.map((name) => row[name]?.value).join(" "));
}

it("keeps every figure of the profile in every ordering, but for the unused ids", async () => {
  const holds = fc.asyncProperty(literals, fc.constantFrom(...ORDERINGS), async (literal, ordering) => {
    const graph = await simpleGraph(literal, work);
    const { graph: ordered } = await derive(graph, { kind: "order", ordering, seed: "3" }, work);
    expect((await profile(ordered, work)).profile).toEqual({ ...(await profile(graph, work)).profile, unusedIds: "0" });
  });
  await fc.assert(holds, { seed: 1, numRuns: 60 });
});

it("records the parent, the seeds and the cost, once", async () => {
  expect(child.json).toMatchObject({
    title: "a.txt, symmetrised, integer weights (seed 5), packed, random order (seed 5)",
    parent: parent.json.id,
    directed: false,
    vertices: 4,
    edges: 4,
    duplicates: 1,
    ordering: "random",
    orderingSeed: "5",
    weights: { seed: "5" },
  });
  expect(await rowsOf(ledger, "preprocessing", child.json.id, "step", "count")).toEqual(
    expect.arrayContaining(["parse 7", "symmetrise 1", "draw-weights 4", "remove-isolated-vertices 1"]),
  );
  expect((await derivedGraph(ledger, parent, changes)).evidence.origin?.node).toBe(child.evidence.origin?.node);
  await expect(derivedGraph(ledger, parent, {})).rejects.toThrow("nothing to derive");
});

it("exports a run with its graph's whole lineage, which another ledger verifies and imports", async () => {
  const { dataset, origin } = child.evidence;
  const also = { "assay:dataset": dataset, "prov:wasInformedBy": origin };
  const evidence = await madeUpRun({ times: { a: 0.001 }, also });
  await ledger.append(evidence);
  const other = new Ledger(scratch());
  await importPath(other, (await bundleOf(ledger, [evidence.run.node])).out);
  expect(await rowsOf(other, "lineage", child.json.id, "by", "raw", "loops", "duplicates", "unique")).toEqual([
    "import 7 1 1 5",
    "derivation 5 0 1 4",
  ]);
  expect(await rowsOf(other, "profile", parent.json.id, "figure", "value")).toContain("cycle triangles 1");
});

it("spreads a bin's vertices over its degrees, and plots every bin", async () => {
  const star = Array.from({ length: 17 }, (_, leaf) => `0 ${leaf + 1}\n`).join("");
  const { id } = (await openGraph(ledger, saved("star.txt", star), { directed: false })).json;
  const [leaves, hub = ""] = (await rowsOf(ledger, "degree-distribution", id, "from", "to", "perDegree")) ?? [];
  expect(leaves).toBe("1 1 17");
  const [from = 0, to = 0, perDegree] = hub.split(" ").map(Number);
  expect([from, perDegree]).toEqual([16, 1 / (to - from + 1)]);
  const service = await serve(ledger);
  const page = await fetch(`${service.url}/datasets/${id}`)
    .then((response) => response.text())
    .finally(() => service.close());
  expect(page).toContain("<title>degree 1: 17</title>");
  expect(page).toContain(`<title>degree 16 to ${to}: 1</title>`);
});

const without = (term: Name) => (line: string) => (line.includes(`> ${written(term)} `) ? "" : line);
const changed = (term: Name) => (line: string) => line.replace(`${written(term)} "`, `${written(term)} "1`);

it.each<[string, "dataset" | "origin", (line: string) => string]>([
  ["dataset-hash", "dataset", without("assay:vertexCount")],
  ["edges-reconcile", "origin", without("assay:selfLoopsRemoved")],
  ["edges-reconcile", "origin", changed("assay:rawEdges")],
  ["parent-named", "origin", without("assay:parent")],
  ["ordering-stated", "origin", without("assay:orderingSeed")],
  ["weights-documented", "origin", without("assay:weightSeed")],
  ["record-form", "origin", without("assay:stepSeconds")],
])("has a shape for %s (%#)", async (rule, which, edit) => {
  const record = child.evidence[which] as LedgerRecord;
  const findings = await validateRecord({ ...record, text: record.text.split("\n").map(edit).join("\n") });
  expect([...new Set(findings.map((finding) => `${finding.severity} ${finding.rule}`))]).toEqual([`violation ${rule}`]);
});
