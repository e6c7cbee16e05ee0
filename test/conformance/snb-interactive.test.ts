import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { HADOOP_LAYOUTS } from "../../src/datasets/snb/layouts.js";
import { SNB_SCHEMA } from "../../src/datasets/snb/schema.js";
import { rowsOf } from "../../src/datasets/tables/batch.js";
import { findLayout, listFolder } from "../../src/datasets/tables/layout.js";
import { readTable } from "../../src/datasets/tables/read.js";
import { showCell } from "../../src/operations/cell.js";
import { readCases } from "../../src/suites/ldbc/cases.js";
import { SNB_INTERACTIVE } from "../../src/suites/snb-interactive/workload.js";
import { resolveSystem } from "../../src/systems/resolve.js";
import { folderOf, incorrect, ranLdbc } from "../support/ldbc.js";
import { testData } from "./data.js";

const data = testData("snb-interactive");
const expected = ["initial.jsonl", "after-all-updates.jsonl"].map((name) => join(data, "expected", name));
const SYSTEMS = ["oxigraph", "kuzu"];

/** With two, Kuzu now and then misorders IC1's rows: a fault that the manual lists, and that a systems test holds it to. */
async function kuzuOnOneThread() {
  const kuzu = await resolveSystem("kuzu", { systems: new Map() });
  return { ...kuzu, start: (options) => kuzu.start({ ...options, threads: 1 }) };
}

it.concurrent.each(SYSTEMS)(
  "%s gives the expected answers before and after all updates",
  { timeout: 900_000 },
  async (system) => {
    const run = await ranLdbc(SNB_INTERACTIVE, system === "kuzu" ? await kuzuOnOneThread() : system, {
      data,
      expected,
    });
    expect(incorrect(run)).toEqual([]);
    expect(run.operations.flatMap(({ checking = [] }) => checking).join()).not.toContain("the reference differs");
    expect(run.operations.reduce((sum, { samples }) => sum + samples, 0)).toBe(2 * 75 + 6920);
    expect(run.evidence).toMatchObject({
      pass: true,
      ldbc: { complete: true },
      notes: expect.stringContaining("once for each matching tag"),
    });
    const looping = run.operations.filter(({ rewrites }) => rewrites.some(({ name }) => name === "client-side-loop"));
    expect(looping.map(({ name }) => name)).toEqual(system === "oxigraph" ? ["IC13", "IC14"] : []);
  },
);

const pairs = (file: string) =>
  readFileSync(join(data, "csv-composite-longdate", `${file}_0_0.csv`), "utf8")
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split("|", 2) as [string, string]);

/** IC12 for the class at the top, as the specification defines it: a reply counts once, however many tags its post has. */
function expertsOf(person: string) {
  const friends = pairs("dynamic/person_knows_person").flatMap(([one, other]) =>
    one === person ? other : other === person ? one : [],
  );
  const [authors, names] = [new Map(pairs("dynamic/comment_hasCreator_person")), new Map(pairs("static/tag"))];
  const [replies, tagged] = [pairs("dynamic/comment_replyOf_post"), pairs("dynamic/post_hasTag_tag")];
  const people = readFileSync(join(data, "csv-composite-longdate/dynamic/person_0_0.csv"), "utf8")
    .split("\n")
    .map((line) => line.split("|", 3));
  const rows = friends.map((friend) => {
    const tags = replies
      .filter(([comment]) => authors.get(comment) === friend)
      .map(([, post]) => tagged.flatMap(([own, tag]) => (own === post ? names.get(tag) : [])))
      .filter(({ length }) => length > 0);
    return { person: people.find(([id]) => id === friend) ?? [], tags: [...new Set(tags.flat())], count: tags.length };
  });
  const sorted = rows
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count || Number(a.person[0]) - Number(b.person[0]));
  return sorted.slice(0, 20).map(({ person, tags, count }) => [...person, tags, count]);
}

it.concurrent.each(SYSTEMS)(
  "%s counts IC12's replies as specified, and finds paths of no length and none",
  async (system) => {
    const personId = "4398046511333";
    const cases = [
      { op: "IC12", params: [personId, "Thing"], rows: expertsOf(personId) },
      { op: "IC13", params: [personId, personId], rows: [[0]] },
      { op: "IC14", params: [personId, personId], rows: [[[personId], 0]] },
      { op: "IC14", params: [personId, 3280], rows: [] },
    ];
    const file = join(folderOf({ cases: cases.map((each) => JSON.stringify(each)).join("\n") }), "cases");
    const run = await ranLdbc(SNB_INTERACTIVE, system, { data, expected: [file], only: ["IC12", "IC13", "IC14"] });
    expect(incorrect(run)).toEqual([]);
    expect(run.evidence?.notes).not.toContain("matching tag");
  },
);

it("keeps the specified reading of IC12 for cases that only look like the other", async () => {
  // Its one expert has as many replies as tags, and would have more under the other reading.
  const personId = "111";
  const cases = JSON.stringify({ op: "IC12", params: [personId, "Thing"], rows: expertsOf(personId) });
  const run = await ranLdbc(SNB_INTERACTIVE, "kuzu", {
    data,
    expected: [join(folderOf({ cases }), "cases")],
    only: ["IC12"],
  });
  expect(incorrect(run)).toEqual([]);
  expect(run.evidence?.notes).not.toContain("matching tag");
});

it("reads the same graph from both layouts", async () => {
  const [one, other] = await Promise.all(
    ["csv-composite-longdate", "csv-merge-foreign"].map(async (folder) => {
      const found = await findLayout(await listFolder(join(data, folder)), SNB_SCHEMA, HADOOP_LAYOUTS);
      const rows: string[] = [];
      for (const table of SNB_SCHEMA.tables) {
        for await (const batch of readTable(found, table, found.layout.tables[table.name] ?? [])) {
          rows.push(...rowsOf(batch).map((row) => table.name + showCell(row)));
        }
      }
      return { name: found.layout.name, rows: rows.sort() };
    }),
  );
  expect([one?.name, other?.name]).toEqual(["CsvComposite", "CsvMergeForeign"]);
  expect(one?.rows.length).toBeGreaterThan(100_000);
  expect(other?.rows).toEqual(one?.rows);
});

it("reads a validation file of the official driver", async () => {
  const cases = await readCases(
    join(data, "sample-driver-output", "2018-validation_params_q69.csv"),
    SNB_INTERACTIVE.operations,
  );
  expect(new Set(cases.map(({ operation }) => operation.name))).toEqual(new Set(["IC6", "IC9"]));
  expect(cases[0]?.rows[0]).toEqual({ tagName: "Tom_Gehrels", postCount: 28n });
});
