/* The lasting changes of a history, as its report, its JSON and a feed give them. */
import { sum } from "simple-statistics";
import { idOf } from "../../evidence/record.js";
import type { SelectResults, Solution } from "../../evidence/results.js";
import { textOf } from "../views/view.js";
import { type Build, buildNames, type Line, linesOf } from "./lines.js";
import { followsLoad } from "./load.js";
import { stepsOfAll } from "./operations.js";
import { LEAST_RATIO, type Step } from "./steps.js";

export const HISTORY = "history";

export interface Change {
  readonly system: string;
  /** An operation's name, or `whole workload`. */
  readonly operation: string;
  /** An index into the builds: the first that has the new time. */
  readonly build: number;
  /** The last build before it that has a time to compare. */
  readonly previous: number;
  /** The new time over the old. */
  readonly ratio: number;
  readonly beforeSeconds: number;
  readonly afterSeconds: number;
  /** Whether those are levels of the medians, or of the lower ends of their intervals. */
  readonly of: Step["of"];
  /** Whether no later change has taken it back. */
  readonly standing: boolean;
  /** Such as "slower since 3f2a9c1, by 1.4 times". */
  readonly text: string;
  readonly suite: string;
  readonly dataset: string;
  /** The id of the build's run, and when that began. */
  readonly run: string;
  readonly date: string | null;
}

export interface History {
  /** Each system's, in the order of their first runs. */
  readonly builds: readonly Build[];
  /** In the order of their builds. */
  readonly changes: readonly Change[];
}

export interface TracedLine extends Line {
  readonly changes: readonly Change[];
  /** The builds at which times moved with the machine's load, which is no change. */
  readonly loaded: readonly number[];
}

/** Why no change is looked for on a line. */
export function whyUnjudged({ setting }: Line): string | undefined {
  if (!setting.hash) return "its data was never seen, and may have changed";
  return textOf(setting, "method") === "gate" ? "gates take builds in any order" : undefined;
}

function sentence(ratio: number, build: string): string {
  const factor = Math.max(ratio, 1 / ratio);
  return `${ratio > 1 ? "slower" : "faster"} since ${build}, by ${factor.toFixed(factor < 1.2 ? 2 : 1)} times`;
}

/** Whether the first of some steps is never taken back by the others. */
function stands(steps: readonly Step[]): boolean {
  const logs = steps.map(({ before, after }) => Math.log(after / before));
  return logs.every((_, at) => Math.sign(logs[0] ?? 0) * sum(logs.slice(0, at + 1)) >= Math.log(LEAST_RATIO));
}

function traceLine(line: Line, names: readonly string[]): TracedLine {
  if (whyUnjudged(line)) return { ...line, changes: [], loaded: [] };
  const loaded = new Set<number>();
  const [system, suite, dataset] = [
    textOf(line.setting, "system"),
    textOf(line.setting, "suite"),
    textOf(line.setting, "dataset"),
  ];
  const changes = [...stepsOfAll(line.times)].flatMap(([operation, steps]) =>
    steps.flatMap(({ at, previous, before, after, of }, index): Change[] => {
      const [point, earlier, ratio] = [line.points[at], line.points[previous], after / before];
      if (!point || !earlier) return [];
      if (!line.setting.control && followsLoad(line.points, steps, index)) {
        loaded.add(point.build);
        return [];
      }
      return [
        {
          ...{ system, operation, build: point.build, previous: earlier.build, ratio },
          ...{ beforeSeconds: before, afterSeconds: after, of, standing: stands(steps.slice(index)) },
          ...{ text: sentence(ratio, names[point.build] ?? ""), suite, dataset },
          ...{ run: idOf(textOf(point.run, "run")), date: point.run.started?.value ?? null },
        },
      ];
    }),
  );
  return { ...line, changes, loaded: [...loaded].sort((a, b) => a - b) };
}

type Traced = History & { readonly lines: readonly TracedLine[] };

/** A table, a chart and the exit code all ask about the same rows. */
const known = new WeakMap<readonly Solution[], Traced>();

/** The rows of the report `history`, with the changes on each line. */
export function trace(rows: readonly Solution[]): Traced {
  const found = known.get(rows);
  if (found) return found;
  const { builds, lines: plain } = linesOf(rows);
  const names = buildNames(builds);
  const lines = plain.map((line) => traceLine(line, names));
  const traced = { builds, lines, changes: lines.flatMap(({ changes }) => changes).sort((a, b) => a.build - b.build) };
  known.set(rows, traced);
  return traced;
}

/** The builds and lasting changes of the report `history`, if it is among some sections. */
export function historyIn(
  sections: readonly { readonly name: string; readonly results: SelectResults }[],
): History | undefined {
  const section = sections.find(({ name }) => name === HISTORY);
  const traced = section && trace(section.results.results.bindings);
  return traced && { builds: traced.builds, changes: traced.changes };
}

/** A slowdown that no later build has taken back. */
export function isRegression({ ratio, standing }: Change): boolean {
  return ratio > 1 && standing;
}
