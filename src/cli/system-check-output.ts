import { isFailure, OUTCOMES } from "../operations/operation.js";
import { printable } from "../printable.js";
import type { Finding, SystemCheck } from "../runner/system-check/check.js";
import { emit, emitTables, textTable } from "./output.js";

const unique = (texts: readonly string[]): string[] => [...new Set(texts)];

/** One row for a check on all graphs, whichever vertex it starts at. */
const rowOf = ({ name }: Finding): string => name.replace(/ from \d+/, "").replace(/^.*, reopened$/, "after reopening");

function fault({ graph, name, outcome, message, request, diff, fix }: Finding): string {
  const details = [request, diff, fix && `fix: ${fix}`].flatMap((text) => text?.split("\n") ?? []);
  return `\n${[`${name} on ${graph}: ${outcome}: ${message}`, ...details].join("\n  ")}\n`;
}

/** A table of checks by graph, then each failure in full, then the verdict. */
export async function emitSystemCheck({ system, disclosure, pass, checks }: SystemCheck): Promise<void> {
  const graphs = unique(checks.map(({ graph }) => graph));
  const rows = unique(checks.map(rowOf)).map((row) => [
    row,
    ...graphs.map((graph) => {
      const outcomes = checks.filter((each) => each.graph === graph && rowOf(each) === row).map((each) => each.outcome);
      return OUTCOMES.find((outcome) => outcomes.includes(outcome)) ?? "";
    }),
  ]);
  const notes = unique([
    ...checks.flatMap(({ outcome, message }) => (outcome === "unsupported" ? `Unsupported: ${message}` : [])),
    ...checks.flatMap(({ conversions = [] }) => conversions.map(({ reason }) => `Converted: ${reason}`)),
  ]);
  const title = `${disclosure.title} ${disclosure.version}`;
  await emitTables([{ ...textTable(["check", ...graphs], rows, notes), title }]);
  const faults = checks.filter(({ outcome }) => isFailure(outcome));
  const counts = OUTCOMES.flatMap((outcome) => {
    const count = checks.filter((each) => each.outcome === outcome).length;
    return count > 0 ? `${count} ${outcome}` : [];
  });
  const verdict = pass ? "passes" : faults.length > 0 ? "fails" : "fails, since it answered no query or task";
  await emit(printable(`${faults.map(fault).join("")}\n${system} ${verdict}: ${counts.join(", ")}\n`));
}
