import { expect, it } from "vitest";
import { Catalogue } from "../../src/evidence/catalogue.js";
import { qualifiersOf } from "../../src/evidence/checking.js";
import type { OperationResult } from "../../src/evidence/run.js";
import type { Sample } from "../../src/evidence/samples.js";
import { markdownTables } from "../../src/reporting/render/markdown.js";
import { terminalTables } from "../../src/reporting/render/terminal.js";
import { storedRuns } from "../../src/reporting/stored-runs.js";
import { ledgerWith, type MadeUpRun } from "../support/evidence.js";
import { htmlReport, localReport } from "../support/reports.js";

const HINT = "the data has no triple with the predicate <urn:p>";
const BLAME = "the reference agrees with the system, so the oracle was wrong";

/** Each operation with the rows of its samples. */
const OPERATIONS: [Pick<OperationResult, "name" | "outcome"> & Partial<OperationResult>, (number | null)[]][] = [
  [{ name: "hollow", outcome: "correct", checking: [HINT] }, [0, 0]],
  [{ name: "sparse", outcome: "correct", checking: [HINT, BLAME], deviations: ["xsd:int for xsd:integer"] }, [0, 1]],
  [{ name: "random", outcome: "unchecked", checking: ["unchecked: RAND decides the rows"] }, [0, 0]],
  [{ name: "update", outcome: "correct", checking: ["unchecked: it was settled later"] }, [null, null]],
];

function run(system: string): MadeUpRun {
  const samples = OPERATIONS.flatMap(([{ name, outcome }, counts]) =>
    counts.map(
      (rows, choice): Sample => ({
        ...{ operation: name, phase: "timed", position: choice + 1, group: 0, choice },
        ...{ outcome, seconds: 0.001, ownSeconds: null, rows, tainted: false },
      }),
    ),
  );
  const operations = OPERATIONS.map(([operation]) => ({ rewrites: [], deviations: [], ...operation }));
  return {
    system,
    times: Object.fromEntries(operations.map(({ name }) => [name, 1])),
    result: { operations, samples },
  };
}

const { ledger, nodes } = await ledgerWith(run("alpha"), run("beta"));
const catalogue = await Catalogue.open(ledger);
const tables = (await localReport(catalogue, "summary")).flatMap((section) => section.tables);

it("flags only the queries whose answers were all empty, beside their times", async () => {
  const times = tables.find(({ title }) => title.startsWith("Warm median"));
  expect(times?.rows.slice(0, 4).map((cells) => cells[2]?.text)).toEqual([
    "1.00 ms (empty)",
    "1.00 ms",
    "1.00 ms (unchecked, empty)",
    "1.00 ms",
  ]);
  for (const text of [
    terminalTables(tables, false),
    markdownTables(tables),
    await htmlReport(catalogue, "summary", {}),
  ]) {
    expect(text).toContain("1.00 ms (empty)");
    expect(text).toContain("hollow is empty: the data has no triple");
    expect(text).not.toContain("sparse is empty");
  }
});

it("begins the caveats with who was wrong, why an answer is unchecked, and the deviations", () => {
  const caveats = tables.find(({ title }) => title === "Caveats")?.rows.map((cells) => cells.map(({ text }) => text));
  expect(caveats?.filter(([system]) => system === "alpha").map((cells) => cells.slice(1))).toEqual([
    ["reference", "sparse", BLAME],
    ["unchecked", "random", "RAND decides the rows"],
    ["empty", "random", "every answer had no rows"],
    ["empty", "hollow", HINT],
    ["deviation", "sparse", "xsd:int for xsd:integer"],
    ["checking", "sparse", HINT],
  ]);
});

it("gives the same as JSON", async () => {
  const [stored] = await storedRuns(catalogue, nodes.slice(0, 1));
  expect(stored?.operations).toMatchObject([
    { empty: true, emptyHint: HINT },
    { empty: false, emptyHint: undefined, referenceFinding: BLAME, deviations: ["xsd:int for xsd:integer"] },
    { empty: true, uncheckedReason: "RAND decides the rows" },
    { empty: false, uncheckedReason: undefined },
  ]);
});

it("finds whom the reference sides with in a wrong answer's message too", () => {
  const { referenceFinding } = qualifiersOf([], false, "returned 1 of 2 rows; the reference sides with the oracle");
  expect(referenceFinding).toBe("the reference sides with the oracle");
});

it("keeps a failure's lines in Markdown, whatever they hold", () => {
  const columns = [
    { label: "operation", kind: "text" },
    { label: "request", kind: "block" },
  ] as const;
  const rows = [[{ text: "q" }, { text: "ASK {}\n```\n# <b>" }]];
  expect(markdownTables([{ title: "Failures", columns, rows, notes: [] }])).toBe(
    "### Failures\n\n#### q\n\nrequest:\n\n````text\nASK {}\n```\n# <b>\n````\n",
  );
});
