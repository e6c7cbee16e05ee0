import { fstatSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, InputError, isNoRoom, messageOf } from "../errors.js";
import { printable } from "../printable.js";
import type { Table } from "../reporting/table.js";
import { scrub, scrubJson } from "../secrets/scrub.js";

/** A message for the user, on standard error. */
export function say(message: string): void {
  process.stderr.write(`${printable(scrub(message, "message"))}\n`);
}

function unwritten(place: string, error: unknown): InputError {
  // A system error's message ends in the name of the temporary file.
  const cause = codeOf(error) ? messageOf(error).replace(/, \w+( '.*)?$/s, "") : messageOf(error);
  const fix = isNoRoom(error)
    ? "free some space, or write to another disk"
    : "name a file in a folder that you can write to";
  return new InputError(`cannot write ${place}: ${cause}`, fix);
}

/** All that goes to standard output. The failure of a pipe comes later, as an event, which main.ts hears. */
export function print(text: string | Uint8Array): void {
  try {
    const target = fstatSync(1);
    // Node's stream writes to a file once, and does not look at how much of it the disk took.
    if (target.isFile() || (target.isCharacterDevice() && !process.stdout.isTTY)) writeFileSync(1, text);
    else process.stdout.write(text);
  } catch (error) {
    throw unwritten("all of the output", error);
  }
}

/** A result, on standard output or in a file, which appears whole or not at all. */
export async function emit(text: string | Uint8Array, file?: string): Promise<void> {
  if (file === undefined) return print(text);
  const { sweepPartials } = await import("../partial-files.js");
  const { writeWhole } = await import("../write-whole.js");
  await sweepPartials(dirname(file));
  try {
    writeWhole(file, text);
  } catch (error) {
    throw unwritten(file, error);
  }
  say(`wrote ${file}`);
}

export function emitJson(document: unknown, file?: string): Promise<void> {
  return emit(`${JSON.stringify(document, scrubJson, 2)}\n`, file);
}

export async function emitTables(tables: readonly Table[], file?: string): Promise<void> {
  const { terminalTables } = await import("../reporting/render/terminal.js");
  const colour = file === undefined && process.stdout.isTTY === true && process.stdout.hasColors();
  await emit(scrub(terminalTables(tables, colour), "data"), file);
}

/** A table of plain text. */
export function textTable(
  labels: readonly string[],
  rows: readonly (readonly string[])[],
  notes: string[] = [],
): Table {
  return {
    title: "",
    columns: labels.map((label) => ({ label, kind: "text" })),
    rows: rows.map((row) => row.map((text) => ({ text }))),
    notes,
  };
}
