import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { inferenceStandard, type References, type Score } from "../../../src/suites/lubm/inference.js";
import { callAssay } from "../../support/call.js";
import { scratch } from "../../support/cli.js";

const PUBLISHED = [4, 0, 6, 34, 719, 7790, 67, 7790, 208, 4, 224, 15, 1, 5916];

it("gives the published counts on the closure, which it discloses and `generate` writes", async () => {
  const cwd = scratch();
  const assay = async (line: string) => {
    const { code, stdout, stderr } = await callAssay(line.split(" "), { cwd });
    expect(code, stderr).toBe(0);
    return stdout;
  };
  const [run] = JSON.parse(await assay("run lubm --system oxigraph --samples 1 --json")).runs;
  expect(run.operations.map(({ outcome, rows }) => [outcome, rows])).toEqual(
    PUBLISHED.map((rows) => ["correct", rows]),
  );
  const report = await assay("report");
  expect(report).toMatch(/Q9 +208 +208 +208/);
  expect(report.replace(/\s+/g, " ")).toContain("it was given the closure of the data");

  const { dataset } = JSON.parse(await assay("generate lubm --with closure --out data --json"));
  expect(dataset.contentHash).toBe(run.dataset.contentHash);
  expect(readFileSync(dataset.files[0].path, "latin1").split("\n")).toHaveLength(dataset.triples + 1);
}, 60_000);

it.each([
  ["a b c", "correct", 1, 1],
  ["a b c c", "correct", 1, 1],
  ["a b", "unsupported", 2 / 3, 1],
  ["b c", "wrong", 2 / 3, 1],
  ["a b c x", "wrong", 1, 3 / 4],
  ["", "wrong", 0, 1],
])(
  "where RDFS entails a, and OWL b and c too, the answer %j is %s",
  async (given, outcome, completeness, soundness) => {
    const rowsOf = (names: string) => (names.match(/\w/g) ?? []).map((name) => [`<urn:${name}>`]);
    const entailing = (names: string) => ({
      ask: async () => ({
        expected: {
          form: "select",
          variables: ["x"],
          stretches: [{ size: rowsOf(names).length, pool: rowsOf(names) }],
        },
      }),
    });
    const scores: Score[] = [];
    const references = { closure: entailing("a b c"), given: entailing("a") } as unknown as References;
    const standard = inferenceStandard("", references, (score) => scores.push(score));
    const verdict = await standard(async () => ({ form: "select", variables: ["x"], rows: rowsOf(given) }));
    expect([verdict, ...scores]).toMatchObject([{ outcome }, { completeness, soundness }]);
  },
);
