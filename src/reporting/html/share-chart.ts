import * as Plot from "#bundled/@observablehq/plot";
import { type Cell, FORMATS, tickText } from "../table.js";
import type { Markup } from "./markup.js";
import { chart, markOf } from "./plot.js";

export interface Share {
  readonly label: string;
  readonly series: string;
  /** At most 1. A negative one has no bar. */
  readonly value?: number;
  readonly aside?: Cell;
}

const LANE_HEIGHT = 15;
const AXIS_HEIGHT = 24;

/** Bars from 0 to 100%: a row for each label, with a lane for each series. Each bar's figure is written on it. */
export function shareChart(title: string, series: readonly string[], shares: readonly Share[]): Markup {
  const labels = [...new Set(shares.map(({ label }) => label))];
  const colourOf = (name: string): string => markOf(name, series.indexOf(name)).colour;
  const caption = ({ series: name, value, aside }: Share): string =>
    `${name}: ${[value !== undefined && FORMATS.percent(String(value)).text, aside?.text].filter(Boolean).join(", ")}`;
  return chart(title, ({ marginLeft, labelHeight }) => {
    const pitch = labelHeight + LANE_HEIGHT * series.length + 10;
    const top = (share: Share): number =>
      labels.indexOf(share.label) * pitch + labelHeight + 5 + LANE_HEIGHT * series.indexOf(share.series);
    return {
      height: pitch * labels.length + AXIS_HEIGHT,
      marginLeft,
      marginRight: 22,
      marginTop: 0,
      marginBottom: AXIS_HEIGHT,
      x: { domain: [0, 1] },
      y: { domain: [pitch * labels.length, 0], axis: null },
      marks: [
        Plot.axisX([0, 0.25, 0.5, 0.75, 1], { label: null, text: (tick: number) => tickText("percent", tick) }),
        Plot.rect(shares, {
          x1: 0,
          x2: ({ value = 0 }: Share) => Math.max(value, 0),
          y1: top,
          y2: (share: Share) => top(share) + LANE_HEIGHT - 1,
          fill: (share: Share) => colourOf(share.series),
          fillOpacity: 0.3,
        }),
        Plot.text(shares, {
          y: (share: Share) => top(share) + LANE_HEIGHT / 2,
          text: caption,
          fill: ({ aside }: Share) => (aside?.tone === "failure" ? "#b3261e" : "#1f2328"),
          frameAnchor: "left",
          fontSize: 11,
          dx: 4,
        }),
        Plot.text(labels, {
          y: (_, row: number) => row * pitch + (labelHeight > 0 ? 10 : pitch / 2),
          frameAnchor: "left",
          dx: 6 - marginLeft,
        }),
      ],
    };
  });
}
