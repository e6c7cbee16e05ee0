import { describe, expect, it } from "vitest";
import type { Answer } from "../../src/operations/answer.js";
import { judgeAnswer } from "../../src/operations/judge.js";
import { Unanswerable } from "../../src/reference/sparql/algebra.js";
import type { Allowed } from "../../src/reference/sparql/allowed.js";
import { changed, type Dataset, emptyDataset, mapGraphs, type Quad } from "../../src/reference/sparql/dataset.js";
import { indexed } from "../../src/reference/sparql/indexed.js";
import { parseQuery, parseSparql, parseUpdate } from "../../src/reference/sparql/parser/parse.js";
import { plain } from "../../src/reference/sparql/plain.js";
import { answerQuery } from "../../src/reference/sparql/query.js";
import { rdfsClosure } from "../../src/reference/sparql/rdfs.js";
import type { Gear } from "../../src/reference/sparql/solution.js";
import { applyUpdates, stateOf } from "../../src/reference/sparql/update.js";
import { Checkout } from "../../src/suites/w3c/checkout.js";
import { contentsOf } from "../../src/suites/w3c/contents.js";
import { resultOf } from "../../src/suites/w3c/expected.js";
import { type QueryTest, readSuite, type Source, type UpdateTest } from "../../src/suites/w3c/tests.js";
import { testData } from "./data.js";
import { NOT_PASSED } from "./w3c-exceptions.js";

const checkout = new Checkout(testData("w3c-sparql"));
const { tests } = await readSuite(checkout);
const entries = tests.filter((test) => test.kind === "query" || test.kind === "update");

const versionOf = (name: string) => (name.startsWith("sparql12/") ? ("1.2" as const) : undefined);
const optionsOf = (name: string, request: string) => ({ base: request.slice(1, -1), version: versionOf(name) });

const quadsOf = async (sources: readonly Source[]): Promise<readonly Quad[]> =>
  (await contentsOf(checkout, sources)).quads;

const datasetOf = (quads: readonly Quad[]): Dataset => changed(emptyDataset(), "plus", quads);

/** The expected answer must be one that is known to be right, in the same datatypes. */
function faultOf(expected: Answer, allowed: Allowed): string | undefined {
  const verdict = judgeAnswer(expected, allowed);
  if ("message" in verdict) return `${verdict.message}\n${verdict.diff}`;
  if (verdict.outcome !== "correct") return String(verdict.notes);
  return verdict.deviations.find((deviation) => !deviation.startsWith("another lexical form"));
}

async function runQuery({ name, request, data, regimes, result }: QueryTest, gear: Gear): Promise<string | undefined> {
  const query = parseQuery(checkout.textOf(request), optionsOf(name, request));
  const dataset = datasetOf(await quadsOf(data));
  const allowed = answerQuery(query, regimes.includes("RDFS") ? mapGraphs(dataset, rdfsClosure) : dataset, gear);
  return faultOf(await resultOf(checkout, result, allowed.form), allowed);
}

async function runUpdate({ name, request, data, after }: UpdateTest, gear: Gear): Promise<string | undefined> {
  const store = applyUpdates(
    parseUpdate(checkout.textOf(request), optionsOf(name, request)),
    { dataset: datasetOf(await quadsOf(data)) },
    gear,
  );
  const wanted = await quadsOf(after);
  const faults = (["default", "named"] as const).map((graphs) => {
    const allowed = stateOf(store, graphs);
    const rows = wanted
      .filter(([, , , graph]) => Boolean(graph) === (graphs === "named"))
      .map((quad) => quad.slice(0, allowed.variables.length));
    return faultOf({ form: "select", variables: allowed.variables, rows }, allowed);
  });
  return faults.find(Boolean);
}

it("finds the evaluation tests of SPARQL 1.0, 1.1 and 1.2, and lists no others as exceptions", () => {
  expect(entries).toHaveLength(283 + 232 + 7 + 70 + 94 + 66);
  expect([...NOT_PASSED.keys()].filter((name) => !entries.some((entry) => entry.name === name))).toEqual([]);
});

it("takes just the valid ones among the syntax tests of SPARQL 1.2", () => {
  const isTaken = (name: string, request: string): boolean => {
    try {
      return Boolean(parseSparql(checkout.textOf(request), optionsOf(name, request)));
    } catch (error) {
      if (error instanceof SyntaxError || error instanceof Unanswerable) return false;
      throw error;
    }
  };
  const syntax = tests.flatMap((test) => (test.kind === "syntax" && versionOf(test.name) ? test : []));
  expect(syntax).toHaveLength(203);
  expect(syntax.filter(({ name, request, valid }) => isTaken(name, request) !== valid).map(({ name }) => name)).toEqual(
    [],
  );
});

describe.each([
  ["plain", plain],
  ["indexed", indexed],
])("the reference evaluator's %s gear", (_, gear) => {
  it.each(entries)("$name", async (entry) => {
    const run = entry.kind === "query" ? runQuery(entry, gear) : runUpdate(entry, gear);
    const fault = await run.catch((error) => (error.name === "Unanswerable" ? error.message : Promise.reject(error)));
    // An exception that has come to pass must be struck off the list.
    if (NOT_PASSED.has(entry.name)) expect(fault).toBeTypeOf("string");
    else expect(fault, entry.name).toBeUndefined();
  });
});
