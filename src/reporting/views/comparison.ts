import { counted } from "../../counted.js";
import { someOf } from "../../errors.js";
import type { Ratio } from "../../evidence/comparison.js";
import type { Solution } from "../../evidence/results.js";
import type { Arguments } from "../header.js";
import {
  INTERLEAVED_NOTE,
  inTurnNote,
  intervalText,
  type Recorded,
  recordedIn,
  verdictCell,
} from "../recorded-comparisons.js";
import { type Cell, EMPTY, FORMATS, numberColumns, type Table, textColumns } from "../table.js";
import { checkBaseline, groupBy, notesAmong, rowsWith, runColumns, textOf, type View } from "./view.js";

/** Of a longer workload, only the operations that are decided or failed are listed. */
const MOST_LISTED = 40;

type Operation = Recorded["operations"][number];

/** The rows of each trial: comparisons that share a run. */
function trialsOf(rows: readonly Solution[]): Solution[][] {
  const trials: Solution[][][] = [];
  const places = new Map<string, number>();
  for (const pair of groupBy(rows, "run", "against")) {
    const runs = [textOf(pair[0], "run"), textOf(pair[0], "against")];
    const place = Math.min(...runs.map((run) => places.get(run) ?? trials.length));
    for (const run of runs) places.set(run, place);
    trials[place] ??= [];
    trials[place].push(pair);
  }
  return trials.map((pairs) => pairs.flat());
}

export const failed = (outcome: string): boolean => outcome !== "" && FORMATS.outcome(outcome).tone === "failure";

export function whyNone({ outcome, baselineOutcome }: Operation): Cell {
  if (outcome !== "correct") return FORMATS.outcome(outcome);
  const text = baselineOutcome === "correct" ? "no comparable time" : `baseline: ${baselineOutcome || "not run"}`;
  return { text, tone: "muted" };
}

function cells(value: Ratio, { method }: Recorded): Cell[] {
  const figure = value.ratio === null ? EMPTY : FORMATS.ratio(String(value.ratio));
  if (value.ratio === null || method === "in-turn") return [figure, EMPTY, EMPTY];
  return [
    figure,
    value.low === null ? { text: "too few samples", tone: "muted" } : { text: intervalText(value) },
    verdictCell(value),
  ];
}

function coverage(label: string, { operations }: Recorded): string[] {
  const out = operations.filter(({ ratio }) => ratio === null);
  if (out.length === 0 || out.length === operations.length) return [];
  const names = out.map((operation) => `${operation.name} (${whyNone(operation).text})`);

  return [`The overall ratio of ${label} leaves out ${someOf(names, 8)}.`];
}

function tableOf(title: string, label: string, comparison: Recorded): Table {
  const { operations, method, reason } = comparison;
  const covered = operations.filter(({ ratio }) => ratio !== null).length;
  const notable = ({ verdict, outcome }: Operation): boolean => verdict !== "undecided" || failed(outcome);
  const listed =
    covered === 0 || method === "in-turn"
      ? []
      : operations.length > MOST_LISTED
        ? operations.filter(notable)
        : operations;
  const overall =
    covered === 0 ? [{ text: "none in common", tone: "muted" } as const, EMPTY, EMPTY] : cells(comparison, comparison);
  const anyFailed = operations.some(({ outcome, baselineOutcome }) => failed(outcome) || failed(baselineOutcome));
  const columns = [...textColumns("operation"), ...numberColumns("ratio", "interval"), ...textColumns("verdict")];
  const rows = [
    [{ text: `overall, ${covered} of ${counted(operations.length, "operation")}` }, ...overall],
    ...listed.map((one) => [
      { text: one.name },
      ...(one.ratio === null ? [EMPTY, EMPTY, whyNone(one)] : cells(one, comparison)),
    ]),
  ];
  const width = listed.length > 0 || comparison.low !== null ? columns.length : 2;
  const notes = notesAmong(
    ...coverage(label, comparison),
    method === "in-turn" ? inTurnNote(reason) : INTERLEAVED_NOTE,
    method === "interleaved" && anyFailed && "A system that failed an operation is never called the faster overall.",
    method === "interleaved" &&
      operations.length > MOST_LISTED &&
      "Undecided operations are listed only in --json and CSV.",
  );
  return {
    title,
    columns: columns.slice(0, width),
    rows: rows.map((row) => row.slice(0, width)),
    notes: covered > 0 ? notes : [],
  };
}

export interface ComparedTrial {
  readonly baseline: string;
  /** What tells it from other trials. */
  readonly setting: readonly string[];
  readonly sides: readonly { readonly label: string; readonly recorded: Recorded }[];
}

/** Each system against the baseline, in each trial. */
export function comparedIn(bindings: readonly Solution[], given: Arguments): ComparedTrial[] {
  const between = recordedIn(bindings);
  const sidesOf = (rows: readonly Solution[]): Solution[] =>
    rows.flatMap(({ run, system, against, baselineSystem, outcome, baselineOutcome }) => [
      { run: against, system: baselineSystem, outcome: baselineOutcome },
      { run, system, outcome },
    ]);
  const chosen = given.baseline?.[0];

  // Among chosen runs, the baseline may be one that is in no comparison.
  if (!given.run?.length) checkBaseline(sidesOf(bindings), chosen);
  return trialsOf(bindings).flatMap((rows) => {
    const sides = sidesOf(rows);
    const runs = runColumns(sides);
    const fits = (side: Solution): boolean =>
      chosen === undefined ? textOf(side, "outcome").endsWith("#Correct") : textOf(side, "system") === chosen;
    const fitting = runs.find(({ node }) => rowsWith(sides, "run", node).some(fits));
    const baseline = fitting ?? (chosen === undefined ? runs[0] : undefined);
    const [dataset, ordering, threads] = ["dataset", "ordering", "threads"].map((name) => textOf(rows[0], name));
    const layout = [ordering && `${ordering} order`, textOf(rows[0], "packed") === "false" && "unpacked"];
    if (!baseline) return [];
    return {
      baseline: baseline.label,
      setting: [dataset, ...layout, threads && counted(Number(threads), "thread")].flatMap((part) => part || []),
      sides: runs.flatMap(({ node, label }) => {
        const recorded = between(node, baseline.node);
        return recorded ? { label, recorded } : [];
      }),
    };
  });
}

/** A table for each system against the baseline, in each trial. A note is given once, under the last table that needs it. */
export const comparison: View = ({ results }, report, given) => {
  const tables = comparedIn(results.bindings, given).flatMap(({ baseline, setting, sides }) =>
    sides.map(({ label, recorded }) =>
      tableOf([`${report.title}: ${label} against ${baseline}`, ...setting].join(", "), label, recorded),
    ),
  );
  const last = tables.findLastIndex(({ notes }) => notes.includes(INTERLEAVED_NOTE));
  return tables.map((table, at) => ({
    ...table,
    notes: table.notes.filter((note) => note !== INTERLEAVED_NOTE || at === last),
  }));
};
