import type { Solution } from "../../../evidence/results.js";
import { type Cell, EMPTY, numberColumns, ratio, textColumns } from "../../../reporting/table.js";
import { numberOf, soundMedian, textOf } from "../../../reporting/views/view.js";

/** Whether the 95% intervals of two medians are known not to overlap. */
export function areApart(one: Solution | undefined, other: Solution | undefined): boolean {
  const below = (a: Solution | undefined, b: Solution | undefined): boolean =>
    (numberOf(a, "high") ?? Infinity) < (numberOf(b, "low") ?? 0);
  return below(one, other) || below(other, one);
}

/** One sound median over another, marked where it may be noise. */
export function effectCell(row: Solution | undefined, baseline: Solution | undefined): Cell {
  const [top, bottom] = [soundMedian(row), soundMedian(baseline)];
  if (top === undefined || bottom === undefined) return EMPTY;
  const value = top / bottom;
  return areApart(row, baseline) ? { text: ratio(value), value } : { text: `≈ ${ratio(value)}`, value, tone: "muted" };
}

export const KERNEL_COLUMNS = [...textColumns("system"), ...numberColumns("threads"), ...textColumns("kernel")];

export function kernelCells(row: Solution | undefined): Cell[] {
  return ["system", "threads", "operation"].map((variable) => ({ text: textOf(row, variable) }));
}
