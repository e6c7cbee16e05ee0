import * as Plot from "#bundled/@observablehq/plot";
import type { Solution } from "../../../evidence/results.js";
import { FOCI } from "../../../operations/inva/model.js";
import { INTERACTIVE_SECONDS } from "../../../operations/inva/step.js";
import { html } from "../../../reporting/html/markup.js";
import { chart, type Layout, legend, logTicks, type Mark, markOf, padded, svg } from "../../../reporting/html/plot.js";
import { type Share, shareChart } from "../../../reporting/html/share-chart.js";
import { notes, panel } from "../../../reporting/html/tables.js";
import type { Charts } from "../../../reporting/suite-views.js";
import { outcomeName, seconds, tickText } from "../../../reporting/table.js";
import { groupBy, numberOf, rowsWith, soundMedian, textOf } from "../../../reporting/views/view.js";
import { accuracyOf, distinguished, isUntimed, shortfallOf, systemsOf, timelineTitle, untimedAmong } from "./tables.js";

const PLACES = ["scope", ...FOCI];
const LANE_HEIGHT = 48;
const compact = new Intl.NumberFormat("en", { notation: "compact" });

const markAmong = (all: readonly string[], series: string): Mark => markOf(series, all.indexOf(series));

/** An interaction works on its scope. A scope is set against the whole network, which it may have to search. */
function sizeOf(row: Solution): number {
  return textOf(row, "focus") === "scope" ? 10 ** (numberOf(row, "scale") ?? 0) : (numberOf(row, "scopeSize") ?? 1);
}

const timeOf = (row: Solution): number => (isUntimed(row) ? 0 : (numberOf(row, "median") ?? 0));

/** A small chart for each operation. All have the same axes. */
const response: Charts = (given, source) => {
  const rows = distinguished(given);
  const timed = rows.filter((row) => timeOf(row) > 0);
  if (timed.length === 0) return undefined;
  const systems = systemsOf(rows);
  const [x, y] = [padded(timed.map(sizeOf), 2), padded([...timed.map(timeOf), INTERACTIVE_SECONDS], 2)];
  const mark = (row: Solution): Mark => markAmong(systems, textOf(row, "system"));
  const figures = groupBy(rows, "operation").map((steps) => {
    const points = steps.filter((row) => timeOf(row) > 0);
    const drawing = svg({
      ariaLabel: "chart",
      width: 320,
      height: 190,
      marginLeft: 62,
      marginRight: 14,
      marginTop: 8,
      marginBottom: 24,
      x: { type: "log", domain: x },
      y: { type: "log", domain: y },
      marks: [
        Plot.gridY(logTicks(...y, 6)),
        Plot.axisY(logTicks(...y, 6), { label: null, text: (tick: number) => tickText("seconds", tick) }),
        Plot.axisX(logTicks(...x, 5), { label: null, text: (tick: number) => compact.format(tick) }),
        Plot.ruleY([INTERACTIVE_SECONDS], { strokeDasharray: "5 4", stroke: "#b3261e" }),
        Plot.dot(points, {
          x: sizeOf,
          y: timeOf,
          r: 3.5,
          symbol: (row: Solution) => mark(row).shape,
          stroke: (row: Solution) => mark(row).colour,
          fill: (row: Solution) => (soundMedian(row) === undefined ? "#ffffff" : mark(row).colour),
          title: (row: Solution) =>
            `${textOf(row, "system")}, ${textOf(row, "step")} on ${textOf(row, "dataset")}: ${seconds(timeOf(row))}`,
        }),
      ],
    });
    const missing = systems.map((system) => {
      const untimed = untimedAmong(rowsWith(steps, "system", system));
      return untimed && `${system}: ${untimed.text}`;
    });
    const name = textOf(steps[0], "operation");
    return html`<figure><figcaption>${name}</figcaption>
      <div class="chart" role="img" aria-label="Response time of ${name} against data scale">${drawing}</div>
      ${notes(missing)}</figure>`;
  });
  const body = html`${legend(systems.map((system) => markAmong(systems, system)))}
    ${notes([
      "Across: the nodes plus links of an interaction's scope, or for a scope those of the whole network. Both axes are logarithmic.",
      "A mark is a step, and a hollow one is unchecked. A tainted step has none. The dashed line is 1 s.",
    ])}<div class="multiples">${figures}</div>`;
  return panel("Chart of response time against data scale", body, source);
};

const accuracy: Charts = (given, source) => {
  const rows = distinguished(given);
  const shares = groupBy(rows, "operation", "system").map((steps): Share => {
    const short = steps.filter((row) => outcomeName(textOf(row, "outcome")) !== "correct");
    return {
      label: textOf(steps[0], "operation"),
      series: textOf(steps[0], "system"),
      value: accuracyOf(steps),
      aside: short.length > 0 ? shortfallOf(steps, short) : undefined,
    };
  });
  const title = "Chart of accuracy by operation, over all datasets";
  return panel(title, shareChart(title, systemsOf(rows), shares), source);
};

const coverage: Charts = (rows, source) => {
  const names = rows.map((row, at) => {
    const system = textOf(row, "system");
    return rowsWith(rows, "system", system).length > 1 ? `${system} (row ${at + 1})` : system;
  });
  const shares = ["all", ...FOCI].flatMap((label) =>
    rows.map((row, at): Share => ({ label, series: names[at] ?? "", value: numberOf(row, label) })),
  );
  const title = "Chart of coverage by focus";
  return rows.length > 0 && panel(title, shareChart(title, names, shares), source);
};

interface Lane {
  readonly caption: string;
  readonly spans: readonly { readonly row: Solution; readonly from: number; readonly to: number }[];
}

/** It ends before the first step without an untainted time, or failing would make it shorter. */
function laneOf(system: string, steps: readonly Solution[]): Lane {
  const gap = steps.find(isUntimed);
  let elapsed = 0;
  const spans = steps.slice(0, gap && steps.indexOf(gap)).map((row) => {
    const from = elapsed;
    elapsed += timeOf(row);
    return { row, from, to: elapsed };
  });
  if (!gap) return { caption: `${system}: ${seconds(elapsed)} for all ${steps.length} steps`, spans };
  const cause = gap.median ? "tainted" : outcomeName(textOf(gap, "outcome"));
  return {
    caption: `${system}: cut at ${textOf(gap, "step")} (${cause}), after ${spans.length} of ${steps.length}`,
    spans,
  };
}

function drawLanes(lanes: readonly Lane[], { width }: Layout): Plot.PlotOptions {
  const spans = lanes.flatMap((lane, at) => lane.spans.map((span) => ({ ...span, at })));
  type Span = (typeof spans)[number];
  return {
    height: LANE_HEIGHT * lanes.length + 30,
    margin: 0,
    marginLeft: 20,
    marginRight: 26,
    marginBottom: 30,
    x: { domain: [0, Math.max(1e-3, ...lanes.map((lane) => lane.spans.at(-1)?.to ?? 0))] },
    y: { domain: [lanes.length, 0], axis: null },
    marks: [
      Plot.axisX({ label: null, ticks: width / 110, text: (tick: number) => tickText("seconds", tick) }),
      Plot.rect(spans, {
        x1: "from",
        x2: "to",
        y1: ({ at }: Span) => at + 0.45,
        y2: ({ at }: Span) => at + 0.9,
        fill: ({ row }: Span) => markAmong(PLACES, textOf(row, "focus")).colour,
        fillOpacity: ({ row }: Span) => (soundMedian(row) === undefined ? 0.35 : 1),
        stroke: "#ffffff",
        strokeWidth: 0.5,
        title: ({ row }: Span) => `${textOf(row, "step")}: ${seconds(timeOf(row))}`,
      }),
      Plot.text(lanes, { y: (_, at: number) => at + 0.25, text: "caption", frameAnchor: "left" }),
    ],
  };
}

const timeline: Charts = (given, source) =>
  groupBy(distinguished(given), "workload").map((rows) => {
    const lanes = systemsOf(rows).map((system) => laneOf(system, rowsWith(rows, "system", system)));
    const title = `Chart of ${timelineTitle(rows[0])}`;
    const body = html`${legend(PLACES.map((place) => ({ ...markAmong(PLACES, place), shape: "square" })))}
      ${chart(`${title}. The table has the same figures.`, (layout) => drawLanes(lanes, layout))}
      ${notes(["Steps are laid end to end, up to the first without an untainted time. Each scope begins a workflow, and a pale step is unchecked."])}`;
    return panel(title, body, source);
  });

/** By the name of the report whose rows they draw. */
export const INVA_CHARTS: Readonly<Record<string, Charts>> = {
  "inva-response": response,
  "inva-accuracy": accuracy,
  "inva-coverage": coverage,
  "inva-timeline": timeline,
};
