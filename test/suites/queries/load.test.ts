import { join } from "node:path";
import { expect, it } from "vitest";
import type { RunJson } from "../../../src/evidence/json.js";
import { verifyPath } from "../../../src/evidence/verify/verify.js";
import type { System } from "../../../src/systems/system.js";
import { acknowledge, editRows, isUpdate, when } from "../../support/endpoint-faults.js";
import { experiment } from "../../support/experiment.js";
import { ledger, serve } from "../../support/queries-run.js";
import { folderOf } from "./files.js";

const P = "PREFIX : <http://e/> ";
const data = join(folderOf({ "data.ttl": `${P} :a :name "A" ; :n 0 . :b :name "B" ; :tag :t .` }), "data.ttl");
const rows = (count: number): string =>
  `s\n${Array.from({ length: count }, (_, at) => `<http://e/s${at}>\n`).join("")}`;
const FILES = {
  "names.rq": `${P} SELECT * { ?s :name ?name }`,
  "tags.rq": `${P} SELECT * { ?s :tag ?tag }`,
  "tag.ru": `${P} INSERT DATA { ?s :tag :t }`,
  "tag.csv": rows(60),
  "like.ru": `${P} INSERT DATA { ?s :likes :a }`,
  "like.csv": rows(60),
};
const MIXED = { rate: 80, duration: 0.5, writeShare: 0.5, allowUpdates: true };

async function underLoad(files: Record<string, string>, system: System | string, options = {}): Promise<RunJson[]> {
  const given = { dir: folderOf(files), data, quick: true, ...MIXED, ...options };
  return (await experiment("queries", given, [system], { ledger })).runs.map(({ json }) => json);
}
const outcomes = ({ operations }: RunJson) => Object.fromEntries(operations.map((one) => [one.name, one.outcome]));
const notes = ({ operations }: RunJson, name: string) => operations.find((one) => one.name === name)?.checking?.join();

it("checks the updates and the queries that they cannot change, on data that is reloaded for each level", async () => {
  const [system, endpoint] = await serve();
  const runs = await underLoad(FILES, system, { rate: [60, 80] });
  expect(runs).toHaveLength(2);
  for (const run of runs) {
    expect(outcomes(run)).toEqual({ names: "correct", tags: "unchecked", tag: "correct", like: "correct" });
    expect(notes(run, "tags")).toContain("tag may have changed its answer");
    expect(run.checks).toContainEqual({ name: "count-after-updates", outcome: "correct" });
  }
  expect(runs[1]?.load).toMatchObject({ requests: 40, failed: 0 });
  expect(endpoint.quads()).toEqual([]);
  expect((await verifyPath(ledger.directory)).findings.filter(({ severity }) => severity === "violation")).toEqual([]);
});

it("finds the one update that a store acknowledged and dropped, and gives the level no throughput", async () => {
  let seen = 0;
  const [system] = await serve(when((call) => isUpdate(call) && /likes/.test(call.text) && ++seen === 4, acknowledge));
  const [run] = await underLoad(FILES, system);
  expect(outcomes(run)).toMatchObject({ like: "wrong", tag: "unchecked" });
  expect(run.operations.find(({ name }) => name === "like")?.message).toMatch(/^the state after \d+ updates: /);
  expect(run).toMatchObject({ pass: false, load: { failed: 1 } });
  expect(run.load?.throughput).toBeUndefined();
});

it("holds a query that the updates may change to the data as loaded, until the first of them", async () => {
  const [system] = await serve(
    when(
      ({ kind, text }) => kind === "query" && /:tag /.test(text),
      editRows(() => []),
    ),
  );
  expect(outcomes((await underLoad(FILES, system))[0])).toMatchObject({ names: "correct", tags: "wrong" });
});

it("does not count a repeat as checked work, nor blame a store for the order of two updates at once", async () => {
  const set = (value: number) => `${P} DELETE { :a :n ?n } INSERT { :a :n ${value} } WHERE { :a :n ?n }`;
  const files = { "one.ru": set(1), "two.ru": set(2), "same.ru": `${P} INSERT DATA { :a :likes :b }` };
  const [run] = await underLoad(files, "oxigraph", { rate: [], clients: 4, writeShare: 1, duration: 0.2 });
  expect(outcomes(run)).toEqual({ one: "unchecked", two: "unchecked", same: "unchecked" });
  expect(notes(run, "one")).toContain("their order may matter");
  expect(notes(run, "same")).toContain("a request was sent again");
  expect(run.load).toMatchObject({ correct: 0, failed: 0, throughput: 0 });
  expect(run.load?.repeatShare).toBeGreaterThan(0.5);
});

it("finds a lost increment of one client, whose order is known", async () => {
  const files = { "more.ru": `${P} DELETE { :a :n ?n } INSERT { :a :n ?m } WHERE { :a :n ?n BIND (?n + 1 AS ?m) }` };
  let seen = 0;
  const [system] = await serve(when((call) => isUpdate(call) && /BIND/.test(call.text) && ++seen === 2, acknowledge));
  const [run] = await underLoad(files, system, { rate: [], clients: 1, writeShare: 1, duration: 0.2 });
  expect(outcomes(run)).toEqual({ more: "wrong" });
});

it("sends none of them to an endpoint without --allow-updates", async () => {
  const [system, endpoint] = await serve();
  const [run] = await underLoad(FILES, system, { allowUpdates: false });
  expect(new Set(Object.values(outcomes(run)))).toEqual(new Set(["unsupported"]));
  expect(run.operations.find(({ name }) => name === "like")?.message).toContain("--allow-updates");
  expect(endpoint.calls.filter(({ text }) => text.includes("likes"))).toEqual([]);
});
