import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { edgeTable, nodeTable } from "../../../src/datasets/tables/schema.js";
import { Catalogue } from "../../../src/evidence/catalogue.js";
import { Ledger } from "../../../src/evidence/ledger.js";
import { storedSteps } from "../../../src/evidence/scale/stored.js";
import type { LdbcOperation, LdbcWorkload } from "../../../src/suites/ldbc/workload.js";
import { scratch } from "../../support/cli.js";
import { type Choices, folderOf, incorrect, ranLdbc } from "../../support/ldbc.js";

const BIG = 2n ** 62n + 1n;
const PREFIXES = "PREFIX : <urn:x#> PREFIX A: <urn:x/Account/>\n";

const payees: LdbcOperation = {
  name: "payees",
  group: "reads",
  description: "who was paid",
  kind: "read",
  file: "payees",
  parameters: { id: "integer" },
  result: { columns: { payee: "integer" }, order: "any" },
};

/** In SQL it rolls back a payment to oneself, after making it. */
const pay: LdbcOperation = {
  name: "pay",
  group: "writes",
  description: "pay another account",
  kind: "write",
  file: "pay",
  parameters: { from: "integer", to: "integer" },
  adds: ({ from, to }) => ({ paid: from === to ? 0 : 1 }),
  procedures: {
    sql: {
      files: ["pay", "loops"],
      async run(client, values) {
        await client.transaction(async () => {
          await client.update("pay", values);
          return (await client.select("loops", {}, { id: "integer" })).length > 0 ? "rollback" : "commit";
        });
        return [];
      },
    },
  },
};

const BANK: LdbcWorkload = {
  suite: "bank",
  suiteVersion: "1",
  benchmark: "bank",
  workload: "payments",
  specVersion: "1",
  schema: { namespace: "urn:x", tables: [nodeTable("Account", {}), edgeTable("Account", "paid", "Account")] },
  layouts: [
    {
      name: "plain",
      generator: { name: "maker", source: "urn:maker" },
      tables: { Account: [{ files: "a.csv" }], paid: [{ files: "p.csv" }] },
    },
  ],
  queries: folderOf({
    "sql/setup.sql": "CREATE VIEW payment AS SELECT * FROM paid",
    "sql/payees.sql": "SELECT target FROM payment WHERE source = $id",
    "sql/pay.sql": "INSERT INTO paid VALUES ($from, $to)",
    "sql/loops.sql": "SELECT source FROM paid WHERE source = target",
    "sparql/prologue.rq": PREFIXES,
    "sparql/payees.rq": "SELECT ?payee { A:$id :paid/:id ?payee }",
    "sparql/pay.ru": "INSERT { A:$from :paid A:$to } WHERE { FILTER ($from != $to) }",
  }),
  operations: [payees, pay],
  script: async () => ({
    files: [],
    async *calls(withWrites) {
      yield { operation: payees, parameters: { id: 1n } };
      if (!withWrites) return;
      yield { operation: pay, parameters: { from: 1n, to: 1n }, due: 0 };
      yield { operation: pay, parameters: { from: 1n, to: 2n }, due: 1000 };
      yield { operation: payees, parameters: { id: 1n } };
    },
    scores: ({ whole, timings }) => Object.fromEntries(whole ? [["calls", timings.length]] : []),
  }),
};

const caseOf = (...ids: bigint[]) => `{"op": "payees", "params": [1], "rows": [${ids.map((id) => `[${id}]`)}]}`;
const data = folderOf({
  "sf0.5/a.csv": `id\n1\n2\n${BIG}\n`,
  "sf0.5/p.csv": `source|target\n1|${BIG}\n`,
  "later.jsonl": caseOf(2n, BIG),
  "after-lunch.jsonl": caseOf(BIG),
  "rounded.jsonl": caseOf(BIG - 1n),
});
const run = (system: string, choices: Partial<Choices> = {}) => ranLdbc(BANK, system, { data, ...choices });

it("checks cases before and after the writes, whatever their names, commits and rolls back, and records a complete step", async () => {
  const ledger = new Ledger(scratch());
  const expected = [join(data, "later.jsonl"), join(data, "after-lunch.jsonl")];
  const ran = await run("duckdb", { expected, ledger, samples: 3, generatorVersion: "v7" });
  expect(incorrect(ran)).toEqual([]);
  expect(ran.operations.map(({ samples }) => samples)).toEqual([6, 2]);
  expect(ran.evidence).toMatchObject({
    track: "ldbc",
    pass: true,
    gsi: "GD-01-XS-D17",
    ldbc: { sf_or_dataset: 0.5, complete: true, scores: {} },
    generator: { name: "maker", version: "v7" },
    notes: expect.stringMatching(/^Complete workload. Unaudited/),
  });
  expect(storedSteps(await Catalogue.open(ledger))).toMatchObject([
    { evidence: ran.evidence, details: { workloadComplete: true } },
  ]);
});

it("checks the whole script against a second system in another dialect, on schedule", async () => {
  const ran = await run("oxigraph", { oracle: "duckdb", timeCompression: 0.001, referenceTime: 0 });
  expect(incorrect(ran)).toEqual([]);
  expect(ran.operations[0]?.checking).toEqual(["checked against duckdb"]);
  expect(ran.evidence?.ldbc?.scores).toMatchObject({ calls: 4, "on-time-share": expect.any(Number) });
});

it.each(["oxigraph", "duckdb"])(
  "checks the reads and writes of %s by the reference, with no option",
  async (system) => {
    const ran = await run(system);
    expect(incorrect(ran)).toEqual([]);
    expect(ran.operations.map(({ checking }) => checking?.join())).toEqual([
      "checked against the reference",
      expect.stringMatching(
        system === "duckdb" ? /of the reference, and 1 answers/ : /of the reference, and so are all/,
      ),
    ]);
  },
);

it("holds a query of the user's own to our text, and says that the oracle was wrong too", async () => {
  const queries = folderOf({ "payees.rq": "SELECT ?payee { VALUES ?payee { 7 } }", "payees.sql": "SELECT 7" });
  const [{ outcome, message }] = (await run("oxigraph", { queries, oracle: "duckdb", readsOnly: true })).operations;
  expect([outcome, message]).toEqual(["wrong", expect.stringMatching(/against the reference.*duckdb is wrong too/)]);
});

it("does not let a wrong oracle convict a right answer", async () => {
  const ran = await run("oxigraph", { queries: folderOf({ "payees.sql": "SELECT 7" }), oracle: "duckdb" });
  expect(incorrect(ran)).toEqual([]);
  expect(ran.operations[0]?.checking).toContain("the reference sides with the system, and the oracle duckdb is wrong");
});

it("fails a write that swaps a triple which no count or answer shows", async () => {
  const swap = "DELETE WHERE { A:2 :id ?id } ; INSERT DATA { A:2 :id 3 } ; INSERT DATA { A:1 :paid A:2 }";
  const ran = await run("oxigraph", { queries: folderOf({ "pay.ru": PREFIXES + swap }), only: ["pay"] });
  expect(ran.pass).toBe(false);
  expect(ran.checks.find(({ outcome }) => outcome === "wrong")).toMatchObject({
    name: "state-after-updates",
    message: expect.stringContaining("<urn:x#id>"),
  });
});

it("says why answers are unchecked past the reference's time, and calls a run without writes partial", async () => {
  const ran = await run("oxigraph", { readsOnly: true, referenceTime: 0 });
  expect(incorrect(ran)).toEqual(["payees unchecked"]);
  expect(ran.operations[0]?.checking).toEqual([expect.stringMatching(/no answer: .*--reference-time can raise/)]);
  expect(ran.evidence).toMatchObject({
    pass: true,
    notes: expect.stringMatching(/^Partial engineering subset: pay not run/),
  });
});

it("fails a wrong answer, and a write of the user's own that does nothing", async () => {
  const queries = folderOf({ "PAY.ru": `\ufeff${PREFIXES}INSERT DATA {}` });
  const ran = await run("oxigraph", { queries, expected: [join(data, "rounded.jsonl")] });
  expect(ran.operations).toMatchObject([
    {
      outcome: "wrong",
      diff: expect.stringMatching(`- .payee="${BIG - 1n}".*\n. .payee="${BIG}"`),
      medianSeconds: null,
      message: expect.stringContaining("the reference sides with the system, so the file needs correcting"),
    },
    { outcome: "wrong", rewrites: [{ name: "own-query" }], medianSeconds: null },
  ]);
  const filed = (name: string) => readFileSync(join(ran.operations[0]?.finding?.folder ?? "", name), "utf8");
  expect(filed("expected.srj")).toContain(`{"payee":{"type":"literal","value":"${BIG - 1n}"`);
  expect(filed("received.srj")).toContain(`{"payee":{"type":"literal","value":"${BIG}"`);
  expect(ran.evidence).toMatchObject({ pass: false, error_class: "incorrect_validation", ldbc: { complete: false } });
});

it("ends the run at a write that fails, and keeps no time of its start", async () => {
  const ran = await run("oxigraph", { queries: folderOf({ "pay.ru": "INSERT NONSENSE" }) });
  expect(incorrect(ran)).toEqual([
    "payees error: not completed, because pay failed",
    expect.stringMatching(/^pay error/),
  ]);
});

it.each<[Partial<Choices>, string]>([
  [{ readsOnly: true, expected: [join(data, "later.jsonl")] }, "hold after all updates, which --reads-only leaves out"],
  [{ readsOnly: true, only: ["pay"] }, "nothing but writes"],
  [{ queries: data }, "is named for an operation"],
  [{ preloaded: true }, "is started empty"],
])("refuses %j before a system starts", (choices, message) =>
  expect(run("oxigraph", choices)).rejects.toThrow(message),
);
