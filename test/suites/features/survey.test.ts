import { hash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { exampleOf } from "../../../src/reference/sparql/allowed.js";
import { changed, emptyDataset } from "../../../src/reference/sparql/dataset.js";
import { indexed } from "../../../src/reference/sparql/indexed.js";
import { parseQuery } from "../../../src/reference/sparql/parser/parse.js";
import { answerQuery } from "../../../src/reference/sparql/query.js";
import { manifest } from "../../../src/suites/features/manifest.js";
import { featuresOf } from "../../../src/suites/features/queries.js";
import { surveyOf } from "../../../src/suites/features/survey/survey.js";
import { ex, shop } from "./shop.js";

const datasetOf = (quads) => changed(emptyDataset(), "plus", quads);
const madeFor = (dataset) => featuresOf(surveyOf(dataset)).filter(({ lacking }) => !lacking);
const answer = (text, dataset) => answerQuery(parseQuery(text), dataset, indexed);
const numberFrom = (text, dataset) => Number(/^"(.*)"/.exec(exampleOf(answer(text, dataset))[0][0])[1]);
const range = (length) => Array.from({ length }, (_, index) => index);

describe("the survey", () => {
  const dataset = datasetOf(shop());

  it("chooses by its rules", () => {
    expect(surveyOf(dataset)).toMatchObject({
      largest: ex("tag"),
      skewed: [ex("made"), ex("tag")],
      large: [ex("tag"), ex("name")],
      parallel: [ex("maker"), ex("seller")],
      triangle: [ex("maker"), ex("sells"), ex("kind")],
      closure: ex("broader"),
      intoClosure: [ex("kind"), ex("broader")],
      source: { node: ex("kind10") },
      target: { node: ex("kind1") },
      numbers: { predicate: ex("weight"), whole: true, percentiles: { 50: expect.stringMatching(/^"10"/) } },
      strings: ex("name"),
      tagged: { predicate: ex("label"), language: "en" },
    });
  });

  it("gives every feature a query of its own, whose answer the standard decides", () => {
    const features = featuresOf(surveyOf(dataset));
    expect(features.filter(({ lacking }) => lacking)).toEqual([]);
    expect(new Set(features.map(({ name }) => name)).size).toBe(features.length);
    expect(new Set(features.map(({ template }) => template)).size).toBe(features.length);
    const isOpen = ({ template }) => {
      const { doubt, stretches } = answer(template, dataset);
      return doubt || stretches.some(({ pool }) => pool.flat().some((cell) => cell?.kind && cell.kind !== "near"));
    };
    expect(features.filter(isOpen)).toEqual([]);
  });

  it("gives the queries that the suite's version stands for", () => {
    const texts = madeFor(dataset).map(({ name, template }) => `${name} ${template}`);
    expect([manifest.version, texts.length, hash("sha1", texts.join("\n"))]).toEqual([
      "1",
      107,
      "97d361a6c7b387091eef2e20371491428b1d762e",
    ]);
  });

  it("chooses constants that match", () => {
    const searching = madeFor(dataset).filter(({ group }) => ["search", "filters", "paths"].includes(group));
    const empty = searching.filter(({ template }) => numberFrom(template, dataset) === 0);
    expect(empty.map(({ name }) => name)).toEqual(["filter-equal"]);
  });

  it("chooses the same in any order of the triples, and no empty join", () => {
    const node = fc.nat(6).map((n) => ex(`n${n}`));
    const object = fc.oneof(node, node, fc.constantFrom('"abcdef"', '"x"@en', "_:b"));
    const triple = fc.tuple(fc.oneof(node, fc.constant("_:b")), fc.nat(5).map(ex), object);
    const holds = fc.property(fc.array(triple, { maxLength: 40, size: "max" }), (triples) => {
      const own = datasetOf(triples);
      expect(surveyOf(datasetOf(triples.toReversed()))).toEqual(surveyOf(own));
      const joins = madeFor(own).filter(({ group }) => ["joins", "paths"].includes(group));
      expect(joins.filter(({ template }) => numberFrom(template, own) === 0)).toEqual([]);
    });
    fc.assert(holds, { seed: 1, numRuns: 60 });
  });

  it("leaves out a join and a closure that would be larger than the data", () => {
    const hub = range(101).flatMap((n) => ["p", "q"].map((name) => [ex("hub"), ex(name), ex(`${name}${n}`)]));
    const ring = range(101).map((n) => [ex(`r${n}`), ex("next"), ex(`r${(n + 1) % 101}`)]);
    expect(surveyOf(datasetOf([...hub, ...ring]))).toMatchObject({
      large: undefined,
      closure: undefined,
      source: { predicate: ex("next"), node: ex("r0") },
    });
    expect(surveyOf(datasetOf(hub.slice(2))).large).toEqual([ex("p"), ex("q")]);
  });

  it("passes over a predicate with one object of another kind", () => {
    expect(surveyOf(datasetOf([...shop(), [ex("item0"), ex("weight"), '"heavy"']])).numbers).toBeUndefined();
  });

  it("reads the largest graph, whose name stays a term", () => {
    const name = ex("$&$'graph");
    const named = datasetOf([[ex("a"), ex("b"), ex("c")], ...shop().map((triple) => [...triple, name])]);
    const [plain, from] = [madeFor(dataset), madeFor(named)];
    expect(from.map(({ template }) => template.replace(` FROM ${name}`, ""))).toEqual(plain.map((one) => one.template));
    expect(numberFrom(from.find((one) => one.name === "count-triples").template, named)).toBe(shop().length);
  });

  it("has only counts for no data", () => {
    expect(new Set(madeFor(emptyDataset()).map(({ group }) => group))).toEqual(new Set(["counts"]));
  });
});
