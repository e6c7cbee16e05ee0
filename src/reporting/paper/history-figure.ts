import { grouped } from "../../grouped.js";
import { trace } from "../history/changes.js";
import { buildNames } from "../history/lines.js";
import type { Point } from "../point.js";
import { changeAt, lineName, newestFirst } from "../views/history.js";
import { numberOf, textOf, timeCell } from "../views/view.js";
import type { Figure } from "./panel.js";

/** As many as fit a column of a page. */
const MOST = { builds: 15, panels: 3 };

/** The newest builds of each system's newest line: the whole workload, and the operations that changed. */
export const historyFigure: Figure = (rows) => {
  const { builds, lines } = trace(rows);
  const names = buildNames(builds);
  return [...grouped(lines, ({ setting }) => textOf(setting, "system"))].flatMap(([system, own]) => {
    return newestFirst(own)
      .slice(0, 1)
      .flatMap((line) => {
        const measures = new Set([
          ...[...line.times.keys()].slice(0, 1),
          ...line.changes.map(({ operation }) => operation),
        ]);
        return [...measures].slice(0, MOST.panels).map((operation) => {
          const points = line.points.map(({ build, operations }, at): Point => {
            const [row, value] = [operations.get(operation), line.times.get(operation)?.median[at]];
            const change = changeAt(line, operation, build);
            return {
              ...{ label: names[build] ?? "", series: "", value },
              ...(value ? { low: numberOf(row, "low"), high: numberOf(row, "high") } : { instead: timeCell(row) }),
              aside: change && (change.ratio > 1 ? "slower" : "faster"),
            };
          });
          return {
            title: `${operation}: ${system} on ${lineName(line, own)}`,
            axis: "time",
            format: "seconds",
            points: points.slice(-MOST.builds),
            notes: ["The newest build is at the bottom. The HTML report has every build and operation."],
          };
        });
      });
  });
};
