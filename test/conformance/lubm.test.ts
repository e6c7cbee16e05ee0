import { readFileSync } from "node:fs";
import { Store } from "oxigraph";
import { expect, it } from "vitest";
import { lubmGenerator } from "../../src/datasets/lubm/generate.js";
import { UB } from "../../src/datasets/lubm/ontology.js";
import { QUERIES } from "../../src/suites/lubm/queries.js";
import { testData } from "./data.js";

/** The official texts have commas between terms and IRIs without brackets, and name the ontology's other address. */
function mended(text: string): string {
  return text
    .replace(/^#.*/gm, "")
    .replace(/(?<!<)http:\/\/[\w./]+/g, "<$&>")
    .replaceAll(",", " ")
    .replace(/(?<=PREFIX ub: <)[^>]+/, UB);
}

it("LUBM's queries give the answers of the official texts, in the published numbers", () => {
  const official = readFileSync(testData("lubm", "queries-sparql.txt"), "utf8")
    .split(/^# Query\d+\s*$/m)
    .slice(1);
  expect(official).toHaveLength(14);
  const store = new Store();
  for (const { bytes } of lubmGenerator({ universities: 1, seed: 0, with: "closure" }).chunks()) {
    store.load(bytes, { format: "nt" });
  }
  const rowsOf = (text: string) =>
    (store.query(text, { results_format: "tsv" }) as string).split("\n").slice(1, -1).sort();
  for (const [index, { name, template, published }] of QUERIES.entries()) {
    const ours = rowsOf(template);
    expect(ours, name).toHaveLength(published);
    expect(ours, name).toEqual(rowsOf(mended(official[index])));
  }

  // Q2 has no answer on this data, so one graduate is given a first degree from the same university.
  const student = "<http://www.Department3.University0.edu/GraduateStudent5>";
  store.update(`INSERT DATA { ${student} <${UB}undergraduateDegreeFrom> <http://www.University0.edu> }`);
  expect(rowsOf(QUERIES[1].template)).toHaveLength(1);
  expect(rowsOf(QUERIES[1].template)).toEqual(rowsOf(mended(official[1])));
}, 60_000);
