import fc from "fast-check";
import { expect, it } from "vitest";
import type { Quad } from "../../../src/reference/sparql/dataset.js";
import { coreOf, decidingSections, featuresOf } from "../../../src/suites/hunt/features.js";
import { partsOf, spell } from "../../../src/suites/hunt/parts.js";
import { nearestFirst, shrinkData } from "../../../src/suites/hunt/shrink-data.js";
import { shrinkText } from "../../../src/suites/hunt/shrink-text.js";

const never = () => false;
const chain = (length: number): Quad[] => Array.from({ length }, (_, at) => [`<${at}>`, "<p>", `<${at + 1}>`]);

it("leaves just the statements that a failure needs", async () => {
  const all = chain(40);
  const property = fc.asyncProperty(fc.subarray(all, { maxLength: 5 }), async (needed) => {
    expect(await shrinkData(all, async (some) => needed.every((quad) => some.includes(quad)), never)).toEqual(needed);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

it("puts statements in the order of their distance, and loses none", () => {
  const all: Quad[] = [["<x>", "<p>", "<y>"], ...chain(100)];
  const ordered = nearestFirst(all, ["<50>"]);
  expect(
    ordered
      .slice(0, 4)
      .map(([subject]) => subject)
      .sort(),
  ).toEqual(["<48>", "<49>", "<50>", "<51>"]);
  expect(new Set(ordered)).toEqual(new Set(all));
});

it("keeps the brackets and base directions of SPARQL 1.2 whole", () => {
  const text = `ASK { <<<urn:a> ?p "b"@en-GB--rtl ~ ?r>> ?q ?z {| ?k 1 |} FILTER(?z = <<(<urn:a> <urn:x#p> <<(?r ?p 2)>>)>>) }`;
  expect(spell(partsOf(text))).toBe(text);
  expect(partsOf("<< ?s ?p 'o'@ar--rtl >>")).toEqual([["<<", ["?s", "?p", "'o'@ar--rtl"], ">>"]]);
});

it("cuts a request down to what fails, and keeps the spelling of its terms", async () => {
  const text = `PREFIX ex: <http://example.org/> # a comment with a }
    SELECT DISTINCT ?s (SUM(?n) AS ?all) WHERE {
      ?s ex:p ?n ; ex:q "a }"@en . OPTIONAL { ?s ex:r ?o FILTER(?o <= -1.5 && STRLEN("x"^^ex:t) > 0) }
    } GROUP BY ?s ORDER BY DESC(?all) LIMIT 5`;
  const fails = async (simpler: string) => {
    try {
      return featuresOf(simpler).includes("optional") && simpler.includes("<= -1.5");
    } catch {
      return false;
    }
  };
  expect(await shrinkText(text, fails, never)).toBe("SELECT * { OPTIONAL { FILTER(?o <= -1.5) } }");
  expect(await shrinkText(text, fails, () => true)).toBe(text);
});

it.each(["?v", "(?v + 1 AS ?w)"])("takes a cut that leaves %s beside an aggregate for no request", (bare) => {
  expect(() => featuresOf(`SELECT ${bare} (AVG(?n) AS ?r) { ?z <urn:r> ?v }`)).toThrow(
    "neither grouped nor aggregated",
  );
});

it("names a request by what it uses, and finds the section that decides it", () => {
  const features = featuresOf(
    "SELECT * { ?s <urn:p>* ?o MINUS { SELECT ?s { ?s ?p ?v FILTER(!BOUND(?v)) } LIMIT 1 } }",
  );
  expect(coreOf(features)).toEqual(["limit", "minus", "subquery", "zero-length-path"]);
  expect(decidingSections(features).join()).toContain("18.4, on the evaluation of property paths");
  expect(decidingSections(featuresOf('ASK { FILTER(UCASE("a")) }'))).toEqual([
    expect.stringContaining("17.4, on UCASE"),
  ]);
});
