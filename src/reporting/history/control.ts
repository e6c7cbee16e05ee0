/* Builds that were each interleaved with one unchanged build, their control. A drift of the machine moves both, and leaves their ratio. */
import { median } from "simple-statistics";
import type { Catalogue, Entry } from "../../evidence/catalogue.js";
import { CONTROL } from "../../evidence/comparison.js";
import type { Solution } from "../../evidence/results.js";
import { groupBy, numberOf, soundMedian, textOf } from "../views/view.js";

/** The run of a run's control. reports/history.rq takes ratios to it only if it was interleaved, and is not retracted. */
export function controlOf(catalogue: Catalogue, run: Entry): Entry | undefined {
  const isLabelled = ({ system = "" }: Entry): boolean => catalogue.entry(system)?.label === CONTROL;
  const others = catalogue.where("compares", run.node).flatMap(({ against = "" }) => catalogue.entry(against) ?? []);
  return isLabelled(run) ? undefined : others.find(isLabelled);
}

const SCALED = { median: "ratio", low: "lowRatio", high: "highRatio" };

/**
 * Gives a row the time that it would have had at the control's usual speed: its ratio, times the control's middle time in
 * some rows. Without a ratio it has no time, since its own would bring the drift back in.
 */
export function steadier(rows: readonly Solution[]): (row: Solution) => Solution {
  const paired = rows.filter((row) => row.ratio && soundMedian(row));
  const usual = new Map(
    groupBy(paired, "operation").map((own) => [
      textOf(own[0], "operation"),
      median(own.map((row) => Number(soundMedian(row)) / Number(numberOf(row, "ratio")))),
    ]),
  );
  return (row) => {
    if (!row.control || !soundMedian(row)) return row;
    const seconds = usual.get(textOf(row, "operation")) ?? 0;
    const scaled = Object.entries(SCALED).map(([time, ratio]) => [
      time,
      row[ratio] && { ...row[ratio], value: String(seconds * Number(row[ratio].value)) },
    ]);
    return { ...row, ...Object.fromEntries(scaled) };
  };
}
