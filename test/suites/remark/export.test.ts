import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Parser } from "n3";
import { Store, type Term } from "oxigraph";
import { afterAll, expect, it } from "vitest";
import type { Dataset } from "../../../src/datasets/dataset.js";
import { InputError } from "../../../src/errors.js";
import { readAnswer } from "../../../src/operations/answer.js";
import type { Expectation, Request } from "../../../src/operations/operation.js";
import { packageFile } from "../../../src/package.js";
import { exportWorkload } from "../../../src/suites/remark/export.js";
import { remarkWorkload } from "../../../src/suites/remark/workload.js";
import { entail, failures, isAsLoaded, storeOf, triplesOf } from "../store.js";
import { dataOf } from "./models.js";

const NAMESPACE = "https://w3id.org/graph-assay/workload#";
const sampling = { warmUp: { small: 1, large: 1 }, timed: { small: 3, large: 2 } };
const data = await dataOf(0.02, (turtle) => turtle.replace("remark:pages", "remark:leaves"));
const workload = remarkWorkload(data);
const dataset: Dataset = {
  title: 'a "quoted" title',
  contentHash: "rdf1:00",
  triples: triplesOf(data).length,
  files: [],
  recipe: { generator: "remark", version: "1", seed: "1", parameters: {} },
};

const root = mkdtempSync(join(tmpdir(), "assay-export-"));
afterAll(() => rmSync(root, { recursive: true }));
const directory = join(root, "new", "workload");
const { files } = await exportWorkload(workload, sampling, dataset, directory);
const read = (file: string): string => readFileSync(join(directory, file), "utf8");

const description = new Store();
description.load(read("workload.ttl"), { format: "text/turtle", base_iri: "file:///workload.ttl" });

function select(query: string): Record<string, string>[] {
  const rows = description.query(`PREFIX : <${NAMESPACE}> ${query}`) as Map<string, Term>[];
  return rows.map((row) => Object.fromEntries([...row].map(([name, term]) => [name, term.value])));
}

function expectationOf(form: Exclude<Request["form"], "update">, rule: string | undefined, file: string): Expectation {
  const mediaType = file.endsWith(".nt") ? "application/n-triples" : "application/sparql-results+json";
  const answer = readAnswer({ seconds: 0, mediaType, body: Buffer.from(read(file)) }, form);
  return { ...answer, rule } as Expectation;
}

it("replays on Oxigraph from the exported files alone", () => {
  const steps = select(`SELECT * {
    ?workload :datasetHash "rdf1:00" ; :operation ?operation .
    ?operation :position ?first ; :execution ?execution .
    ?execution :position ?second ; :step ?step .
    ?step :position ?third ; :form ?form ; :file ?file ; :text ?text .
    OPTIONAL { ?step :rule ?rule ; :answerFile ?answerFile ; :answer ?answer }
    BIND (EXISTS { ?operation :needs "rdfs-entailment" } AS ?entailment)
  } ORDER BY ?first ?second ?third`);
  const [store, entailed] = [storeOf(data), entail(storeOf(data))];
  for (const { file = "", answerFile = "", ...step } of steps) {
    const request = { dialect: "sparql", form: step.form, text: read(file) } as Request;
    expect(request.text).toBe(step.text);
    if (request.form === "update") {
      store.update(request.text);
      continue;
    }
    expect(read(answerFile)).toBe(step.answer);
    const expected = expectationOf(request.form, step.rule, answerFile);
    expect(failures(step.entailment === "true" ? entailed : store, [{ request, expected }])).toEqual([]);
  }
  expect(failures(store, [isAsLoaded(data)])).toEqual([]);

  const onDisk = readdirSync(directory, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(onDisk).toHaveLength(files);
  expect(steps.length + steps.filter((step) => step.answerFile).length + 1).toBe(files);
  const removals = steps.map(({ file = "" }) => file).filter((file) => file.startsWith("remove-document/"));
  expect(removals).toEqual(removals.toSorted());
});

it("holds the schedule and the parameters, and says what is unavailable", () => {
  const executions = select(`SELECT ?phase ?value {
    ?operation <http://purl.org/dc/terms/identifier> "title-of-document" ; :execution ?execution .
    ?execution :position ?position ; :phase ?phase ; :parameter/<http://www.w3.org/1999/02/22-rdf-syntax-ns#value> ?value
  } ORDER BY ?position`);
  const phases = ["ColdAfterLoad", "ColdAfterRestart", "WarmUp", "Timed", "Timed", "Timed"];
  const drawn = (index: number): string | undefined =>
    workload.operations[0]?.draw(index).parameters.document?.slice(1, -1);
  expect(executions).toEqual(phases.map((phase, index) => ({ phase: NAMESPACE + phase, value: drawn(index) })));
  expect(select("SELECT ?why { [] :unavailable ?why }")).toEqual([{ why: expect.stringContaining("#pages") }]);
});

it("uses exactly the terms that the ontology defines", () => {
  const termsOf = (turtle: string, places: readonly ("subject" | "predicate" | "object")[]): Set<string> => {
    const terms = new Parser().parse(turtle).flatMap((quad) => places.map((place) => quad[place].value));
    return new Set(terms.filter((term) => term.startsWith(NAMESPACE)));
  };
  const used = termsOf(read("workload.ttl"), ["predicate", "object"]).add(`${NAMESPACE}Phase`).add(`${NAMESPACE}Role`);
  expect(used).toEqual(termsOf(readFileSync(packageFile("ontologies", "workload.ttl"), "utf8"), ["subject"]));
});

it.each([
  [directory, /not empty/],
  [join(directory, "workload.ttl"), /not a directory/],
])("refuses a place that is taken (%#)", async (place, cause) => {
  const before = read("workload.ttl");
  const error = await exportWorkload(workload, sampling, dataset, place).catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(String(error)).toMatch(cause);
  expect(read("workload.ttl")).toBe(before);
});
