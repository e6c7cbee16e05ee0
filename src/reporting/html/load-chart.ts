import * as Plot from "#bundled/@observablehq/plot";
import type { Solution } from "../../evidence/results.js";
import { seconds, tickText } from "../table.js";
import { levelOf, loadGroups, loadSetting } from "../views/load.js";
import { isSet, numberOf, textOf, valuesOf } from "../views/view.js";
import { type Content, html } from "./markup.js";
import { chart, type Layout, legend, logTicks, type Mark, markOf } from "./plot.js";
import { notes, panel } from "./tables.js";

interface Level extends Mark {
  readonly name: string;
  readonly throughput: number;
  readonly median: number;
  readonly tail: number;
  /** At a rate. Its label goes on the other side, since a level with clients often lies close by. */
  readonly open: boolean;
  readonly doubtful: boolean;
}

const seriesOf = (row: Solution): string => `${textOf(row, "system")}, ${row.rate ? "at a rate" : "with clients"}`;

function draw(levels: readonly Level[], { name, width }: Layout): Plot.PlotOptions {
  const low = Math.min(...levels.map(({ median }) => median)) / 1.6;
  const high = Math.max(...levels.map(({ tail }) => tail)) * 1.6;
  const ticks = logTicks(low, high, 8);
  const at = { x: "throughput", y: "median" } as const;
  const label = { ...at, text: "name", fill: "currentColor", stroke: "#ffffff" };
  return {
    height: 360,
    marginLeft: 62,
    marginRight: 20,
    marginTop: 28,
    marginBottom: 42,
    x: {
      domain: [0, Math.max(...levels.map(({ throughput }) => throughput), 1) * (name === "wide" ? 1.1 : 1.3)],
      ticks: Math.floor(width / 90),
      label: "answers a second",
      grid: true,
    },
    y: { type: "log", domain: [low, high] },
    marks: [
      Plot.gridY(ticks),
      Plot.axisY(ticks, { label: "latency", text: (tick: number) => tickText("seconds", tick) }),
      Plot.ruleX(levels, {
        x: "throughput",
        y1: "median",
        y2: "tail",
        stroke: "colour",
        strokeOpacity: 0.5,
        markerEnd: "tick",
      }),
      Plot.line(levels, { ...at, z: "series", stroke: "colour" }),
      Plot.dot(levels, {
        ...at,
        r: 4,
        symbol: "shape",
        stroke: "colour",
        fill: (level: Level) => (level.doubtful ? "#ffffff" : level.colour),
        title: (level: Level) => `${level.series}: ${level.name}, median ${seconds(level.median)}`,
      }),
      Plot.text(
        levels.filter(({ open }) => !open),
        { ...label, textAnchor: "start", dx: 7, dy: 9 },
      ),
      Plot.text(
        levels.filter(({ open }) => open),
        { ...label, textAnchor: "end", dx: -7, dy: -8 },
      ),
    ],
  };
}

function curve(rows: readonly Solution[]): Content {
  const plotted = rows.filter((row) => row.p50);
  const missing = rows.filter((row) => !row.p50).map((row) => `${textOf(row, "system")} at ${levelOf(row)}`);
  const left = missing.length > 0 && `Not drawn, for a failure or too few samples: ${missing.join("; ")}.`;
  if (plotted.length === 0) return notes([left]);

  // Whiskers of different percentiles could not be compared.
  const tail = ["p99", "p95"].find((name) => plotted.every((row) => row[name])) ?? "max";
  const systems = valuesOf(plotted, "system");
  const placeOf = (row: Solution): number => systems.indexOf(textOf(row, "system"));
  const levels = plotted.map(
    (row): Level => ({
      name: levelOf(row),
      ...markOf(seriesOf(row), placeOf(row), 2 * placeOf(row) + (row.rate ? 1 : 0)),
      throughput: (numberOf(row, "throughput") ?? 0) + (numberOf(row, "unchecked") ?? 0),
      median: numberOf(row, "p50") ?? 0,
      tail: numberOf(row, tail) ?? 0,
      open: Boolean(row.rate),
      doubtful: Boolean(row.unchecked) || isSet(row, "tainted") || isSet(row, "bottleneck"),
    }),
  );
  return html`${legend(levels)}
    ${chart("Latency against throughput at each level. The table has the same figures.", (layout) => draw(levels, layout))}
    ${notes([
      `Marks are medians, and whiskers reach ${tail === "max" ? "the maximum" : tail}. Latency is on a logarithmic scale.`,
      levels.some(({ doubtful }) => doubtful) &&
        "At a hollow mark the harness was the bottleneck, or answers were unchecked or tainted.",
      left,
    ])}`;
}

/** Latency against throughput, with a line through each system's levels. The rows are those of the report `load`. */
export function loadCharts(rows: readonly Solution[], source: Content): Content {
  return loadGroups(rows).map((group) =>
    panel(`Latency against throughput: ${loadSetting(group)}`, curve(group), source),
  );
}
