import type { Solution } from "../evidence/results.js";
import { groupBy, rowsWith, runColumns, textOf } from "./views/view.js";

/** One of the things on which two runs must agree to be comparable. */
export interface Aspect {
  readonly name: string;
  readonly verdict: "same" | "differs" | "unknown";
  /** The shared value, or each system's own. */
  readonly detail: string;
}

/** Judges the rows of the report `comparability`. What is unknown for a run is never taken to be the same. */
export function aspectsOf(rows: readonly Solution[]): Aspect[] {
  const runs = runColumns(rows);
  const names = new Map(rows.map((row) => [textOf(row, "run"), textOf(row, "system")]));
  return groupBy(rows, "aspect").map((values) => {
    const name = textOf(values[0], "aspect");
    const ofRuns = runs.map(({ node }) => {
      const own = rowsWith(values, "run", node);
      const list = (variable: string): string =>
        [...new Set(own.map((row) => textOf(row, variable)).filter(Boolean))].sort().join(", ");
      return { system: names.get(node), identity: list("value"), shown: list("shown") || list("value") || "none" };
    });
    const known = ofRuns.filter(({ identity }) => identity !== "unknown");
    const differs = new Set(known.map(({ identity }) => identity)).size > 1;
    const verdict = differs ? "differs" : known.length < ofRuns.length ? "unknown" : "same";
    const shown = [...new Set(ofRuns.map((run) => run.shown))];
    const each = [...new Set(ofRuns.map((run) => `${run.system}: ${run.shown}`))];
    return { name, verdict, detail: shown.length === 1 ? shown.join("") : each.join("; ") };
  });
}
