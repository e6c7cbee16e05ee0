import { describe, expect, it, onTestFinished, vi } from "vitest";
import { falseChanges, foundAt, mapped, simulated } from "../../bench/history-series.js";
import { WHOLE } from "../../src/evidence/gate.js";
import { withWhole } from "../../src/reporting/history/lines.js";
import { stepsOfAll } from "../../src/reporting/history/operations.js";
import { bestCuts } from "../../src/reporting/history/partition.js";
import type { Series } from "../../src/reporting/history/steps.js";
import { arrayStepsIn } from "../support/array-steps.js";

const count = (trials: number, test: (seed: number) => unknown) =>
  Array.from({ length: trials }, (_, seed) => test(seed + 1000)).filter(Boolean).length;

/** The steps of one operation among three, whose times are multiplied by a factor at each build. */
function stepsWith(factor: (build: number) => number | undefined, name = "operation-0") {
  const changed = (series: Series): Series => series.map((time, at) => time && factor(at) && time * (factor(at) ?? 1));
  const flat = simulated({ operations: 3, spread: 0.02 }, 1);
  const times = mapped(flat, (series, own) => (own === "operation-0" ? changed(series) : series));
  return stepsOfAll(withWhole(times))
    .get(name)
    ?.map(({ at, previous, before, after }) => [previous, at, Number((after / before).toFixed(1))]);
}

describe("lasting steps", () => {
  it.each([0.02, 0.1])("are false in at most one flat history in 100, at a spread of %d", (spread) => {
    expect(count(200, (seed) => falseChanges(simulated({ operations: 4, spread }, seed)))).toBeLessThanOrEqual(2);
  });

  it("are false in at most one series in 100 where times spike and the machine drifts", () => {
    const noise = { operations: 4, spread: 0.05, spikes: 0.05, drift: 0.3 };
    const counts = Array.from({ length: 100 }, (_, seed) => falseChanges(simulated(noise, seed + 1000)));
    expect(counts.reduce((all, some) => all + some)).toBeLessThanOrEqual(5);
  });

  it.each(["operation-0", undefined])("of 10%% in %s are found within three builds, 19 times in 20", (operation) => {
    const found = (seed: number) =>
      foundAt(simulated({ operations: 4, spread: 0.02 }, seed), { ratio: 1.1, at: 10 + (seed % 38), operation });
    expect(count(100, found)).toBeGreaterThanOrEqual(95);
  });

  it("are each found, when one follows or undoes another", () => {
    expect(stepsWith((at) => (at < 10 ? 1 : at < 20 ? 1.5 : at < 35 ? 3 : 0.9))).toEqual([
      [9, 10, 1.5],
      [19, 20, 2],
      [34, 35, 0.3],
    ]);
  });

  it("are not made of one slow build, of two that pass, or of 3%", () => {
    for (const slow of [[0], [20], [49], [20, 21]]) expect(stepsWith((at) => (slow.includes(at) ? 3 : 1))).toEqual([]);
    expect(stepsWith((at) => (at < 25 ? 1 : 1.03))).toEqual([]);
  });

  it("are not hidden by a spike, and pass over builds without a time", () => {
    expect(stepsWith((at) => (at === 5 ? 10 : at < 47 ? 1 : 1.3))).toEqual([[46, 47, 1.3]]);
    const failing = (at: number) => (at < 20 ? 1 : at < 23 ? undefined : 2);
    expect([stepsWith(failing), stepsWith(failing, WHOLE)]).toEqual([[[19, 23, 2]], []]);
  });

  it("are found in the lower ends when the medians are too noisy, but never against the medians", () => {
    const [noisy, steady] = [0.5, 0.02].map((spread) => simulated({ operations: 1, spread }, 2).get("operation-0"));
    const times = (series: Series = [], ratio: number) => series.map((time = 0, at) => time * (at < 46 ? 1 : ratio));
    const found = (median: Series) => stepsOfAll(new Map([["a", { median, low: times(steady?.low, 2) }]])).get("a");
    expect(found(times(noisy?.median, 2))).toMatchObject([{ at: 46, of: "low" }]);
    expect(found(times(steady?.median, 0.96))).toEqual([]);
    expect(found(times(steady?.median, 1.03))).toEqual([]);
  });

  it("are not blamed on the steadiest operation when all drift a little", () => {
    const [steady, noisy] = [0.005, 0.05].map((spread) => simulated({ operations: 8, spread }, 3));
    const stepsAt = (own: number) => {
      const mixed = new Map([...noisy, ["operation-0", steady.get("operation-0")]]);
      const factor = (name: string) => (name === "operation-0" ? own : 1.04);
      const times = mapped(mixed, (series, name) => series.map((time = 0, at) => time * (at < 25 ? 1 : factor(name))));
      return stepsOfAll(withWhole(times))
        .get("operation-0")
        .map(({ at }) => at);
    };
    expect([stepsAt(1.065), stepsAt(1.2)]).toEqual([[], [25]]);
  });

  it("are found in one operation beneath a drift that it shares with the others", () => {
    const moods = simulated({ operations: 1, spread: 0.08 }, 4).get("operation-0").median;
    const factor = (name: string, at: number) => moods[at] * (name === "operation-0" && at >= 47 ? 1.15 : 1);
    const flat = simulated({ operations: 12, spread: 0.01 }, 5);
    const times = mapped(flat, (series, name) =>
      series.map((time, at) => time * factor(name, Math.min(at, 46) + (at > 46 ? 1 : 0))),
    );
    const found = [...stepsOfAll(withWhole(times))].flatMap(([name, steps]) => steps.map(({ at }) => [name, at]));
    expect(found).toEqual([["operation-0", 47]]);
  });

  it("are not made of a few microseconds that every request gains, but of more, or of a share of each", () => {
    const lengths = (name: string) => (Number(name.slice(10)) < 9 ? 80e-6 : 5e-3);
    const flat = simulated({ operations: 12, spread: 0.01 }, 6);
    const stepped = (later: (time: number) => number) => {
      const times = mapped(flat, (series, name) =>
        series.map((time, at) => (at < 25 ? time * lengths(name) : later(time * lengths(name)))),
      );
      return [...stepsOfAll(withWhole(times)).values()].flat().length;
    };
    expect([(time) => time + 10e-6, (time) => time + 40e-6, (time) => time * 1.08].map(stepped)).toEqual([0, 10, 13]);
  });
});

describe("a long history", () => {
  it("has its steps found at their builds, even those of three builds", () => {
    const factor = (at: number) => (at >= 2990 ? 3 : at >= 1777 && at < 1780 ? 2.6 : at >= 1001 ? 1.3 : 1);
    const times = mapped(simulated({ operations: 3, spread: 0.02 }, 1), (series, name) =>
      Array.from({ length: 3000 }, (_, at) => series[at % series.length] * (name === "operation-0" ? factor(at) : 1)),
    );
    const all = stepsOfAll(times);
    const found = ["operation-0", "operation-1"].map((name) => all.get(name));
    expect(found.map((steps) => steps.map(({ at }) => at))).toEqual([[1001, 1777, 1780, 2990], []]);
  });

  it("is cut with less than ten times the sums looked up for ten times the builds", () => {
    onTestFinished(() => void vi.unstubAllGlobals());
    let reads = 0;
    const counting = { get: (sums, key) => ++reads && sums[key] };
    const construct = (_, [length]: number[]) => new Proxy(Array(length).fill(0), counting);
    vi.stubGlobal("Float64Array", new Proxy(Float64Array, { construct }));
    const [few, many] = [500, 5000].map((length) => {
      const drifting = Array.from({ length }, (_, at) => at / length + Math.sin(at) / 100);
      reads = 0;
      bestCuts(drifting, 2);
      return reads;
    });
    expect(many / few).toBeLessThan(10);
  });

  it("is searched in ten times the steps for ten times the operations that have a step", async () => {
    const stepsFor = (operations: number) => {
      const flat = simulated({ operations, spread: 0.02 }, 1);
      const stepped = mapped(flat, (series) => series.map((time, at) => time * (at < 25 ? 1 : 2)));
      return arrayStepsIn(() => stepsOfAll(stepped));
    };
    expect((await stepsFor(200)) / (await stepsFor(20))).toBeLessThan(13);
  });
});
