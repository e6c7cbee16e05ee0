import * as Plot from "#bundled/@observablehq/plot";
import type { Solution } from "../../evidence/results.js";
import { numberOf } from "../views/view.js";
import type { Content } from "./markup.js";
import { chart, type Layout, logTicks, markOf, padded } from "./plot.js";
import { notes, panel } from "./tables.js";

interface Bin {
  readonly from: number;
  readonly to: number;
  readonly vertices: number;
  readonly perDegree: number;
}

const tickText = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 2 }).format;

const whole = (count: number): string => count.toLocaleString("en");

function draw(bins: readonly Bin[], { width }: Layout): Plot.PlotOptions {
  const degrees = padded(
    bins.flatMap(({ from, to }) => [from, to]),
    1.6,
  );
  const counts = padded(
    bins.map(({ perDegree }) => perDegree),
    2,
  );
  const [across, up] = [logTicks(...degrees, Math.floor(width / 60)), logTicks(...counts, 8)];
  return {
    height: 340,
    marginLeft: 58,
    marginRight: 16,
    marginTop: 28,
    marginBottom: 42,
    x: { type: "log", domain: degrees },
    y: { type: "log", domain: counts },
    marks: [
      Plot.gridX(across),
      Plot.gridY(up),
      Plot.axisX(across, { label: "degree", text: (tick: number) => tickText(tick) }),
      Plot.axisY(up, { label: "vertices for each degree", text: (tick: number) => tickText(tick) }),
      Plot.dot(bins, {
        x: ({ from, to }: Bin) => Math.sqrt(from * to),
        y: "perDegree",
        r: 3,
        fill: markOf("", 0).colour,
        title: ({ from, to, vertices }: Bin) =>
          `degree ${whole(from)}${to > from ? ` to ${whole(to)}` : ""}: ${whole(vertices)}`,
      }),
    ],
  };
}

/** Vertices against degree, on logarithmic axes. The rows are those of the report `degree-distribution`. */
export function degreeChart(rows: readonly Solution[], source: Content): Content {
  if (rows.length === 0) return undefined;
  const all = rows.map((row): Bin => {
    const [from = 0, to = 0, vertices = 0, perDegree = 0] = ["from", "to", "vertices", "perDegree"].map((name) =>
      numberOf(row, name),
    );
    return { from, to, vertices, perDegree };
  });
  const bins = all.filter(({ from, perDegree }) => from > 0 && perDegree > 0);
  const isolated = all.find(({ from }) => from === 0)?.vertices;
  const drawn =
    bins.length > 0 && chart("Vertices against degree. The CSV has the same figures.", (layout) => draw(bins, layout));
  const explained = notes([
    "Both axes are logarithmic. Higher degrees are binned, and a bin's vertices are divided by its width.",
    isolated !== undefined && `Not drawn: ${whole(isolated)} of degree 0.`,
  ]);
  return panel("Chart of the degree distribution", [drawn, explained], source);
}
