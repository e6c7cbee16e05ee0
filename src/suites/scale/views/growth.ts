import type { Solution } from "../../../evidence/results.js";
import { grouped } from "../../../grouped.js";
import { cellOf, EMPTY, shortId, type Table } from "../../../reporting/table.js";
import { groupBy, numberOf, textOf, type View } from "../../../reporting/views/view.js";
import { LESSER_GREEN, SETTING, settingOf } from "./step.js";

/** One measure of some ladders that share an envelope, a generator and a machine. */
export interface Growth {
  readonly title: string;
  readonly variable: string;
  readonly format: "seconds" | "bytes";
  /** What the envelope allows of it. */
  readonly limit?: number;
  /** Each ladder's green notches, the smallest first. */
  readonly series: readonly { readonly name: string; readonly steps: readonly Solution[] }[];
  readonly notes: readonly string[];
}

function seriesOf(rows: readonly Solution[]): Growth["series"] {
  const ladders = groupBy(rows, "ladder", "system");
  const bySystem = grouped(ladders, ([row]) => textOf(row, "system"));
  return ladders.map((attempts) => {
    const system = textOf(attempts[0], "system");
    const shared = bySystem.get(system)?.length !== 1;
    const which = shared ? ` ${textOf(attempts[0], "build")} (${shortId(textOf(attempts[0], "ladder"))})` : "";
    return {
      name: `${system}${which}${attempts.some((row) => row.shortfall) ? "*" : ""}`,
      steps: groupBy(attempts, "scale").flatMap((alike) => alike.slice(-1)),
    };
  });
}

/** The measures in the rows of the report `growth`. */
export function growthsOf(all: readonly Solution[]): Growth[] {
  return groupBy(all, ...SETTING).flatMap((rows) => {
    // A wall time holds the harness's work too, so it is never set beside a system's own share.
    const apart = rows.every((row) => row.systemSeconds);
    const measures = [
      [apart ? "The system's time" : "Wall time", apart ? "systemSeconds" : "wall", "seconds", "maxSeconds"],
      ["Peak memory", "rss", "bytes", "maxRss"],
      ["Disk", "disk", "bytes", "maxDisk"],
    ] as const;
    const notes = [...(rows.some((row) => row.shortfall) ? [LESSER_GREEN] : []), settingOf(rows[0])];
    const series = seriesOf(rows);
    return measures
      .filter(([, variable]) => rows.some((row) => row[variable]))
      .map(([name, variable, format, limit]) => {
        return { title: `${name} against size`, variable, format, limit: numberOf(rows[0], limit), series, notes };
      });
  });
}

export function scalesOf({ series }: Growth): number[] {
  const scales = series.flatMap(({ steps }) => steps.flatMap((row) => numberOf(row, "scale") ?? []));
  return [...new Set(scales)].sort((a, b) => a - b);
}

function growthTable(growth: Growth): Table {
  const { title, variable, format, series, notes } = growth;
  return {
    title,
    columns: ["SCALE", "vertices", ...series.map(({ name }) => name)].map((label) => ({ label, kind: "number" })),
    rows: scalesOf(growth).map((scale) => [
      { text: String(scale) },
      { text: (2 ** scale).toLocaleString("en") },
      ...series.map(({ steps }) => {
        const step = steps.find((row) => numberOf(row, "scale") === scale);
        return step ? cellOf(step[variable], format) : EMPTY;
      }),
    ]),
    notes,
  };
}

/** A table for each measure, with sizes down and systems across. */
export const growth: View = ({ results }) => growthsOf(results.bindings).map(growthTable);
