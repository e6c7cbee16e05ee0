import { existsSync, readdirSync, readlinkSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { decodeSamples, encodeSamples } from "../../../src/evidence/samples.js";
import { summarise } from "../../../src/evidence/summary.js";
import type { Operation } from "../../../src/operations/operation.js";
import { Run } from "../../../src/runner/run.js";
import type { Session } from "../../../src/runner/session.js";
import { scratch } from "../../support/cli.js";
import { busy, deed, reading } from "./busy.js";

describe.runIf(existsSync("/proc/self/schedstat") && existsSync("/proc/sys/kernel/ns_last_pid"))("CPU time", () => {
  let run: Run;
  let session: Session;
  beforeAll(async () => {
    const { signal } = new AbortController();
    run = await Run.start(busy, { leftovers: scratch(), preloaded: false, timeoutSeconds: 60, signal, operations: [] });
    session = run.session as Session;
  });
  afterAll(() => session.connection.stop());

  async function milliseconds(operation: Operation): Promise<number | undefined> {
    const attempt = await session.ask("deed", operation, 60, undefined, session.gauges.cpu);
    expect(attempt.outcome).toBe("correct");
    const seconds = attempt.reply?.cpuSeconds;
    return seconds == null ? undefined : 1e3 * seconds;
  }

  /** On a busy machine many are left out. The least has no compiling or collecting in it. */
  async function expectLeast(operation: Operation, from: number, below: number): Promise<void> {
    const known: number[] = [];
    for (let tries = 0; tries < 400 && (known.length < 5 || Math.min(...known) >= below); tries++) {
      known.push(...[(await milliseconds(operation)) ?? []].flat());
    }
    expect(Math.min(...known)).toBeGreaterThanOrEqual(from);
    expect(Math.min(...known)).toBeLessThan(below);
  }

  it("counts spinning, far below a tick", () => expectLeast(reading("spin 1"), 0.99, 2));
  it("does not count sleeping", () => expectLeast(reading("sleep 10"), 0.001, 2));
  it("counts a child that stays", () => expectLeast(reading("helper 5"), 4.99, 7));

  it("counts an update without its reading back and undoing", () => {
    const check = { request: deed("spin 4"), expected: { rule: "boolean", value: true } } as const;
    const others = { applied: [check], undo: [deed("spin 4", "update")], undone: [check] };
    return expectLeast({ kind: "write", parameters: {}, request: deed("spin 2", "update"), ...others }, 1.99, 4);
  });

  it.each(["thread 5", "child 0"])("is left out when one has come and gone: %s", async (text) => {
    expect(await milliseconds(reading(text))).toBeUndefined();
  });

  it("is read for every timed sample of a long operation, and for few of a short one", () => {
    const read = (name: string, seconds: number) =>
      Array.from({ length: 17 }, (_, at) => at).filter((at) => {
        const step = { plan: { name }, phase: at === 0 ? "warm-up" : "timed" } as never;
        const meter = session.gauges.meterFor(step);
        session.gauges.took(step, seconds);
        return meter;
      });
    expect(read("short", 0.001)).toEqual([4, 9, 16]);
    expect(read("long", 0.1)).toHaveLength(16);
  });

  it("reaches the samples", async () => {
    const step = { plan: { name: "deed" }, phase: "timed", group: 0, choice: 0 } as never;
    const known = () => session.tally.samples.flatMap(({ cpuSeconds }) => cpuSeconds ?? []);
    for (let tries = 0; tries < 200 && known().length === 0; tries++) await session.execute(step, reading("spin 20"));
    expect(known()[0]).toBeGreaterThan(0.01);
  });

  it("goes on after a restart", async () => {
    await session.recover("a test", true, true);
    await expectLeast(reading("spin 1"), 0.99, 2);
  });

  it("is left out while a thread still runs", async () => {
    expect(await milliseconds(reading("linger 0"))).toBeUndefined();
  });

  it("leaves no file open", async () => {
    const links = () =>
      readdirSync("/proc/self/fd")
        .map((name) => `/proc/self/fd/${name}`)
        .flatMap((path) => (existsSync(path) ? readlinkSync(path) : []))
        .filter((target) => /schedstat|ns_last_pid/.test(target));
    expect(links()).not.toEqual([]);
    await session.connection.stop();
    await run.finish();
    expect(links()).toEqual([]);
  });
});

it("keeps unknown CPU times unknown in the samples, and gives a median only of three or all", async () => {
  const usual = { operation: "a", phase: "timed", position: 1, group: 0, choice: 0, outcome: "correct" } as const;
  const median = async (...times: (number | undefined)[]) => {
    const rest = { seconds: 1, ownSeconds: null, rows: 1, tainted: false };
    const samples = times.map((cpuSeconds) => ({ ...usual, ...rest, cpuSeconds }));
    return summarise(await decodeSamples(await encodeSamples(samples)))?.cpu;
  };
  expect(await median(2, undefined, 4, 9)).toEqual({ median: 4, samples: 3 });
  expect(await median(2)).toEqual({ median: 2, samples: 1 });
  expect(await median(2, undefined)).toBeUndefined();
  expect(await median(undefined)).toBeUndefined();
});
