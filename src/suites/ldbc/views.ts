import type { Solution } from "../../evidence/results.js";
import type { SuiteViews } from "../../reporting/suite-views.js";
import { type Cell, cellOf, textColumns } from "../../reporting/table.js";
import { groupBy, numberOf, rowsWith, textOf, type View, valuesOf } from "../../reporting/views/view.js";

function coverageCell(row: Solution | undefined): Cell {
  const text = textOf(row, "coverage");
  if (text === "complete") return { text: numberOf(row, "correct") === 0 ? "complete, unchecked" : text };
  if (["pass", "harness_error", "out_of_envelope_skip"].includes(textOf(row, "result"))) return { text };
  return { text: text === "failed" ? text : `${text}, failed`, tone: "failure" };
}

function answers(row: Solution | undefined): Cell {
  const counted = ["correct", "unchecked"].filter((outcome) => numberOf(row, outcome));
  return { text: counted.map((outcome) => `${textOf(row, outcome)} ${outcome}`).join(", ") };
}

/** Each system's latest run of each workload and size: first as a matrix, and then with what it lacks. */
const ldbc: View = ({ results }, report) => {
  const rows = results.bindings.map((row) => {
    const name = `${textOf(row, "system")} ${textOf(row, "version").replace(/^unknown$/, "")}`.trim();
    return { ...row, build: { type: "literal" as const, value: row.imported ? `${name} (imported)` : name } };
  });
  const latest = groupBy(rows, "workload", "size", "build").flatMap((runs) => groupBy(runs, "run").slice(-1));
  const firsts = latest.flatMap((gaps) => gaps.slice(0, 1));
  const builds = valuesOf(firsts, "build").sort();
  const subject = (row: Solution | undefined): Cell => ({ text: `${textOf(row, "workload")}, ${textOf(row, "size")}` });
  return [
    {
      title: "By system and workload",
      columns: textColumns("workload and size", ...builds),
      rows: groupBy(firsts, "workload", "size").map((runs) => [
        subject(runs[0]),
        ...builds.map((build): Cell => {
          const [row] = rowsWith(runs, "build", build);
          return row ? coverageCell(row) : { text: "not run", tone: "muted" };
        }),
      ]),
      notes: report.notes,
    },
    {
      title: "The latest runs, and what is missing",
      columns: textColumns("workload and size", "system", "run", "operations", "missing"),
      rows: latest.map((gaps) => {
        const [row] = gaps;
        const failure = ["pass", "out_of_envelope_skip"].includes(textOf(row, "result"))
          ? []
          : [`ended in ${textOf(row, "result")}`];
        const missing = [...failure, ...gaps.map((gap) => textOf(gap, "missing"))].filter(Boolean).join("; ");
        const standing = [cellOf(row?.run, "id"), answers(row)];
        return [subject(row), cellOf(row?.build), ...standing, { text: missing }];
      }),
      notes: [],
    },
  ];
};

export const ldbcViews: SuiteViews = {
  views: { ldbc },
  runs: { ldbc: (catalogue) => catalogue.runs().filter(({ track }) => track === "ldbc") },
};
