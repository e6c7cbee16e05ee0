import type { Solution } from "../../../evidence/results.js";
import { cellOf, EMPTY, type Table } from "../../../reporting/table.js";
import {
  type Field,
  field,
  gridOf,
  groupBy,
  isSet,
  notesAmong,
  textOf,
  type View,
} from "../../../reporting/views/view.js";
import { buildOf, causeOf, envelopeOf, LESSER_GREEN, resultCell, settingOf, settingsOf, wasTried } from "./step.js";

const FIELDS: readonly Field[] = [
  ["SCALE", "number", (row) => ({ text: textOf(row, "scale"), node: textOf(row, "run") })],
  field("GSI", "gsi"),
  ["result", "text", resultCell],
  field("wall time", "wall", "seconds"),
  field("system", "systemSeconds", "seconds"),
  field("harness", "harnessSeconds", "seconds"),
  field("peak memory", "rss", "bytes"),
  field("disk", "disk", "bytes"),
];

const COMPARABLE: Field = [
  "Graph500-comparable",
  "text",
  (row) =>
    row.comparable ? { text: isSet(row, "comparable") ? `yes, ${cellOf(row.teps, "rate").text}` : "no" } : EMPTY,
];

/** For a ladder whose steps do not all share them. */
const SETTING_FIELDS: readonly Field[] = [
  field("generator"),
  ["envelope", "text", (row) => (wasTried(row) ? { text: envelopeOf(row) } : EMPTY)],
];

function waiting(attempts: readonly Solution[]): string {
  return attempts.length > 1 ? "No retry has got past that yet." : "It has yet to be retried.";
}

/** How a ladder ended, then whatever else kept a notch from being green. */
function story(steps: readonly Solution[]): string[] {
  const notches = groupBy(steps, "scale");
  const passed = (attempts: readonly Solution[]): boolean => attempts.some((row) => isSet(row, "pass"));
  const first = notches.flatMap((attempts) => (passed(attempts) ? [] : attempts.filter(wasTried)))[0];
  const ending = first
    ? `First failure: SCALE ${textOf(first, "scale")}, ${textOf(first, "error")}${causeOf(first)}`
    : "None of these notches ended red, so they do not show the system's limit.";
  const others = notches.flatMap((attempts) =>
    attempts.flatMap((row) => {
      const notch = `SCALE ${textOf(row, "scale")}`;
      if (row === first || isSet(row, "pass")) return [];
      if (wasTried(row))
        return `${notch} ${passed(attempts) ? "passed once, but also gave" : "gave"} ${textOf(row, "error")}${causeOf(row)}`;
      if (textOf(row, "error") !== "harness_error") return `${notch} was skipped as out of envelope${causeOf(row)}`;
      const retry = attempts.some(wasTried) ? "It was retried." : waiting(attempts);
      return `At ${notch} the harness (not the system) failed${causeOf(row)} ${retry}`;
    }),
  );
  return [ending, ...new Set(others)];
}

function ladderTable(title: string, steps: readonly Solution[]): Table {
  const settings = settingsOf(steps);
  const mixed = settings.length > 1;
  return {
    title: `${title}: ${buildOf(steps.find(wasTried) ?? steps[0])}`,
    ...gridOf(steps, [
      ...FIELDS,
      ...(steps.some((row) => row.comparable) ? [COMPARABLE] : []),
      ...(mixed ? SETTING_FIELDS : []),
    ]),
    notes: notesAmong(
      ...story(steps),
      steps.some((row) => row.pastFailure) &&
        "First-fail forbids the notches after a red one, so none of them counts as green.",
      steps.some((row) => row.shortfall) && LESSER_GREEN,
      mixed && "These steps differ in generator, envelope or machine, and are different evidence.",
      ...settings.map(settingOf),
    ),
  };
}

/** A table for each system's ladder, however many commands it took. */
export const ladder: View = ({ results }, report) =>
  groupBy(results.bindings, "ladder", "system").map((steps) => ladderTable(report.title, steps));
