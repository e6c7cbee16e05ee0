import { setTimeout } from "node:timers/promises";
import { expect, it, onTestFinished } from "vitest";
import type { Limits } from "../../server/limits.js";
import { ledgerWith } from "../support/evidence.js";
import { outcome, type Served, serve } from "./client.js";

const PRODUCT = "?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?n ?o";
const ENDLESS = `SELECT (COUNT(*) AS ?count) { ${PRODUCT} }`;

const { ledger } = await ledgerWith({ times: { a: 0.5, b: 0.25 } });

async function serveWith(limits: Partial<Limits>): Promise<Served> {
  const served = await serve(ledger, { limits });
  onTestFinished(() => served.close());
  return served;
}

it("answers other clients and pages while queries run away, and frees the slot of a client that has gone", async () => {
  const served = await serveWith({ seconds: 3600, workers: 2, queue: 2, waitSeconds: 3600 });
  const clients = new AbortController();
  const runAway = (): Promise<string> => outcome(served.ask(ENDLESS, "*/*", clients.signal)).catch(() => "gone");
  const first = runAway();
  await setTimeout(100);
  expect(await served.countRuns()).toBe(1);

  const others = Array.from({ length: 4 }, runAway);
  expect(await Promise.race(others)).toMatch(/^503 .*busy/);
  for (const path of ["/reports/runs", "/reports/side-by-side"]) {
    expect(await outcome(fetch(served.url + path))).toMatch(/^200 .*alpha/s);
  }
  clients.abort();
  expect(await first).toBe("gone");
  await expect.poll(served.countRuns, { timeout: 60_000 }).toBe(1);
});

it("turns queries away while slow ones hold every worker, however long those may run", async () => {
  const served = await serveWith({ seconds: 3600, workers: 1, waitSeconds: 0.5 });
  const clients = new AbortController();
  const runAway = (): Promise<string> => outcome(served.ask(ENDLESS, "*/*", clients.signal)).catch(() => "gone");
  const twelve = Array.from({ length: 12 }, runAway);
  expect(await Promise.race(twelve)).toMatch(/^503 .*slow queries.*--max-wait/s);
  const quick = await served.ask("ASK {}");
  expect([quick.status, quick.headers.get("retry-after")]).toEqual([503, "5"]);
  clients.abort();
  await expect.poll(served.countRuns, { timeout: 60_000 }).toBe(1);
});

it("times queries out, one after another", async () => {
  const served = await serveWith({ seconds: 1, workers: 1 });
  for (const _ of [1, 2]) expect(await outcome(served.ask(ENDLESS))).toMatch(/^503 .*timed out after 1 s/);
  expect(await served.countRuns()).toBe(1);
});

it("stops a query that takes too much memory or overflows the stack", async () => {
  const served = await serveWith({ seconds: 100, memoryMegabytes: 100, depth: 10_000, workers: 1 });
  expect(await outcome(served.ask(`SELECT * { ${PRODUCT} } ORDER BY ?a`))).toMatch(/^422 .*100 MB of memory/);
  const chain = (terms: number) => outcome(served.ask(`ASK { FILTER (1${" + 1".repeat(terms)}) }`));
  expect(await chain(4000)).toMatch(/^4\d\d .*stack/);
  expect(await chain(9000)).toMatch(/^400 .*chained too deep/);
  expect(await served.countRuns()).toBe(1);
});
