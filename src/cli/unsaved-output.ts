import { judgementsIn } from "../evidence/gate.js";
import type { RunJson } from "../evidence/json.js";
import type { Unsaved } from "../evidence/unsaved.js";
import { FORMATS, type Format, type Table } from "../reporting/table.js";
import { emitJson, emitTables, textTable } from "./output.js";

function shown(format: Format, value: number | null | undefined): string {
  return value === null || value === undefined ? "" : FORMATS[format](String(value)).text;
}

function runTable({ system, version, suite, pass, checks, operations, figures, load }: RunJson): Table {
  const rows = [
    ...checks
      .filter(({ outcome }) => outcome !== "correct")
      .map(({ name, outcome, message = "" }) => [name, outcome, "", "", "", "", message]),
    ...operations.map(({ name, outcome, medianSeconds, lowSeconds, highSeconds, samples, tainted, message }) => [
      name,
      outcome,
      ...[medianSeconds, lowSeconds, highSeconds].map((time) => shown("seconds", time)),
      String(samples),
      message ?? (tainted ? "tainted" : ""),
    ]),
  ];
  const notes = Object.entries({ ...figures, ...load }).flatMap(([name, value]) =>
    typeof value === "number" ? `${name}: ${shown(name.endsWith("Seconds") ? "seconds" : "number", value)}` : [],
  );
  return {
    ...textTable(["operation", "outcome", "median", "low", "high", "samples", ""], rows, notes),
    title: `${suite} on ${system} ${version}: ${pass ? "pass" : "fail"}`,
  };
}

function gateTable(gate: NonNullable<Unsaved["gate"]>): Table {
  const rows = judgementsIn(gate).map((one) => [
    one.name,
    one.verdict,
    ...[one.ratio, one.low, one.high].map((ratio) => shown("ratio", ratio)),
  ]);
  return { ...textTable(["operation", "verdict", "ratio", "low", "high"], rows), title: `Gate: ${gate.verdict}` };
}

/** Prints results from memory, since no report can find them in the ledger. */
export function emitUnsaved({ message, runs, gate }: Unsaved, json: boolean): Promise<void> {
  if (json) return emitJson({ error: message, ...gate, runs });
  return emitTables([...runs.map(runTable), ...(gate ? [gateTable(gate)] : [])]);
}
