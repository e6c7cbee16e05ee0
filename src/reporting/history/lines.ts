/* The rows of the report `history`, as builds and as lines of times that can be compared. */
import { geometricMean } from "simple-statistics";
import { WHOLE } from "../../evidence/gate.js";
import type { Solution } from "../../evidence/results.js";
import { grouped } from "../../grouped.js";
import { groupBy, numberOf, soundMedian, textOf } from "../views/view.js";
import { steadier } from "./control.js";
import { middleRows, runsAmong, usualRuns } from "./repeats.js";
import type { Series, Times } from "./steps.js";

export interface Build {
  readonly system: string;
  readonly version: string;
  readonly label: string | null;
  readonly commit: string | null;
  /** When it was first measured. */
  readonly date: string | null;
}

/** One build on a line. */
export interface Point {
  /** An index into the history's builds. */
  readonly build: number;
  /** Any row of its latest run, for what they share. */
  readonly run: Solution;
  readonly operations: ReadonlyMap<string, Solution>;
}

/** The builds of one system that were measured alike, the oldest first. */
export interface Line {
  /** Any of its rows, for what they share. */
  readonly setting: Solution;
  readonly points: readonly Point[];
  /** How many runs of each build count. */
  readonly runs: number;
  /** The seconds at each point that may enter a ratio, for the whole workload and then for each operation. */
  readonly times: ReadonlyMap<string, Times>;
}

/** What breaks a line, by its variable. */
export const SETTING = {
  machine: "machine",
  data: "data",
  workload: "workload",
  method: "method",
  threads: "number of threads",
  clock: "clock",
  control: "control",
} as const;

/**
 * Puts the whole first: the geometric mean at each point, always of the same operations, so that a failure never improves it. A run that lost
 * half of its times has none, and takes no operation from the others.
 */
export function withWhole(operations: ReadonlyMap<string, Times>): ReadonlyMap<string, Times> {
  const all = [...operations.values()];
  const counts = (all[0]?.median ?? []).map((_, at) => all.filter(({ median }) => median[at]).length);
  const most = Math.max(...counts);
  const usable = counts.map((count) => count > most / 2);
  const common = all.filter(({ median }) => median.every((time, at) => time || !usable[at]));
  if (common.length < 2 || !usable.includes(true) || operations.has(WHOLE)) return operations;
  const whole = (of: keyof Times): Series =>
    usable.map((use, at) => {
      const times = common.flatMap((own) => own[of][at] ?? []);
      return use && times.length === common.length ? geometricMean(times) : undefined;
    });
  return new Map([[WHOLE, { median: whole("median"), low: whole("low") }], ...operations]);
}

function timesOf(points: readonly Point[], operation: string): Times {
  const rows = points
    .map(({ operations }) => operations.get(operation))
    .map((row) => (soundMedian(row) ? row : undefined));
  // A ratio's interval says nothing about what a busy machine disturbs less.
  return { median: rows.map(soundMedian), low: rows.map((row) => (!row?.ratio && numberOf(row, "low")) || undefined) };
}

function lineOf(builds: readonly { readonly build: number; readonly runs: readonly Solution[][] }[]): Line {
  const usual = usualRuns(builds.map(({ runs }) => runs.length));
  const steady = steadier(builds.flatMap(({ runs }) => runs.slice(0, usual).flat()));
  const points = builds.map(({ build, runs }): Point => {
    const operations = middleRows(runs.slice(0, usual).map((rows) => rows.map(steady)));
    return { build, run: runs[0]?.[0] ?? {}, operations };
  });
  const names = new Set(points.flatMap(({ operations }) => [...operations.keys()]));
  const times = withWhole(new Map([...names].map((name) => [name, timesOf(points, name)])));
  return { setting: points[0]?.run ?? {}, points, runs: usual, times };
}

/** @param rows in the report's order: by system, by a build's first run, and by time */
export function linesOf(rows: readonly Solution[]): { builds: Build[]; lines: Line[] } {
  const byBuild = groupBy(rows, "system", "version", "label", "commit");
  const builds = byBuild.map(([row]) => ({
    system: textOf(row, "system"),
    version: textOf(row, "version"),
    label: row?.label?.value ?? null,
    commit: row?.commit?.value ?? null,
    date: row?.first?.value ?? null,
  }));
  const setting = ["system", ...Object.keys(SETTING)];
  const measured = byBuild.flatMap((own, build) =>
    groupBy(own, ...setting).map((alike) => ({ build, runs: runsAmong(alike) })),
  );
  const lines = grouped(measured, ({ runs }) => JSON.stringify(setting.map((name) => textOf(runs[0]?.[0], name))));
  return { builds, lines: [...lines.values()].map(lineOf) };
}

/** The shortest name that tells each build from the others of its system: its label and commit, with the version if need be. */
export function buildNames(builds: readonly Omit<Build, "date">[]): string[] {
  const short = ({ label, commit }: Omit<Build, "date">): string =>
    [label, commit?.slice(0, 7)].filter(Boolean).join(" ");
  const alike = grouped(builds, (build) => `${build.system}\n${short(build)}`);
  return builds.map((build) => {
    const enough = short(build) && alike.get(`${build.system}\n${short(build)}`)?.length === 1;
    return enough ? short(build) : `${build.version} ${short(build)}`.trim();
  });
}
