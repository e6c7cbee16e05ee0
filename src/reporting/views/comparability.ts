import { aspectsOf } from "../comparability.js";
import { textColumns } from "../table.js";
import { runColumns, type View } from "./view.js";

const TONES = { same: undefined, differs: "failure", unknown: "muted" } as const;

/** What two or more runs have in common, and what differs besides the system. */
export const comparability: View = ({ results }, report) => {
  if (runColumns(results.bindings).length < 2) return [];
  const rows = aspectsOf(results.bindings).map(({ name, verdict, detail }) => [
    { text: name },
    { text: verdict, tone: TONES[verdict] },
    { text: detail },
  ]);

  return [{ title: report.title, columns: textColumns("aspect", "verdict", "detail"), rows, notes: report.notes }];
};
