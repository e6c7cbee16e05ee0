import { counted } from "../../counted.js";
import type { Solution } from "../../evidence/results.js";
import { outcomeName } from "../table.js";
import { groupBy, numberOf, textOf } from "../views/view.js";

/** The report from whose rows these files are made. */
export const DASHBOARD = "dashboard";

interface Time {
  readonly name: string;
  /** In seconds. */
  readonly median: number;
  readonly interval?: readonly [low: number, high: number];
  readonly samples?: number;
}

/** One run. A dashboard passes over a time that is missing, so what has none is counted, in a series of its own. */
export interface Series {
  readonly times: readonly Time[];
  readonly untimed: { readonly name: string; readonly reasons: readonly string[] };
}

/** It stays the same from one experiment to the next, and changes with the data or the load. */
function nameOf(row: Solution | undefined, all: readonly Solution[]): string {
  const [clients = 1, rate, threads] = ["clients", "rate", "threads"].map((variable) => numberOf(row, variable));
  const own = all.filter((other) => textOf(other, "system") === textOf(row, "system"));
  const parts = [
    ...["system", "suite", "dataset", "ordering"].map((variable) => textOf(row, variable)),
    threads && groupBy(own, "threads").length > 1 && counted(threads, "thread"),
    clients > 1 && counted(clients, "client"),
    rate && `${rate} a second`,
  ];
  return parts.filter(Boolean).join(" / ");
}

export function seriesOf(rows: readonly Solution[]): Series[] {
  const runs = groupBy(rows, "run");
  const names = runs.map(([row]) => nameOf(row, rows));
  return runs.map((own, at) => {
    const earlier = names.slice(0, at).filter((name) => name === names[at]).length;
    const prefix = earlier > 0 ? `${names[at]} / run ${earlier + 1}` : names[at];
    const times = own.flatMap((row): Time[] => {
      const [median, low, high, samples] = ["median", "low", "high", "samples"].map((name) => numberOf(row, name));
      const interval = low === undefined || high === undefined ? undefined : ([low, high] as const);
      return median === undefined
        ? []
        : [{ name: `${prefix} / ${textOf(row, "operation")}`, median, interval, samples }];
    });
    const reason = (row: Solution): string => (row.tainted ? "tainted" : outcomeName(textOf(row, "outcome")));
    const reasons = own.filter((row) => !row.median).map((row) => `${textOf(row, "operation")}: ${reason(row)}`);
    return { times, untimed: { name: `${prefix} / (without a time)`, reasons } };
  });
}

const scaled = (seconds: number, factor: number): number => Number((seconds * factor).toPrecision(6));

/** Its tool `customSmallerIsBetter` (src/extract.ts in benchmark-action/github-action-benchmark). */
function githubActionBenchmark(all: readonly Series[]): unknown {
  return all.flatMap(({ times, untimed }) => [
    ...times.map(({ name, median, interval, samples }) => ({
      name,
      unit: "ms",
      value: scaled(median, 1e3),
      range: interval?.map((bound) => scaled(bound, 1e3)).join(" to "),
      extra: samples === undefined ? undefined : `median of ${counted(samples, "sample")}`,
    })),
    { name: untimed.name, unit: "operations", value: untimed.reasons.length, extra: untimed.reasons.join("\n") },
  ]);
}

/** Each benchmark's measures, as in https://bencher.dev/docs/reference/bencher-metric-format. Latency is in nanoseconds. */
function bencherMeasures(all: readonly Series[]): [string, unknown][] {
  return all.flatMap(({ times, untimed }): [string, unknown][] => [
    ...times.map(({ name, median, interval }): [string, unknown] => {
      const [lower, upper] = interval?.map((bound) => scaled(bound, 1e9)) ?? [];
      return [name, { latency: { value: scaled(median, 1e9), lower_value: lower, upper_value: upper } }];
    }),
    [untimed.name, { "without-a-time": { value: untimed.reasons.length } }],
  ]);
}

/** A Bencher project reads one version of the format, and refuses the other. */
export const DASHBOARD_FORMATS = {
  "github-action-benchmark": githubActionBenchmark,
  "bencher-v0": (all) => Object.fromEntries(bencherMeasures(all)),
  "bencher-v1": (all) => Object.fromEntries(bencherMeasures(all).map(([name, measures]) => [name, [{ measures }]])),
} as const satisfies Record<string, (all: readonly Series[]) => unknown>;
