import { readFileSync } from "node:fs";
import { mean } from "simple-statistics";
import { expect, it } from "vitest";
import { populationFor, watdivGenerator } from "../../src/datasets/watdiv/generate.js";
import { grouped } from "../../src/grouped.js";
import { packageFile } from "../../src/package.js";
import { instancesOf } from "../../src/suites/watdiv/instances.js";
import { readTemplates } from "../../src/suites/watdiv/templates.js";
import { templatesFor } from "../../src/suites/watdiv/workload.js";
import { ntriplesOf, rowCounter, triplesIn } from "../support/watdiv.js";
import { testData } from "./data.js";

const tools = testData("watdiv");
const populations = await Promise.all(["1", "2", "3", "4"].map((seed) => populationFor({ tools, scale: 1, seed })));
const [first] = populations;
const { templates, parameters } = await templatesFor({ tools }, first);

const census = (triples: string[][]) => [
  triples.length,
  ...[0, 2].map((at) => new Set(triples.map((t) => t[at])).size),
];

/** For each seed, the figures that watdiv-figures.tsv has of the official generator. */
const samples = populations.map((population) => {
  const ntriples = ntriplesOf(population);
  const [triples, rowsOf] = [triplesIn(ntriples), rowCounter(ntriples)];
  const figures = new Map([["all", census(triples)]]);
  for (const [predicate, own] of grouped(triples, (triple) => triple[1].slice(1, -1))) {
    const [prefix, namespace] = [...population.model.namespaces].find(([, iri]) => predicate.startsWith(iri));
    figures.set(`${prefix}:${predicate.slice(namespace.length)}`, census(own));
  }
  const predicates = figures.size - 1;
  for (const { name, text } of templates) figures.set(name, [rowsOf(text.replace(/%\w+%/, "?any"))]);
  return { figures, predicates, rowsOf };
});

it("knows WatDiv 0.6's model and its 20 basic templates", () => {
  const { title, recipe } = watdivGenerator(first);
  expect([title, recipe.model.departures, parameters.templates]).toEqual(["WatDiv, scale 1", [], "basic"]);
  expect(templates.map(({ name, patterns }) => `${name}:${patterns}`).join(" ")).toBe(
    "L1:3 L2:3 L3:2 L4:2 L5:3 S1:9 S2:4 S3:4 S4:4 S5:4 S6:3 S7:3 F1:6 F2:8 F3:6 F4:9 F5:6 C1:8 C2:10 C3:6",
  );
});

it("gives the basic templates their official classes by shape, but for C3, which is a star", () => {
  const shapeOf = (name: string) =>
    readTemplates(readFileSync(testData("watdiv", "testsuite", `${name}.txt`), "utf8"), "other", first.model)[0].shape;
  const others = templates.filter(({ name, shape }) => shapeOf(name) !== shape);
  expect(others.map(({ name }) => `${name} ${shapeOf(name)}`)).toEqual(["C3 star"]);
});

it("has the size that WatDiv's authors published for scale 1", () => {
  const [triples, subjects, objects] = [0, 1, 2].map((at) =>
    mean(samples.map(({ figures }) => figures.get("all")[at])),
  );
  // Theirs is one run. The official generator's runs deviate by 1.6% in triples, and by 1.2% in objects.
  expect(Math.abs(triples / 105_257 - 1)).toBeLessThan(0.03);
  expect(Math.abs(objects / 13_258 - 1)).toBeLessThan(0.03);
  expect(subjects).toBe(5597);
  expect(Math.abs(mean(samples.map(({ predicates }) => predicates)) - 85)).toBeLessThanOrEqual(1);
});

it("agrees with the official generator on each predicate and each template", () => {
  const lines = readFileSync(packageFile("test/conformance/watdiv-figures.tsv"), "utf8").trim().split("\n");
  const official = lines.filter((line) => !line.startsWith("#")).map((line) => line.split("\t"));
  expect(official).toHaveLength(1 + 86 + 20);
  const names = official.map(([name]) => name);
  expect(samples.flatMap(({ figures }) => [...figures.keys()]).filter((name) => !names.includes(name))).toEqual([]);
  const apart = official.flatMap(([name, ...numbers]) =>
    Array.from({ length: numbers.length / 2 }, (_, at) => {
      const [theirs, deviation] = numbers.slice(2 * at).map(Number);
      const ours = mean(samples.map(({ figures }) => figures.get(name)?.[at] ?? 0));
      // Four standard errors, and one for what is too rare to have shown a deviation.
      const allowed = 4 * deviation * Math.sqrt(1 / samples.length + 1 / 30) + 1;
      return Math.abs(ours - theirs) <= allowed ? [] : `${name} [${at}]: ${ours}, not ${theirs} ± ${allowed}`;
    }).flat(),
  );
  expect(apart).toEqual([]);
});

it("makes random templates whose answers are of modest size, and not mostly empty", async () => {
  const stress = await templatesFor({ stress: 24 }, first);
  const rows = stress.templates.flatMap((each) =>
    instancesOf(each, first, 5).map(({ text }) => samples[0].rowsOf(text)),
  );
  expect(Math.max(...rows)).toBeLessThan(100_000);
  expect(rows.filter((count) => count === 0).length).toBeLessThan(0.6 * rows.length);
});
