/* A report's work grows no faster than the runs that it is about, or than its rows. It is counted, not timed. */
import { writeFileSync } from "node:fs";
import { expect, it, vi } from "vitest";
import { Catalogue, type Entry } from "../../src/evidence/catalogue.js";
import { compare } from "../../src/evidence/comparison.js";
import { WHOLE } from "../../src/evidence/gate.js";
import { Graphs } from "../../src/evidence/index/graphs.js";
import { allRules } from "../../src/evidence/index/needs.js";
import type { Ledger } from "../../src/evidence/ledger.js";
import { LedgerIndex } from "../../src/evidence/ledger-index.js";
import { newUuid, sha256 } from "../../src/evidence/record.js";
import { comparisonRecord } from "../../src/evidence/records/comparison.js";
import { gateEvidence } from "../../src/evidence/records/gate.js";
import { generated, madeUpRun } from "../support/evidence.js";
import { addExperiment } from "../support/experiments.js";
import { fixtureLedger, rowsOfEveryReport } from "../support/fixture-ledger.js";
import { callsIn, callsSoFar } from "../support/metered-oxigraph.js";

vi.mock("oxigraph", () => import("../support/metered-oxigraph.js"));

/** Sorting adds a logarithm. What grows as the square would be ten times over. */
const SLACK = 1.6;
/** About a millisecond, below which a count is mostly that of setting up. */
const FEW_CALLS = 20_000;

/** The release's ledger, which has every suite, with some of its records made again on later days, and some of their texts changed. */
async function repeated(times: number, again: (entry: Entry) => boolean, namesOf: (entry: Entry) => unknown[]) {
  const ledger = fixtureLedger("release-98085e4/ledger");
  const entries = (await Catalogue.open(ledger)).entries.filter(again);
  const names = new Set(entries.flatMap(namesOf).filter(Boolean));
  const anyName = /urn:uuid:[\w-]{36}|urn:graph-assay:\w+:\w+|(?<=")[^"\n]*(?=" \.\n)/g;
  for (let day = 1; day < times; day++) {
    const renamed = (name: string) =>
      name.startsWith("urn:") ? name.slice(0, -8) + sha256(`${name} ${day}`).slice(0, 8) : `${name}-${day}`;
    for (const { hash } of entries) {
      const copy = ledger
        .readRecord(hash)
        .text.replace(anyName, (name) => (names.has(name) ? renamed(name) : name))
        .replace(/(?<=AtTime> ")[^"]*/g, (time) => new Date(Date.parse(time) + day * 864e5).toISOString());
      writeFileSync(ledger.recordPath(sha256(copy)), copy);
    }
  }
  return ledger;
}

const long = (times: number) =>
  repeated(
    times,
    ({ kind }) => kind === "Run" || kind === "Gate",
    ({ node, batch }) => [node, batch],
  );

/** Each day has its own data and workloads, and either its own experiments or the first day's. */
const varied = (ownExperiments: boolean) => (times: number) =>
  repeated(
    3 * times,
    ({ kind }) => kind !== "System" && kind !== "Machine",
    ({ node, batch, title, doi }) => [node, ownExperiments && batch, title, doi],
  );

/** Two systems and a gate between them, on many operations, of which some are wrong, and some unchecked and answered differently. */
async function wide(times: number): Promise<Ledger> {
  const [ledger, batch] = [fixtureLedger(), newUuid()];
  const runs = [];
  for (const system of ["oxigraph", "other"]) {
    const operations = Array.from({ length: 20 * times }, (_, at) => ({
      name: `q${at}`,
      outcome: ["correct", "correct", "unchecked", "wrong"][at % 4],
      answerDigest: at % 4 === 2 ? sha256(`${system} ${at}`) : undefined,
      explanation: at % 4 === 3 ? { message: "it was wrong", request: "ASK {}", diff: "- x" } : undefined,
      rewrites: [],
      deviations: [],
    }));
    const medians = operations.map(({ name, outcome }) => [name, outcome === "wrong" ? outcome : 0.01]);
    const made = await madeUpRun({ system, batch, times: Object.fromEntries(medians), result: { operations } });
    const samples = operations.map(({ name }) => ({ operation: name, phase: "timed", choice: 0, seconds: 0.01 }));
    await ledger.append(made);
    runs.push({ node: made.run.node, operations, samples });
  }
  await ledger.append({ records: [comparisonRecord(compare(...runs, "in-turn"), runs[0].node, runs[1].node)] });
  const judged = (name: string) => ({ name, verdict: "no-change", ratio: 1, low: 0.9, high: 1.1, rounds: 4 });
  const gate = {
    ...{ verdict: "no-change", summary: "no change", threshold: 0.05, margin: 0.15, floorSeconds: 0, confidence: 0.95 },
    ...{ rounds: 4, logRatios: {}, started: new Date(), ended: new Date(), figures: [] },
    overall: judged(WHOLE),
    operations: runs[0].operations.map(({ name }) => judged(name)),
  };
  await ledger.append(gateEvidence(gate, { baseline: runs[0].node, candidate: runs[1].node }));
  return ledger;
}

/** Nights that each generate the same data, and interleave a build with its control. */
async function nightly(times: number): Promise<Ledger> {
  const ledger = fixtureLedger();
  const operations = ["a", "b", "c", "d"].map((name) => ({ name, outcome: "correct" }));
  const timed = { phase: "timed", choice: 0, turn: 0, seconds: 0.01 };
  const compared = { operations, samples: operations.map(({ name }) => ({ operation: name, ...timed })) };
  for (let night = 0; night < 8 * times; night++) {
    const made = ["control", `night-${night}`].map((label) => ({ label, times: { a: 1, b: 1, c: 1, d: 1 } }));
    await ledger.append(generated(1, new Date(night + 2)));
    const { runs } = await addExperiment(ledger, made, "pass");
    await ledger.append({ records: [comparisonRecord(compare(compared, compared, "interleaved"), ...runs)] });
  }
  return ledger;
}

/** The calls that each shortcut and each rule of the audit takes. In their sum, one that grows as the square would be hidden. */
async function ruleCostsOn(catalogue: Catalogue) {
  const [graphs, rules, costs] = [new Graphs(), allRules(), []];
  graphs.add(catalogue.readEach(catalogue.entries));
  for (const rule of rules) {
    const earlier = rules.filter(({ stage }) => stage < rule.stage);
    graphs.show(earlier);
    const planning = await callsIn(() => new Graphs().derive(rule, () => []));
    const calls = (await callsIn(() => graphs.derive(rule, () => earlier))) - planning;
    costs.push({ name: /assay:message "(.{60})|^# (.{30})/.exec(rule.text)?.[0], rows: 0, calls });
  }
  graphs.free();
  return costs;
}

/** The calls that each report takes beyond those of parsing and planning it, and its rows. */
async function costsOn(ledger: Ledger) {
  const catalogue = await Catalogue.open(ledger);
  const [index, empty] = [new LedgerIndex(Infinity), new LedgerIndex()];
  const calls = [await callsIn(() => index.update(catalogue))];
  const rows = await rowsOfEveryReport(catalogue, () => async (query) => {
    const planning = await callsIn(() => empty.select(query));
    const before = callsSoFar();
    const results = await index.select(query);
    calls.push(callsSoFar() - before - planning);
    return results;
  });
  const sizes = [["the index", 0], ...Object.entries(rows).map(([name, { length }]) => [name, length])];
  const reports = sizes.map(([name, count], at) => ({ name, rows: count, calls: calls[at] }));
  return [...reports, ...(await ruleCostsOn(catalogue))];
}

it.each([
  ["long", long],
  ["wide", wide],
  ["long in nights", nightly],
  ["varied in its data", varied(true)],
  ["varied in the data of each experiment", varied(false)],
])("takes about ten times the work on a ledger ten times as %s", async (_, ledgerOf) => {
  const [small, large] = [await costsOn(await ledgerOf(1)), await costsOn(await ledgerOf(10))];
  const growths = small.map(({ name, rows, calls }, at) => ({
    name,
    calls: large[at].calls / Math.max(calls, FEW_CALLS),
    rows: large[at].rows / Math.max(rows, 1),
  }));
  expect(growths.filter(({ calls, rows }) => calls > 3 && rows > 3).length).toBeGreaterThan(8);
  expect(growths.filter(({ calls, rows }) => calls > SLACK * Math.max(rows, 10))).toEqual([]);
});
