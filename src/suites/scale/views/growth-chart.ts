import * as Plot from "#bundled/@observablehq/plot";
import type { Solution } from "../../../evidence/results.js";
import { type Content, html } from "../../../reporting/html/markup.js";
import { chart, legend, logTicks, type Mark, markOf } from "../../../reporting/html/plot.js";
import { notes, panel } from "../../../reporting/html/tables.js";
import { FORMATS, tickText } from "../../../reporting/table.js";
import { numberOf } from "../../../reporting/views/view.js";
import { type Growth, growthsOf, scalesOf } from "./growth.js";

interface Point extends Mark {
  readonly scale: number;
  readonly value: number;
}

function draw(growth: Growth, points: readonly Point[]): Plot.PlotOptions {
  const limits = growth.limit ? [growth.limit] : [];
  const values = [...points.map(({ value }) => value), ...limits];
  const [low, high] = [Math.min(...values) / 1.6, Math.max(...values) * 2];
  const ticks = logTicks(low, high, 7);
  const scales = scalesOf(growth);
  const at = { x: "scale", y: "value" } as const;
  return {
    height: 300,
    marginLeft: 62,
    marginRight: 16,
    marginTop: 12,
    marginBottom: 42,
    x: { domain: [Math.min(...scales) - 1, Math.max(...scales) + 1] },
    y: { type: "log", domain: [low, high] },
    marks: [
      Plot.gridY(ticks),
      Plot.axisY(ticks, { label: null, text: (tick: number) => tickText(growth.format, tick) }),
      Plot.axisX(scales, { label: "SCALE (log₂ of the vertices)", labelArrow: "none", text: String }),
      Plot.ruleY(limits, { strokeDasharray: "5 4", strokeOpacity: 0.6 }),
      Plot.text(limits, { y: Number, text: () => "envelope", frameAnchor: "left", dx: 6, dy: -8 }),
      Plot.line(points, { ...at, z: "series", stroke: "colour" }),
      Plot.dot(points, {
        ...at,
        r: 4,
        symbol: "shape",
        fill: "colour",
        title: ({ series, scale, value }: Point) =>
          `${series}, SCALE ${scale}: ${FORMATS[growth.format](String(value)).text}`,
      }),
    ],
  };
}

function chartOf(growth: Growth): Content {
  const all = growth.series.flatMap(({ name, steps }, index) =>
    steps.map(
      (row): Point => ({
        ...markOf(name, index),
        scale: numberOf(row, "scale") ?? 0,
        value: numberOf(row, growth.variable) ?? 0,
      }),
    ),
  );
  const points = all.filter(({ value }) => value > 0);
  const missing = [...new Set(all.filter(({ value }) => value <= 0).map(({ series }) => series))];
  const left = missing.length > 0 && `Not drawn where it is zero or unknown: ${missing.join(", ")}.`;
  if (points.length === 0) return notes([left]);
  return html`${legend(points)}
    ${chart(`${growth.title}. The table has the same figures.`, () => draw(growth, points))}
    ${notes(["Only green notches are drawn. Both axes are logarithmic.", left, ...growth.notes])}`;
}

/** Time, memory and disk against size, with a line for each ladder. The rows are those of the report `growth`. */
export function growthCharts(rows: readonly Solution[], source: Content): Content {
  return growthsOf(rows).map((growth) => panel(`Chart of ${growth.title.toLowerCase()}`, chartOf(growth), source));
}
