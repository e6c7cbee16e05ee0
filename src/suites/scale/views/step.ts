import type { Solution } from "../../../evidence/results.js";
import { type Cell, FORMATS, shortId, tickText } from "../../../reporting/table.js";
import { groupBy, isSet, textOf } from "../../../reporting/views/view.js";

const ENVELOPE = [
  ["maxRss", "bytes", "of memory"],
  ["maxDisk", "bytes", "of disk"],
  ["maxSeconds", "seconds", "a step"],
] as const;

/** The variables on which steps must agree before they share a table or a chart with another system's. */
export const SETTING = [...ENVELOPE.map(([variable]) => variable), "generator", "machine", "imported"];

export const LESSER_GREEN =
  "A green marked * is less than the contract's green, which demands a reopen and both hop queries.";

export function envelopeOf(row: Solution | undefined): string {
  const limits = ENVELOPE.flatMap(([variable, format, what]) =>
    row?.[variable] ? `${tickText(format, Number(row[variable].value))} ${what}` : [],
  );
  return limits.join(", ") || "no stated limit";
}

/** The envelope, generator and machine of a step, in sentences. */
export function settingOf(row: Solution | undefined): string {
  const origin = row?.imported
    ? "Imported: another harness ran and checked it, on an unknown machine."
    : `Machine: ${textOf(row, "cpu")} (${shortId(textOf(row, "machine"))}).`;
  return `Envelope: ${envelopeOf(row)}. Generator: ${textOf(row, "generator") || "none"}. ${origin}`;
}

/** Whether the system was put to the test: the step was neither skipped nor ended by the harness's own fault. */
export function wasTried(row: Solution): boolean {
  return !["harness_error", "out_of_envelope_skip"].includes(textOf(row, "error"));
}

/** One step for each setting among some steps. Those that never began may name no generator, and do not count. */
export function settingsOf(rows: readonly Solution[]): Solution[] {
  const tried = rows.filter(wasTried);
  return groupBy(tried.length > 0 ? tried : rows, ...SETTING).flatMap((alike) => alike.slice(0, 1));
}

export function buildOf(row: Solution | undefined): string {
  return `${textOf(row, "system")} ${textOf(row, "build")}${row?.imported ? " (imported)" : ""}`;
}

export function resultCell(row: Solution): Cell {
  if (!isSet(row, "pass")) return FORMATS.step(textOf(row, "error"));
  if (row.pastFailure) return { text: "passed after a red", tone: "muted" };
  return { text: row.shortfall ? `green* (${row.shortfall.value})` : "green" };
}

/** A store's message can run to pages. The report `steps` has all of it. */
const MAX_CAUSE = 300;

/** Why a step is not green, as the end of a sentence. */
export function causeOf(row: Solution): string {
  const cause = (textOf(row, "message") || textOf(row, "notes")).replace(/\s+/g, " ").replace(/\.? ?$/, "");
  const shown = cause.length > MAX_CAUSE ? `${cause.slice(0, MAX_CAUSE)}…` : cause;
  return `${row.phase ? ` in ${row.phase.value}` : ""}${shown && `: ${shown}`}.`;
}
