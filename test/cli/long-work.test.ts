/* Long work tells how far it is, or at least that it goes on. */
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { expect, it } from "vitest";
import { oneAtATime } from "../../server/one-at-a-time.js";
import { deliver } from "../../src/datasets/graph-output.js";
import { bundleOf, filesUnder } from "../evidence/bundle/fixtures.js";
import { scratch, startAssay } from "../support/cli.js";
import { fixtureLedger } from "../support/fixture-ledger.js";

it("says that a query is still running while it holds the thread", async () => {
  const endless = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }";
  const { child, ended } = startAssay(["query", endless, "--ledger", fixtureLedger().directory]);
  await once(child.stderr, "data", { signal: AbortSignal.timeout(30_000) }).finally(() => child.kill());
  expect((await ended).stderr).toMatch(/^ {2}the ledger: answering a query, after \d+ s\n/);
});

it.each([
  ["bundle.zip", "packing files"],
  ["bundle", "writing files"],
])("tells of each file that goes into %s", async (name, doing) => {
  const told: unknown[] = [];
  const options = { out: join(scratch(), name), onProgress: (...step) => told.push(step) };
  const { out, files } = await bundleOf(fixtureLedger(), [], options);
  expect(told).toEqual(Array.from({ length: files + 1 }, (_, done) => [doing, done, files]));
  expect(Object.keys(name === "bundle" ? filesUnder(out) : unzipSync(readFileSync(out)))).toHaveLength(files);
});

it("tells how much of a graph's cached Parquet has been copied", async () => {
  const [cache, out] = [scratch(), scratch()];
  const parquet = Object.entries({ nodes: 30, edges: 70 }).map(([table, bytes]) => {
    const path = join(cache, `kept.${table}.parquet`);
    writeFileSync(path, Buffer.alloc(bytes));
    return { path, bytes };
  });
  const told: unknown[] = [];
  await deliver({ parquet }, { out, name: "mine", formats: ["parquet"] }, { onProgress: (...step) => told.push(step) });
  expect(told).toContainEqual(["copying Parquet", 30, 100]);
  expect(told.at(-1)).toEqual(["copying Parquet", 100, 100]);
});

it("follows one of the service's engines until its work has ended", () => {
  const told: string[] = [];
  const teller = oneAtATime((doing, done) => told.push(`${doing} ${done}`));
  const [first, second] = [teller(), teller()];
  first("first", 1, 3);
  second("second", 1, 3);
  second("second", 3, 3);
  first("first", 3, 3);
  second("again", 1, 3);
  expect(told).toEqual(["first 1", "first 3", "again 1"]);
});
