import * as Plot from "#bundled/@observablehq/plot";
import { parseHTML } from "#bundled/linkedom";
import { type Format, tickText } from "../table.js";
import { html, Markup } from "./markup.js";

const { document } = parseHTML("<!doctype html><html></html>");

/** Text in a scaled-down drawing cannot be read, so each chart is drawn twice and the style sheet shows one. */
const LAYOUTS = [
  { name: "wide", width: 1000, marginLeft: 220, labelHeight: 0, labelLength: 17 },
  { name: "narrow", width: 340, marginLeft: 16, labelHeight: 15, labelLength: 26 },
] as const;

export type Layout = (typeof LAYOUTS)[number];

/** Okabe and Ito's colours, which colour-blind readers tell apart. Each series also has its own shape. */
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#000000", "#e69f00", "#56b4e9"];
const SHAPES = ["circle", "square", "triangle", "diamond", "cross", "star"];

export interface Mark {
  readonly series: string;
  readonly colour: string;
  readonly shape: string;
}

/** How the series at some place among all is drawn. */
export function markOf(series: string, at: number, shapeAt = at): Mark {
  return { series, colour: COLOURS[at % COLOURS.length] ?? "", shape: SHAPES[shapeAt % SHAPES.length] ?? "" };
}

/** A domain for a logarithmic axis, with room at both ends. */
export function padded(values: readonly number[], factor: number): [number, number] {
  return [values.reduce((a, b) => Math.min(a, b)) / factor, values.reduce((a, b) => Math.max(a, b)) * factor];
}

const PADDING = 4;
const AXIS_HEIGHT = 22;

/** A chart with a row for each label, over one logarithmic axis. */
export interface RowChart {
  /** For those who cannot see it. */
  readonly description: string;
  readonly labels: readonly string[];
  /** Every value that must fit on the axis. All are positive. */
  readonly values: readonly number[];
  readonly format: Format;
  /** In pixels. */
  readonly rowHeight: number;
  /** @param y the place of a point in a row, whose top is 0 and whose bottom is 1 */
  marks(y: (row: number, share: number) => number): Plot.Markish[];
}

/** Plot would repeat its style element in every drawing. report.css stands in for it. */
export function svg(options: Plot.PlotOptions): Markup {
  const drawing = Plot.plot({ ...options, document, color: { type: "identity" }, symbol: { type: "identity" } });
  drawing.querySelector("style")?.remove();
  return new Markup(drawing.outerHTML);
}

/** @param description for those who cannot see it */
export function chart(description: string, draw: (layout: Layout) => Plot.PlotOptions): Markup {
  const drawings = LAYOUTS.map((layout) =>
    svg({ className: layout.name, ariaLabel: "chart", width: layout.width, ...draw(layout) }),
  );
  return html`<div class="chart" role="img" aria-label="${description}">${drawings}</div>`;
}

/** A key to the marks of some series, each once. */
export function legend(marks: readonly Mark[]): Markup {
  const items = [...new Map(marks.map((mark) => [mark.series, mark])).values()].map(({ series, colour, shape }) => {
    const dot = Plot.dot([{}], { frameAnchor: "middle", r: 4.5, symbol: shape, fill: colour });
    return html`<li><span aria-hidden="true">${svg({ width: 16, height: 16, margin: 0, marks: [dot] })}</span>${series}</li>`;
  });
  return html`<ul class="legend">${items}</ul>`;
}

/** Round values in a range: the finest series of which no more than `most` fit. */
export function logTicks(low: number, high: number, most: number): number[] {
  const first = Math.floor(Math.log10(low));
  const powers = Array.from({ length: Math.ceil(Math.log10(high)) - first + 1 }, (_, index) => 10 ** (first + index));
  const within = (steps: number[]): number[] =>
    powers.flatMap((power) => steps.map((step) => step * power)).filter((tick) => tick >= low && tick <= high);
  const ticks = [within([1, 2, 5]), within([1, 3])].find(({ length }) => length <= most) ?? within([1]);
  return ticks.filter((_, index) => index % Math.ceil(ticks.length / most) === 0);
}

function draw(chart: RowChart, { width, marginLeft, labelHeight, labelLength }: Layout): Plot.PlotOptions {
  const pitch = labelHeight + chart.rowHeight + 2 * PADDING;
  const height = pitch * chart.labels.length;
  const y = (row: number, share: number): number => row * pitch + labelHeight + PADDING + share * chart.rowHeight;
  const [low, high] = padded(chart.values, 1.6);
  const ticks = logTicks(low, high, Math.floor((width - marginLeft) / 65));
  const rows = chart.labels.map((_, row) => row);
  const label = { text: (row: number) => chart.labels[row], lineWidth: labelLength, textOverflow: "ellipsis" } as const;
  return {
    height: height + 2 * AXIS_HEIGHT,
    marginLeft,
    marginRight: 14,
    marginTop: AXIS_HEIGHT,
    marginBottom: AXIS_HEIGHT,
    x: { type: "log", domain: [low, high], label: null },
    y: { domain: [height, 0], axis: null },
    marks: [
      Plot.rect(
        rows.filter((row) => row % 2 === 0),
        { y1: (row) => row * pitch, y2: (row) => (row + 1) * pitch, fill: "#f3f5f8", insetLeft: -marginLeft },
      ),
      Plot.gridX(ticks, { strokeOpacity: 0.15 }),
      (["top", "bottom"] as const).map((anchor) =>
        Plot.axisX(ticks, { anchor, text: (tick: number) => tickText(chart.format, tick), tickSize: 3 }),
      ),
      ...chart.marks(y),
      Plot.text(rows, {
        ...label,
        y: (row) => (labelHeight > 0 ? row * pitch + 10 : y(row, 0.5)),
        frameAnchor: "left",
        dx: 6 - marginLeft,
      }),
    ],
  };
}

export function rowChart(rows: RowChart): Markup {
  return chart(rows.description, (layout) => draw(rows, layout));
}
