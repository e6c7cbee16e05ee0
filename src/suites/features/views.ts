import { latestOf } from "../../reporting/builds.js";
import type { SuiteViews } from "../../reporting/suite-views.js";
import { type Cell, EMPTY, textColumns } from "../../reporting/table.js";
import { groupBy, rowsWith, runColumns, textOf, timeCell, type View } from "../../reporting/views/view.js";

/** Features down, by family, and runs across. */
const features: View = ({ results }, report) =>
  groupBy(results.bindings, "data", "workload").map((rows) => {
    const runs = runColumns(rows);
    const lines = groupBy(rows, "family").flatMap((family) =>
      groupBy(family, "operation").map((times, at): Cell[] => [
        at === 0 ? { text: textOf(times[0], "family") } : EMPTY,
        { text: textOf(times[0], "operation") },
        ...runs.map(({ node }) => timeCell(rowsWith(times, "run", node)[0])),
      ]),
    );
    return {
      title: `${report.title}: ${textOf(rows[0], "dataset")}`,
      columns: [...textColumns("family", "feature"), ...runs],
      rows: lines,
      notes: report.notes,
    };
  });

export const featureViews: SuiteViews = {
  views: { features },
  charts: async () => ({ features: (await import("./heat-map.js")).heatMaps }),
  runs: { features: (catalogue) => latestOf(catalogue.runs().filter(({ suite }) => suite === "features")) },
  reportOf: ({ suite }) => (suite === "features" ? "features" : undefined),
};
