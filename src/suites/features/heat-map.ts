import * as Plot from "#bundled/@observablehq/plot";
import type { Solution } from "../../evidence/results.js";
import { chart, type Layout, logTicks } from "../../reporting/html/plot.js";
import { notes, panel } from "../../reporting/html/tables.js";
import type { Charts } from "../../reporting/suite-views.js";
import { tickText } from "../../reporting/table.js";
import { groupBy, rowsWith, runColumns, soundMedian, textOf, timeCell } from "../../reporting/views/view.js";

/** In pixels. */
const [LINE, LABEL, CELL, GAP, KEY] = [17, 142, 78, 18, 58];
const SMALLEST_CELL_WITH_TEXT = 48;
const LETTER = 6.2;

/** Times are shades of one blue, so that red is left for failures, and lightness alone tells them apart. */
const [QUICKEST, SLOWEST] = [
  [240, 246, 252],
  [8, 48, 107],
];
const [INK, FAILURE, NO_TIME] = ["#1f2328", "#c4281c", "#e4e4e4"];

interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly fill: string;
  readonly title?: string;
}

interface Words {
  readonly x: number;
  readonly y: number;
  readonly text: string;
  readonly fill?: string;
}

/** Where a time lies between the least and the greatest, on a logarithmic scale. */
type Share = (seconds: number) => number;

function shade(share: number): string {
  return `rgb(${QUICKEST.map((from, at) => Math.round(from + share ** 1.4 * ((SLOWEST[at] as number) - from)))})`;
}

function cellOf(row: Solution | undefined, shareOf: Share): { fill: string; ink: string; text: string; full: string } {
  const { text: full, tone } = timeCell(row);
  const seconds = soundMedian(row);
  if (tone === "failure") return { fill: FAILURE, ink: "white", text: `✕ ${full}`, full };
  if (seconds === undefined) return { fill: NO_TIME, ink: INK, text: /\((\w+)/.exec(full)?.[1] ?? full, full };
  return { fill: shade(shareOf(seconds)), ink: shareOf(seconds) > 0.7 ? "white" : INK, text: full, full };
}

/** Whole families, shared out in their order into at most so many stacks of about the same height. */
function stacked(families: readonly Solution[][][], most: number): Solution[][][][] {
  const total = families.reduce((sum, { length }) => sum + length + 1, 0);
  const stacks: Solution[][][][] = Array.from({ length: most }, () => []);
  let above = 0;
  for (const family of families) {
    stacks[Math.floor(((above + (family.length + 1) / 2) / total) * most)]?.push(family);
    above += family.length + 1;
  }
  return stacks.filter(({ length }) => length > 0);
}

function draw(rows: readonly Solution[], { width }: Layout): Plot.PlotOptions {
  const runs = runColumns(rows);
  const times = rows.flatMap((row) => soundMedian(row) || []);
  const low = times.reduce((a, b) => Math.min(a, b), times[0] ?? 1e-3);
  // A narrow range would make noise look like a weakness.
  const high = times.reduce((a, b) => Math.max(a, b), 100 * low);
  const shareOf: Share = (seconds) => Math.log(Math.max(seconds, low) / low) / Math.log(high / low);

  const most = Math.max(1, Math.floor((width + GAP) / (LABEL + CELL * runs.length + GAP)));
  const pitch = (width + GAP) / most;
  const cell = Math.min(2 * CELL, (pitch - GAP - LABEL) / runs.length);
  const letters = Math.max(2, Math.floor(cell / LETTER));
  const fitting = new RegExp(`.{1,${letters}}$|.{1,${letters - 1}}[- ]|.{${letters}}`, "gu");
  const headingsOf = runs.map(({ label }) => (label.match(fitting) ?? []).slice(0, 4));
  const top = KEY + 13 * Math.max(...headingsOf.map(({ length }) => length));

  const [boxes, centred, labels, titles]: [Box[], Words[], Words[], Words[]] = [[], [], [], []];
  const families = groupBy(rows, "family").map((family) => groupBy(family, "operation"));
  let height = top;
  for (const [place, stack] of stacked(families, most).entries()) {
    const left = (column: number): number => place * pitch + LABEL + column * cell;
    for (const [column, lines] of headingsOf.entries()) {
      for (const [at, text] of lines.entries()) {
        centred.push({ x: left(column + 0.5), y: top - 13 * (lines.length - at), text });
      }
    }
    let y = top;
    for (const family of stack) {
      titles.push({ x: place * pitch, y, text: textOf(family[0]?.[0], "family") });
      for (const feature of family) {
        y += LINE;
        const [name, about] = [textOf(feature[0], "operation"), textOf(feature[0], "description")];
        labels.push({ x: place * pitch + 8, y, text: name });
        for (const [column, { node, label }] of runs.entries()) {
          const { fill, ink, text, full } = cellOf(rowsWith(feature, "run", node)[0], shareOf);
          boxes.push({ x: left(column), y, width: cell - 1, fill, title: `${about}, on ${label}: ${full}` });
          const shown = cell >= SMALLEST_CELL_WITH_TEXT ? text : fill === FAILURE ? "✕" : "";
          centred.push({ x: left(column + 0.5), y, text: shown, fill: ink });
        }
      }
      y += LINE + 4;
    }
    height = Math.max(height, y);
  }

  const [keyLeft, keyWidth, steps] = [20, 300, 50];
  for (let step = 0; step < steps; step++) {
    boxes.push({
      x: keyLeft + (step * keyWidth) / steps,
      y: 8,
      width: keyWidth / steps + 1,
      fill: shade(step / steps),
    });
  }
  for (const tick of logTicks(low, high, 5)) {
    centred.push({ x: keyLeft + shareOf(tick) * keyWidth, y: 8 + LINE, text: tickText("seconds", tick) });
  }
  const words = { x: "x", y: "y", dy: LINE / 2, text: "text", fill: ({ fill = INK }: Words) => fill, fontSize: 11 };
  return {
    height,
    margin: 0,
    x: { domain: [0, width], axis: null },
    y: { domain: [height, 0], axis: null },
    marks: [
      Plot.text(labels, { ...words, textAnchor: "start" }),
      Plot.text(titles, { ...words, textAnchor: "start", fontSize: 12, fontWeight: "bold" }),
      Plot.rect(boxes, {
        x1: "x",
        x2: ({ x, width }: Box) => x + width,
        y1: "y",
        y2: ({ y }: Box) => y + LINE - 1,
        fill: "fill",
        title: "title",
      }),
      Plot.text(centred, { ...words, pointerEvents: "none" }),
    ],
  };
}

const KEY_TEXT = "Darker is slower. Red marks a failure, and grey a feature that has no checked time.";

/** Times on different data never share a picture. */
export const heatMaps: Charts = (all, source) =>
  groupBy(all, "data", "workload").map((rows) => {
    const title = `Features against systems: ${textOf(rows[0], "dataset")}`;
    return panel(title, [notes([KEY_TEXT]), chart(title, (layout) => draw(rows, layout))], source);
  });
