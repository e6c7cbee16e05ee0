import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { Draws } from "../../../src/datasets/watdiv/draws.js";
import { readModel } from "../../../src/datasets/watdiv/model.js";
import { Population } from "../../../src/datasets/watdiv/population.js";
import { Estimator } from "../../../src/suites/watdiv/estimate.js";
import { instancesOf, obstacleTo } from "../../../src/suites/watdiv/instances.js";
import { SHAPES, shapeOf } from "../../../src/suites/watdiv/shape.js";
import { stressTemplates } from "../../../src/suites/watdiv/stress.js";
import { readTemplates } from "../../../src/suites/watdiv/templates.js";
import { walk, waysOf } from "../../../src/suites/watdiv/walk.js";
import { complaint, library, libraryText, ntriplesOf, rowCounter } from "../../support/watdiv.js";

const population = new Population(library, 1, "1");
const rowsOf = rowCounter(ntriplesOf(population));
const read = (text: string) => readTemplates(text, "folder/mine.txt", library);
const texts = (text: string, most = 100) => instancesOf(read(text)[0], population, most).map((each) => each.text);
const LIB = "http://example.org/library/";

it.each([
  ["ab", "linear"],
  ["ab cb cd de ef fg", "linear"],
  ["ab ac da", "star"],
  ["ab ac ad de", "snowflake"],
  ["ab bc bd ae ef eg ah", "snowflake"],
  ["ab ac ad de ef fg", "complex"],
  ["ab bc ca", "complex"],
  ["ab ab", "complex"],
  ["aa", "complex"],
  ["ab cd", "complex"],
  ["ab bc ca de", "complex"],
])("classes the edges %s as %s", (edges, shape) => {
  expect(shapeOf(edges.split(" ").map(([from, to]) => [from, to]))).toBe(shape);
});

describe("a template", () => {
  const TOWN = "#mapping t lib:Town uniform\nSELECT * {\n  ?r lib:livesIn %t% .\n}\n";

  it("has each of its instances once, with the model's prefixes written out", () => {
    const expected = [0, 1, 2, 3, 4, 5].map((n) => `SELECT * {\n  ?r <${LIB}livesIn> <${LIB}Town${n}> .\n}`);
    expect(texts(TOWN).toSorted()).toEqual(expected);
    expect(texts(TOWN, 3)).toEqual(texts(TOWN).slice(0, 3));
    expect(texts(`\uFEFF${TOWN.replaceAll("\n", "\r\n")}#end\r\n`)).toEqual(texts(TOWN));
    expect(instancesOf(read(TOWN)[0], new Population(library, 1, "2"), 6).map(({ text }) => text)).not.toEqual(
      texts(TOWN),
    );
  });

  it("draws from a class's members only, and has no instance if there is none", () => {
    const template = "#mapping b lib:Book@lib:Format1\nSELECT * { %b% a lib:Format1 }";
    expect(texts(template).map(rowsOf)).toEqual(Array(rowsOf(`SELECT * { ?b a <${LIB}Format1> }`)).fill(1));
    const model = readModel(libraryText.replace("1.0 ZIPFIAN", "0 ZIPFIAN"), "m");
    const [[none], nobody] = [readTemplates(template, "t", model), new Population(model, 1, "1")];
    expect(instancesOf(none, nobody, 5)).toEqual([]);
    expect(obstacleTo(none, nobody)).toBe("at this scale no lib:Book is a lib:Format1");
  });

  it("takes literals bare, and leaves strings, IRIs and its own prefixes alone", () => {
    const own = 'PREFIX lib: <urn:x:%C3%A9>\nASK { _:b lib:p "rdf:x %n%", %n%, rdf:_%n% }';
    expect(texts(`#mapping n integer uniform 7 7\n${own}`)).toEqual([
      'PREFIX lib: <urn:x:%C3%A9>\nASK { _:b lib:p "rdf:x 7", 7, <http://www.w3.org/1999/02/22-rdf-syntax-ns#_7> }',
    ]);
  });

  it("is classed by a basic template's name, or else by its shape", () => {
    const several = read(
      `${TOWN}#end\nSELECT * { ?b lib:title ?t ; a ?f ; lib:pages ?p FILTER (?p > "1") }\n#end\nASK { ?a ?b ?c OPTIONAL { ?c ?d ?e } }`,
    );
    expect(several.map(({ name, shape }) => `${name} ${shape}`)).toEqual([
      "mine-1 linear",
      "mine-2 star",
      "mine-3 complex",
    ]);
    expect(readTemplates(TOWN, "F7.txt", library)[0].shape).toBe("snowflake");
  });

  it.each([
    ["lib:Town", "lib:City", /line 6: "lib:City" is not a type of the model/],
    ["lib:Town", "lib:Town@lib:Format1", /line 6: "lib:Format1" is not a class that a lib:Town can have/],
    ["uniform", "even", /line 6: "even" is not a distribution/],
    ["uniform", "uniform 1 2", /line 6: #mapping cannot have 5 fields/],
    ["#mapping t", "#mapping %t%", /line 6: "%t%" is not a placeholder's name/],
    ["SELECT", "#mapping t lib:Book\nSELECT", /line 7: t has two mappings/],
    ["%t%", "%u%", /line 8: %u% has no mapping/],
    ["%t%", "%t", /line 8: a % begins no placeholder/],
    ["lib:livesIn", "foaf:knows", /line 8: library.txt does not declare the prefix foaf:/],
    ["%t% .", "%t% ?x .", /line 8: the template is not SPARQL 1.1: unexpected "\?x"/],
    ["lib:Town", "name", /line 8: the template is not SPARQL 1.1.*needs quotes/],
    ["  ?r", "[0.5] ?r", /line 8: .* are not supported/],
    ["SELECT *", "DELETE WHERE", /line 7: the template is an update/],
    ["SELECT *", "SELECT * FROM <urn:x:g>", /line 7: the template has FROM or SERVICE/],
    ["%t% .", "%t% . SERVICE <urn:x:s> { ?a ?b ?c }", /line 7: the template has FROM or SERVICE/],
    [/SELECT.*/s, "", /line 6: no query follows this mapping/],
  ])("is refused with its file, line and cause (%#)", (from, to, message) => {
    const said = complaint(() => read(`${TOWN}#end\n${TOWN.replace(from, to)}`));
    expect(said).toMatch(/^InputError: folder\/mine\.txt, /);
    expect(said).toMatch(message);
  });
});

describe("random templates", () => {
  const stress = { count: 60, maxPatterns: 8, constants: 1 };
  const templates = stressTemplates(library, "1", stress);

  it("are the same for a seed, all different, and of every size and class", () => {
    const all = templates.flatMap((template) => instancesOf(template, population, 3).map(({ text }) => text));
    expect(createHash("sha256").update(all.join()).digest("hex")).toBe(
      "e6a85a4f4ac5297ddf625f3a1e8172cbbfadcdc29112eba3b053de22d5b92c8e",
    );
    expect(stressTemplates(library, "1", { ...stress, count: 5 })).toEqual(templates.slice(0, 5));
    expect(stressTemplates(library, "2", stress)).not.toEqual(templates);
    expect(new Set(templates.map(({ text }) => text)).size).toBe(60);
    expect(new Set(templates.map(({ patterns }) => patterns))).toEqual(new Set([1, 2, 3, 4, 5, 6, 7, 8]));
    expect(new Set(templates.map(({ shape }) => shape))).toEqual(new Set(SHAPES));
  });

  it.each([0, 1, 2])("have %i constants, and are connected through their variables", (constants) => {
    for (const { text, mappings } of stressTemplates(library, "1", { ...stress, constants })) {
      expect(mappings.size).toBe(constants);
      expect(text.match(/%v\d+%/g) ?? []).toHaveLength(constants);
      const lines = text
        .split("\n")
        .slice(1, -1)
        .map((line) => line.match(/\?v\d+/g) ?? []);
      const reached = new Set(lines[0]);
      for (const line of lines.flatMap(() => lines)) {
        if (line.some((name) => reached.has(name))) for (const name of line) reached.add(name);
      }
      expect(
        lines.every((line) => line.length > 0 && line.every((name) => reached.has(name))),
        text,
      ).toBe(true);
    }
  });

  it("mostly have answers", () => {
    const answered = templates.filter((each) => instancesOf(each, population, 10).some(({ text }) => rowsOf(text) > 0));
    expect(answered.length).toBeGreaterThan(0.8 * templates.length);
  });

  it("are mostly estimated within a factor of three", () => {
    const draws = new Draws("1", "test");
    const ratios = Array.from({ length: 60 }, () => walk(waysOf(library), 3, draws)).map((steps) => {
      const vertices = steps.flatMap(({ subject, object }) => [subject, object]);
      const lines = steps.map(
        (s) => `?v${vertices.indexOf(s.subject)} <${s.predicate.iri}> ?v${vertices.indexOf(s.object)} .`,
      );
      return rowsOf(`SELECT * { ${lines.join(" ")} }`) / new Estimator(population, 1).of(steps, []).rows;
    });
    expect(ratios.filter((ratio) => ratio > 1 / 3 && ratio < 3).length).toBeGreaterThan(0.9 * ratios.length);
  });

  it("are refused if the model has too few", () => {
    expect(complaint(() => stressTemplates(library, "1", { ...stress, maxPatterns: 1 }))).toMatch(
      /library.txt gives only \d+ templates with --max-patterns 1 and --constants 1/,
    );
  });
});
