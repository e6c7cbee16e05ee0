import { expect, it } from "vitest";
import { generatedData } from "../../src/curation/generated-data.js";
import { judgedTrial } from "../../src/curation/judged-trial.js";
import type { RdfGenerator } from "../../src/datasets/rdf-generator.js";
import { BUDGET } from "../../src/operations/reference/client.js";
import type { System } from "../../src/systems/system.js";
import { XSD } from "../../src/terms.js";
import { editRows, when } from "../support/endpoint-faults.js";
import { experiment } from "../support/experiment.js";
import { serve } from "../support/queries-run.js";

const lines = [1, 2, 3, 4].flatMap((n) => [
  `<urn:s${n}> <urn:n> "${n >> 1}"^^<${XSD}integer> .\n`,
  `<urn:s${n}> <urn:f> "0.${n}"^^<${XSD}float> .\n`,
]);
const generator: RdfGenerator = {
  title: "four things",
  stem: "four",
  recipe: { generator: "four", version: "1", seed: "1", parameters: { things: "4" } },
  expectedBytes: 1000,
  steps: 1,
  chunks: () => [{ bytes: Buffer.from(lines.join("")), triples: lines.length, steps: 1 }],
};

const TEXTS = {
  all: ["SELECT ?s ?n { ?s <urn:n> ?n }"],
  some: [1, 7].map((n) => `SELECT ?s { ?s <urn:n> ${n} }`),
  tied: ["SELECT ?s ?n { ?s <urn:n> ?n } ORDER BY ?n LIMIT 2"],
  float: ["SELECT ?s (?f * 3 AS ?v) { ?s <urn:f> ?f }"],
  cast: [`SELECT ?s { ?s <urn:f> ?f FILTER (<${XSD}string>(?f) != "") }`],
};

async function run(systems: System[]) {
  const reads = Object.entries(TEXTS).map(([name, texts]) => ({
    name,
    description: name,
    group: "reads",
    template: texts[0],
    requests: texts.map((text) => ({ text })),
  }));
  let expectedRows: unknown;
  const { runs } = await experiment("remark", {}, systems, {
    method: "in-turn",
    async conduct(_, context, measure) {
      const data = await generatedData(generator, context);
      const given = { suite: { name: "four", version: "1" }, data, reads, seed: "1" };
      const trial = await judgedTrial(given, { samples: 1, timeout: 20 }, context);
      expectedRows = Object.fromEntries(trial.expectedRows);
      await measure(trial);
    },
  });
  const outcomes = runs.map(({ json }) => json.operations.map(({ outcome }) => outcome).join(" "));
  return { expectedRows, outcomes, operations: runs.map(({ json }) => json.operations) };
}

const honest = async () => (await serve())[0];
const dropping = async () =>
  (
    await serve(
      when(
        ({ text }) => /<urn:[nf]>/.test(text),
        editRows((rows) => rows.slice(1)),
      ),
    )
  )[0];

/** It takes the other row of the tie, and rounds otherwise. */
const choosing = async () => {
  const other = editRows((rows) =>
    rows.map(({ s, n, v }) =>
      v
        ? { s, v: { ...v, value: String(Number(v.value) * 1.000001) } }
        : { n, s: { ...s, value: s.value.replace(/[23]/, (at) => `${5 - Number(at)}`) } },
    ),
  );
  return (await serve(when(({ text }) => /LIMIT 2|AS \?v/.test(text), other)))[0];
};

it("the reference judges, and tells the size of each answer", async () => {
  const { expectedRows, outcomes, operations } = await run([await choosing(), await dropping()]);
  expect(expectedRows).toEqual({ all: [4], some: [2, 0], tied: [2], float: [4], cast: [4] });
  expect(outcomes).toEqual(["correct correct correct correct correct", "wrong wrong wrong wrong wrong"]);
  expect(operations[0][1].checking).toEqual(["compared with the reference"]);
});

it("above its ceiling three systems vote, and only what no right answer may differ in convicts", async () => {
  BUDGET.bytes = 3 * BUDGET.bytesPerTriple;
  const { outcomes, operations } = await run([await honest(), await choosing(), await dropping()]);
  const agreeing = "correct correct unchecked unchecked correct";
  expect(outcomes).toEqual([agreeing, agreeing, "wrong wrong wrong wrong unchecked"]);
  expect(operations[0][0].checking).toEqual([
    expect.stringContaining("the data is over the 3 triples"),
    expect.stringMatching(/^compared with the vote of .* \(2 of 3\)$/),
  ]);
});

it("two builds of one engine have one vote, and two votes decide nothing", async () => {
  BUDGET.bytes = 3 * BUDGET.bytesPerTriple;
  const [one, other] = [await honest(), await honest()];
  const twin = { ...other, disclosure: { ...other.disclosure, title: one.disclosure.title } };
  const { outcomes, operations } = await run([one, twin, await dropping()]);
  expect(new Set(outcomes.join(" ").split(" "))).toEqual(new Set(["unchecked"]));
  expect(operations[2][0].checking).toEqual([
    expect.stringContaining("a vote takes the answers of 3 distinct systems"),
  ]);
});
