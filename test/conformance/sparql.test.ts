import { describe, expect, it } from "vitest";
import type { Answer } from "../../src/operations/answer.js";
import { judgeAnswer } from "../../src/operations/judge.js";
import type { Allowed } from "../../src/reference/sparql/allowed.js";
import { changed, type Dataset, emptyDataset, mapGraphs, type Quad } from "../../src/reference/sparql/dataset.js";
import { indexed } from "../../src/reference/sparql/indexed.js";
import { lexicalOf } from "../../src/reference/sparql/literals.js";
import { parseQuery, parseUpdate } from "../../src/reference/sparql/parser/parse.js";
import { plain } from "../../src/reference/sparql/plain.js";
import { answerQuery } from "../../src/reference/sparql/query.js";
import { rdfsClosure } from "../../src/reference/sparql/rdfs.js";
import type { Gear } from "../../src/reference/sparql/solution.js";
import { applyUpdates, stateOf } from "../../src/reference/sparql/update.js";
import type { Term } from "../../src/terms.js";
import { NOT_PASSED } from "./w3c-exceptions.js";
import { answerOf, type Entry, entriesOf, named, ROOT, textOf, triplesOf } from "./w3c-manifests.js";

const entries = [
  ...(await entriesOf(`<${ROOT}sparql/sparql10/manifest.ttl>`)),
  ...(await entriesOf(`<${ROOT}sparql/sparql11/manifest-all.ttl>`)),
].filter(({ type }) => [named("mf:QueryEvaluationTest"), named("mf:UpdateEvaluationTest")].includes(type));

async function quadsOf(files: readonly (readonly [file: Term, graph?: Term])[]): Promise<Quad[]> {
  const quads: Quad[] = [];
  for (const [file, graph] of files) for (const triple of await triplesOf(file)) quads.push([...triple, graph]);
  return quads;
}

const datasetOf = (quads: readonly Quad[]): Dataset => changed(emptyDataset(), "plus", quads);

/** The expected answer must be one that is known to be right, in the same datatypes. */
function faultOf(expected: Answer, allowed: Allowed): string | undefined {
  const verdict = judgeAnswer(expected, allowed);
  if ("message" in verdict) return `${verdict.message}\n${verdict.diff}`;
  if (verdict.outcome !== "correct") return String(verdict.notes);
  return verdict.deviations.find((deviation) => !deviation.startsWith("another lexical form"));
}

async function runQuery({ action, result, manifest }: Entry, gear: Gear): Promise<string | undefined> {
  const file = manifest.one(action, "qt:query");
  const query = parseQuery(textOf(file), { base: file.slice(1, -1) });
  const graphs = new Set([
    ...manifest.all(action, "qt:graphData"),
    ...(query.from?.default ?? []),
    ...(query.from?.named ?? []),
  ]);
  const quads = await quadsOf([
    ...manifest.all(action, "qt:data").map((one) => [one] as const),
    ...[...graphs].map((one) => [one, one] as const),
  ]);
  const regimes = manifest.all(action, "sd:entailmentRegime").flatMap((head) => manifest.list(head));
  const rdfs = regimes.includes("<http://www.w3.org/ns/entailment/RDFS>");
  const allowed = answerQuery(query, rdfs ? mapGraphs(datasetOf(quads), rdfsClosure) : datasetOf(quads), gear);
  return faultOf(await answerOf(result, allowed.form), allowed);
}

async function runUpdate({ action, result, manifest }: Entry, gear: Gear): Promise<string | undefined> {
  const contents = (node: Term): Promise<Quad[]> =>
    quadsOf([
      ...manifest.all(node, "ut:data").map((file) => [file] as const),
      ...manifest
        .all(node, "ut:graphData")
        .map((one) => [manifest.one(one, "ut:graph"), `<${lexicalOf(manifest.one(one, "rdfs:label"))}>`] as const),
    ]);
  const file = manifest.one(action, "ut:request");
  const store = applyUpdates(
    parseUpdate(textOf(file), { base: file.slice(1, -1) }),
    { dataset: datasetOf(await contents(action)) },
    gear,
  );
  const wanted = await contents(result);
  const faults = (["default", "named"] as const).map((graphs) => {
    const allowed = stateOf(store, graphs);
    const rows = wanted
      .filter(([, , , graph]) => Boolean(graph) === (graphs === "named"))
      .map((quad) => quad.slice(0, allowed.variables.length));
    return faultOf({ form: "select", variables: allowed.variables, rows }, allowed);
  });
  return faults.find(Boolean);
}

it("finds the evaluation tests of SPARQL 1.0 and 1.1, and lists no others as exceptions", () => {
  expect(entries).toHaveLength(283 + 232 + 7 + 70 + 94);
  expect([...NOT_PASSED.keys()].filter((name) => !entries.some((entry) => entry.name === name))).toEqual([]);
});

describe.each([
  ["plain", plain],
  ["indexed", indexed],
])("the reference evaluator's %s gear", (_, gear) => {
  it.each(entries)("$name", async (entry) => {
    const run = entry.type === named("mf:QueryEvaluationTest") ? runQuery : runUpdate;
    const fault = await run(entry, gear).catch((error) =>
      error.name === "Unanswerable" ? error.message : Promise.reject(error),
    );
    // An exception that has come to pass must be struck off the list.
    if (NOT_PASSED.has(entry.name)) expect(fault).toBeTypeOf("string");
    else expect(fault, entry.name).toBeUndefined();
  });
});
