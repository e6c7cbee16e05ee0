import * as Plot from "#bundled/@observablehq/plot";
import { WHOLE } from "../../evidence/gate.js";
import { grouped } from "../../grouped.js";
import { isRegression, type TracedLine, trace } from "../history/changes.js";
import { buildNames } from "../history/lines.js";
import type { Section } from "../report.js";
import { seconds, tickText } from "../table.js";
import { lineName, newestFirst } from "../views/history.js";
import { textOf, timeCell } from "../views/view.js";
import { type Content, html } from "./markup.js";
import type { Medium } from "./medium.js";
import { chart, legend, markOf, padded, svg } from "./plot.js";
import { notes, panel, sectionPanels } from "./tables.js";

const MOST_LINES = 6;
const MOST_OPERATIONS = 30;
const SMALL = { width: 320, height: 142 };
const [SLOWER, FASTER] = ["#b3261e", "#1b2430"];

/** What the charts of one system and suite share. */
interface Track {
  readonly lines: readonly TracedLine[];
  readonly names: readonly string[];
  /** The indexes of the builds along the axis. */
  readonly builds: readonly number[];
  /** Where each of those is on it. */
  readonly places: ReadonlyMap<number, number>;
}

function dotsOf({ lines, names, places }: Track, operation: string) {
  return lines.flatMap(({ points, times }, line) =>
    (times.has(operation) ? points : []).map(({ build, operations }, at) => {
      const [time, cell] = [times.get(operation)?.median[at], timeCell(operations.get(operation))];
      return {
        ...markOf(String(line), line),
        x: places.get(build),
        time,
        failed: cell.tone === "failure",
        title: `${names[build]}: ${time ? seconds(time) : cell.text}`,
      };
    }),
  );
}

/** Every build has its place within the width, so the newest is always in view, and it always has a label. */
function draw(track: Track, operation: string, width: number, height: number): Plot.PlotOptions {
  const { lines, names, builds, places } = track;
  const dots = dotsOf(track, operation);
  const times = dots.flatMap(({ time }) => time ?? []);
  const changes = lines.flatMap((line) => line.changes.filter((change) => change.operation === operation));
  const [low, high] = padded(times.length > 0 ? times : [1], 1.15);
  const labels = Math.max(2, Math.floor(width / 120));
  const every = Math.max(1, Math.ceil((builds.length - 1) / (labels - 1)));
  const last = builds.length - 1;
  const labelled = builds.map((_, x) => x).filter((x) => (last - x) % every === 0);
  const place = ({ build }: { build: number }): number | undefined => places.get(build);
  const tone = ({ ratio }: { ratio: number }): string => (ratio > 1 ? SLOWER : FASTER);
  const ticks =
    times.length === 0 ? [] : [0.15, 0.5, 0.85].map((up) => Number((low * (high / low) ** up).toPrecision(2)));
  const radius = builds.length * 9 > width ? 1.6 : 3;
  return {
    width,
    height,
    marginLeft: 66,
    marginRight: 42,
    marginTop: 18,
    marginBottom: 36,
    x: { domain: [-0.3, last + 0.3], label: null },
    y: { type: "log", domain: [low, high], label: null },
    marks: [
      Plot.gridY(ticks),
      Plot.axisY(ticks, {
        text: (tick: number) => tickText("seconds", tick),
        tickSize: 0,
      }),
      Plot.axisX(labelled, {
        // A commit has a line of its own, so that a long label does not crowd it out.
        text: (x: number) => names[builds[x] ?? 0]?.replace(/ (?=\S+$)/, "\n"),
        tickSize: 3,
        lineWidth: 7,
        textOverflow: "ellipsis-middle",
      }),
      Plot.ruleX(changes, { x: place, stroke: tone, strokeDasharray: "3,3" }),
      Plot.text(changes, {
        x: place,
        frameAnchor: "top",
        dy: -15,
        fill: tone,
        fontWeight: 600,
        text: ({ ratio }: { ratio: number }) => `${ratio > 1 ? "▲" : "▼"} ${Math.max(ratio, 1 / ratio).toFixed(2)}×`,
      }),
      Plot.line(dots, { x: "x", y: "time", z: "series", stroke: "colour" }),
      Plot.dot(dots, { x: "x", y: "time", r: radius, symbol: "shape", fill: "colour", title: "title" }),
      Plot.text(
        dots.filter(({ failed }) => failed),
        { x: "x", frameAnchor: "bottom", text: () => "×", fill: SLOWER, fontSize: 16, fontWeight: 700, title: "title" },
      ),
    ],
  };
}

function described({ lines }: Track, operation: string): string {
  const changes = lines.flatMap((line) => line.changes.filter((change) => change.operation === operation));
  return `${operation} by build: ${changes.map(({ text }) => text).join("; ") || "no lasting change"}`;
}

/** A large chart of the whole, and a small one of each operation, those that got slower first. */
function trackPanels(all: readonly TracedLine[], names: readonly string[], source: Content): Content[] {
  const lines = newestFirst(all).slice(0, MOST_LINES);
  const builds = [...new Set(lines.flatMap(({ points }) => points.map(({ build }) => build)))].sort((a, b) => a - b);
  if (builds.length < 2) return [];
  const track = { lines, names, builds, places: new Map(builds.map((build, x) => [build, x])) };
  const slower = lines.flatMap(({ changes }) => changes.filter(isRegression).map(({ operation }) => operation));
  const measures = lines.flatMap(({ times }) =>
    [...times].flatMap(([name, own]) => (own.median.some(Boolean) ? name : [])),
  );
  const [main, ...others] = new Set([...measures.filter((name) => name === WHOLE), ...slower, ...measures]);
  if (main === undefined) return [];
  const subject = `${textOf(lines[0]?.setting, "system")}, ${textOf(lines[0]?.setting, "suite")}`;
  const large = html`${legend(lines.map((line, at) => markOf(lineName(line, all), at)))}
    ${chart(described(track, main), ({ width }) => draw(track, main, width, 240))}
    ${notes([
      "The newest build is on the right, and the scale is logarithmic. A dashed line marks a lasting change, and × a failure.",
      lines.length > 1 && "Times on different lines are not compared.",
      lines.length < all.length && `These are the newest ${lines.length} of ${all.length} lines.`,
    ])}`;
  const small = others.slice(0, MOST_OPERATIONS).map(
    (operation) => html`<figure><figcaption>${operation}</figcaption>
      <div class="chart" role="img" aria-label="${described(track, operation)}">
      ${svg(draw(track, operation, SMALL.width, SMALL.height))}</div></figure>`,
  );
  const cut = small.length < others.length && notes([`These are ${small.length} of ${others.length} operations.`]);
  return [
    panel(`Chart of ${main} by build: ${subject}`, large, source),
    small.length > 0 &&
      panel(`Each operation by build: ${subject}`, html`<div class="multiples">${small}</div>${cut}`, source),
  ];
}

/** For each system: its changes, the charts, and then its times. */
export function historyPanels(medium: Medium, section: Section): Content {
  const { builds, lines } = trace(section.results.results.bindings);
  const names = buildNames(builds);
  let shown = 0;
  const next = (count: number): Content => {
    shown += count;
    return sectionPanels(medium, { ...section, tables: section.tables.slice(shown - count, shown) });
  };
  const systems = [...grouped(lines, ({ setting }) => textOf(setting, "system")).values()].map((own) => {
    const suites = [...grouped(newestFirst(own), ({ setting }) => textOf(setting, "suite")).values()];
    const changes = html`<div class="changes">${next(1)}</div>`;
    return [changes, suites.map((alike) => trackPanels(alike, names, medium.source(section))), next(own.length)];
  });
  return [systems, next(section.tables.length)];
}
