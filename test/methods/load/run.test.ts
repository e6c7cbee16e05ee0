import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { passes } from "../../../src/evidence/records/run.js";
import type { RunResult } from "../../../src/evidence/run.js";
import { MAX_IN_FLIGHT } from "../../../src/methods/load/open-loop.js";
import { plain, startEndpoint, type TestEndpoint } from "../../support/endpoint.js";
import { editRows, hang } from "../../support/endpoint-faults.js";
import { barrier, clients, drive, echo, type Measured, onQueries, rate } from "./store.js";

let endpoint: TestEndpoint;
beforeEach(async () => {
  endpoint = await startEndpoint();
});
afterEach(() => endpoint.close());

const one = async (...args: Parameters<typeof drive>): Promise<Measured> => (await drive(...args))[0] as Measured;
const timed = ({ samples }: RunResult): RunResult["samples"] => samples.filter(({ phase }) => phase === "timed");

describe("with clients", () => {
  it("has a request of each client under way at once, on a connection each", async () => {
    endpoint.fault = onQueries((number) => number > 2, barrier(6));
    const run = await one(endpoint, [clients(6)]);
    expect(passes(run)).toBe(true);
    expect(endpoint.connections).toBe(6);
    expect(run.summary.correct).toBe(timed(run).length);
  });

  it("finds a wrong answer to a request that was answered rightly before, and gives no score", async () => {
    endpoint.fault = onQueries(
      (number) => number === 40,
      editRows(() => []),
    );
    const run = await one(endpoint, [rate(200)]);
    const wrong = run.samples.filter(({ outcome }) => outcome === "wrong");
    expect(wrong).toMatchObject([{ repeat: true, seconds: null }]);
    expect(run.operations.find(({ outcome }) => outcome === "wrong")?.explanation?.diff).toMatch(/^- /);
    expect(run.summary).toEqual({ requests: 100, correct: 99, unchecked: 0, failed: 1 });
    expect(run.samples.every(({ tainted }) => tainted)).toBe(true);
  });

  it("gains nothing by an operation that fails quickly, and keeps it in the mix", async () => {
    endpoint.fault = ({ text, honest }) => (text.includes('"two') ? plain(500, "no") : honest());
    const run = await one(endpoint, [clients(2)]);
    expect(run.operations.map(({ outcome }) => outcome)).toEqual(["correct", "error"]);
    expect(run.summary.failed).toBeGreaterThan(1);
    expect(run.summary.throughput).toBeUndefined();
    expect(run.summary.maxSeconds).toBeUndefined();
  });

  it("counts unchecked answers apart", async () => {
    const run = await one(endpoint, [rate(40)], { operations: [echo("free", false)] });
    expect(run.summary).toMatchObject({ requests: 20, correct: 0, unchecked: 20, throughput: 0 });
  });

  it("ends with a recorded outcome at every level when the store hangs", async () => {
    let calls = 0;
    endpoint.fault = (context) => {
      if (context.text.includes("SELECT")) calls++;
      return calls > 3 ? hang(context) : context.honest();
    };
    const runs = await drive(endpoint, [clients(3), clients(4)], { timeoutSeconds: 1 });
    expect(runs.map(passes)).toEqual([false, false]);
    expect(runs[0]?.summary.failed).toBeLessThanOrEqual(3);
    expect(runs[0]?.checks).toContainEqual(expect.objectContaining({ name: "recovery", outcome: "timeout" }));
    expect(runs[1]?.operations.map(({ outcome }) => outcome)).toEqual(["timeout", "timeout"]);
  });

  it("records every level of a store that cannot be reached", async () => {
    await endpoint.close();
    const runs = await drive(endpoint, [clients(1), rate(10)]);
    expect(runs.map(({ operations }) => operations[0]?.outcome)).toEqual(["error", "error"]);
  });

  it("runs no part of a mix that the system cannot run in full", async () => {
    const run = await one(endpoint, [clients(1)], {
      operations: [echo("one"), { ...echo("two"), needs: ["rdfs-entailment"] }],
    });
    expect(run.operations.map(({ outcome }) => outcome)).toEqual(["unsupported", "unsupported"]);
    expect(run.checks.at(-1)).toMatchObject({ name: "support", outcome: "error" });
    expect(run.samples).toEqual([]);
  });
});

it("ends a level at once if the system refuses one of its requests as unsupported", async () => {
  const request = { dialect: "sparql", form: "update", text: "CLEAR ALL" } as const;
  const refused = { ...echo("two"), draw: () => ({ kind: "read", parameters: {}, request }) as const };
  const run = await one(endpoint, [clients(1)], { operations: [echo("one"), refused] });
  expect(run.operations.map(({ outcome }) => outcome)).toEqual(["correct", "unsupported"]);
  expect(timed(run)).toEqual([]);
});

describe("at a rate", () => {
  it("sends the same seeded order at each level, and knows what earlier levels sent", async () => {
    const [first, second] = (await drive(endpoint, [rate(100), rate(100)])) as [Measured, Measured];
    const order = (run: RunResult): string[] =>
      timed(run)
        .toSorted((a, b) => (a.startSeconds ?? 0) - (b.startSeconds ?? 0))
        .map(({ operation }) => operation);
    expect(new Set(order(first))).toEqual(new Set(["one", "two"]));
    expect(order(second)).toEqual(order(first));
    expect(second.samples.every(({ repeat }) => repeat)).toBe(true);
  });

  it("shows a stall in every request that it delayed, also in those that waited for a connection", async () => {
    // Two first executions and a warm-up of 200 come before the window's 1,000.
    let stall: Promise<void> | undefined;
    endpoint.fault = onQueries(
      (number) => number > 202,
      async ({ honest }) => {
        stall ??= sleep(800);
        await stall;
        return honest();
      },
    );
    const run = await one(endpoint, [rate(2000)]);
    expect(timed(run)).toHaveLength(1000);
    for (const { startSeconds, seconds } of timed(run))
      expect((startSeconds ?? 0) + (seconds ?? 0)).toBeGreaterThan(0.79);
    expect(run.summary).toMatchObject({ correct: 1000, throughput: 0 });
    expect(endpoint.connections).toBeLessThanOrEqual(MAX_IN_FLIGHT);
  });

  it("counts what was never sent or never answered as failures", async () => {
    endpoint.fault = onQueries((number) => number > 102, hang);
    const run = await one(endpoint, [rate(1000)], { timeoutSeconds: 2 });
    expect(run.summary).toMatchObject({ requests: 500, correct: 0, failed: 500, throughput: 0 });
    expect(run.summary.maxSeconds).toBeUndefined();
    expect(endpoint.calls.filter(({ text }) => text.includes("SELECT"))).toHaveLength(102 + MAX_IN_FLIGHT);
  });

  it("accounts for every request when the store dies", async () => {
    endpoint.fault = onQueries(
      (number) => number === 30,
      () => void endpoint.close(),
    );
    const { summary } = await one(endpoint, [rate(100)]);
    expect(summary.failed).toBeGreaterThan(0);
    expect(summary.correct + summary.failed).toBe(50);
    expect(summary.throughput).toBeUndefined();
  });

  it("blames the harness when its own event loop stands still", async () => {
    const block = (): void => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000);
    endpoint.fault = onQueries(
      (number) => number === 14,
      ({ honest }) => {
        block();
        return honest();
      },
    );
    const run = await one(endpoint, [rate(100)]);
    expect(run.load?.strain?.bottleneck).toBe(true);
  });
});

it.each([clients(2), rate(50)])("ends on an interrupt, keeping the finished levels: %o", async (level) => {
  const controller = new AbortController();
  const ended: RunResult[] = [];
  const onLevel = async (result: RunResult): Promise<void> => {
    ended.push(result);
    endpoint.fault = onQueries(
      (number) => number === 5,
      () => void controller.abort(new Error("interrupted")),
    );
  };
  const levels = [level, { ...level, durationSeconds: 3600 }];
  await expect(drive(endpoint, levels, { signal: controller.signal, onLevel })).rejects.toThrow(/interrupted|aborted/);
  expect(ended.map(passes)).toEqual([true]);
});
