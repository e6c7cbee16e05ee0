import { sum } from "simple-statistics";
import { counted } from "../../counted.js";
import { someOf } from "../../errors.js";
import type { Entry } from "../../evidence/catalogue.js";
import type { Solution } from "../../evidence/results.js";
import type { SuiteViews } from "../../reporting/suite-views.js";
import { type Cell, cellOf, EMPTY, FORMATS, type Table } from "../../reporting/table.js";
import {
  type Field,
  field,
  gridOf,
  groupBy,
  isSet,
  notesAmong,
  numberOf,
  textOf,
  type View,
} from "../../reporting/views/view.js";

const USE_CASES: Readonly<Record<string, string>> = {
  explore: "Explore",
  update: "Explore and Update",
  bi: "Business Intelligence",
};

const OURS =
  "From graph-assay's implementation, with the official mixes and parameters. The caveats say how it differs.";
const NO_SCORE =
  "A run with a wrong answer, an error or a timeout has no QMpH, since failing could raise it. Its other queries keep their times, unless the failure stopped the run.";

const total = (rows: readonly Solution[], variable: string): number =>
  sum(rows.map((row) => numberOf(row, variable) ?? 0));
const outcomeOf = (row: Solution): Cell => cellOf(row.outcome, "outcome");

/** With three digits or more, and no fraction beyond those. */
function rateCell(rate: number | undefined): Cell {
  if (rate === undefined) return EMPTY;
  return rate < 100 ? FORMATS.significant(String(rate)) : FORMATS.count(String(Math.round(rate)));
}

function scoreCell(row: Solution, unchecked: number): Cell {
  if (!row.qmph) return { text: "none", tone: isSet(row, "pass") ? "muted" : "failure" };
  const score = rateCell(numberOf(row, "qmph"));
  const text = `${score.text}${unchecked > 0 ? " *" : ""}${isSet(row, "bottleneck") ? " !" : ""}`;
  return { ...score, text, tone: unchecked > 0 ? "muted" : undefined };
}

function answersCell(rows: readonly Solution[]): Cell {
  const failures = rows.filter((row) => outcomeOf(row).tone === "failure");
  const named = groupBy(failures, "outcome").map((alike) => {
    const names = alike.map((row) => textOf(row, "operation"));
    return `${outcomeOf(alike[0] as Solution).text}: ${someOf(names, 4)}`;
  });
  if (!isSet(rows[0] as Solution, "pass")) return { text: named.join("; ") || "a check failed", tone: "failure" };
  const [all, unchecked] = [total(rows, "count"), total(rows, "unchecked")];
  const counts = [[all - unchecked, "correct"] as const, [unchecked, "unchecked"] as const];
  const text = counts.flatMap(([count, outcome]) => (count > 0 ? `${count.toLocaleString("en")} ${outcome}` : []));
  return all > 0 ? { text: text.join(", ") } : { text: "unsupported", tone: "muted" };
}

function mixTable(runs: readonly (readonly Solution[])[]): Table {
  const firsts = runs.map(([row]) => row as Solution);
  const byFirst = new Map(runs.map((rows) => [rows[0], rows]));
  const rowsOf = (first: Solution): readonly Solution[] => byFirst.get(first) ?? [];
  const [about] = firsts;
  const mixes = `${counted(numberOf(about, "mixes") ?? 0, "mix", "mixes")} after ${textOf(about, "warmUp")} to warm up`;
  const fields: Field[] = [
    ["system", "text", (row) => ({ text: textOf(row, "system"), node: textOf(row, "run") })],
    field("version"),
    field("clients", "clients", "count"),
    ["QMpH", "number", (row) => scoreCell(row, total(rowsOf(row), "unchecked"))],
    field("CQET", "cqet", "seconds"),
    field("geo. mean", "cqetg", "seconds"),
    field("min", "minMix", "seconds"),
    field("max", "maxMix", "seconds"),
    ["answers", "text", (row) => answersCell(rowsOf(row))],
  ];
  const some = (holds: (row: Solution) => unknown): boolean => firsts.some(holds);
  return {
    title: `BSBM ${USE_CASES[textOf(about, "useCase")] ?? "(imported)"}: ${mixes}`,
    lead: textOf(about, "dataset"),
    ...gridOf(firsts, fields),
    notes: notesAmong(
      about?.imported ? "Imported from a result file. No answer was checked here." : OURS,
      some((row) => !isSet(row, "pass")) && NO_SCORE,
      some((row) => isSet(row, "pass") && !row.qmph) && "Only a run of whole mixes has a QMpH.",
      some((row) => row.qmph && total(rowsOf(row), "unchecked") > 0) && "* includes answers that are unchecked.",
      some((row) => row.qmph && isSet(row, "bottleneck")) &&
        "! the harness was the bottleneck, so the store may do better.",
      some((row) => isSet(row, "queue")) && "The clients share the mixes, and QMpH and QpS follow from the wall time.",
    ),
  };
}

function checkCell(row: Solution): Cell {
  const outcome = outcomeOf(row);
  const count = numberOf(row, outcome.tone === "failure" ? "failed" : "unchecked");
  const text = count ? `${count.toLocaleString("en")} ${outcome.text}` : outcome.text;
  return row.tainted ? { text: `${text}, tainted`, tone: "muted" } : { ...outcome, text };
}

function rowsCell(row: Solution): Cell {
  if (!row.rows) return EMPTY;
  const [least, most] = [cellOf(row.minRows, "count").text, cellOf(row.maxRows, "count").text];
  return { text: `${(numberOf(row, "rows") ?? 0).toFixed(2)} (${least}–${most})` };
}

const QUERY_FIELDS: readonly Field[] = [
  field("query", "operation"),
  field("count", "count", "count"),
  ["QpS", "number", (row) => rateCell(numberOf(row, "qps"))],
  field("AQET", "aqet", "seconds"),
  field("geo. mean", "aqetg", "seconds"),
  field("min", "min", "seconds"),
  field("max", "max", "seconds"),
  ["results", "number", rowsCell],
  ["answers", "text", checkCell],
];

function queryTable(rows: readonly Solution[]): Table {
  const [about] = rows;
  const clients = about && isSet(about, "queue") ? ` at ${counted(numberOf(about, "clients") ?? 0, "client")}` : "";
  return { title: `By query: ${textOf(about, "system")}${clients}`, ...gridOf(rows, QUERY_FIELDS), notes: [] };
}

/** The mixes of each command's runs side by side, and then each run's queries. */
const bsbm: View = ({ results }) =>
  groupBy(results.bindings, "batch", "data", "useCase", "mixes", "warmUp").flatMap((rows) => {
    const runs = groupBy(rows, "run");
    return [mixTable(runs), ...runs.map(queryTable)];
  });

const isBsbm = ({ suite }: Entry): boolean => suite === "bsbm" || suite === "bsbm-tools";

export const bsbmViews: SuiteViews = {
  views: { bsbm },
  runs: { bsbm: (catalogue) => catalogue.runs().filter(isBsbm) },
  reportOf: (run) => (isBsbm(run) ? "bsbm" : undefined),
  detailsOf: (run) => (isBsbm(run) ? ["bsbm"] : []),
};
