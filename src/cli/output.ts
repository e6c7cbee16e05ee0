import { once } from "node:events";
import { fstatSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setImmediate } from "node:timers/promises";
import { codeOf, InputError, isNoRoom, messageOf } from "../errors.js";
import { printable } from "../printable.js";
import type { Table } from "../reporting/table.js";
import { scrub, scrubJson } from "../secrets/scrub.js";
import type { Pieces } from "../write-whole.js";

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

/** Keeps pace with the reader, and stops when that has gone. */
async function printPieces(pieces: Pieces): Promise<void> {
  const gone = new AbortController();
  const leave = (): void => gone.abort();
  process.stdout.once("error", leave);
  try {
    for await (const piece of pieces) {
      print(piece);
      await setImmediate();
      if (process.stdout.writableNeedDrain) await once(process.stdout, "drain", { signal: gone.signal }).catch(leave);
      if (gone.signal.aborted) return;
    }
  } finally {
    process.stdout.off("error", leave);
  }
}

/** As `emit`, for a result that is written while it is made. */
export async function emitPieces(pieces: Pieces, file?: string, signal?: AbortSignal): Promise<void> {
  if (file === undefined) return printPieces(pieces);
  const { sweepPartials } = await import("../partial-files.js");
  const { writePieces } = await import("../write-whole.js");
  await sweepPartials(dirname(file));
  let unmade = false;
  async function* made(): AsyncGenerator<string | Uint8Array> {
    try {
      yield* pieces;
    } catch (error) {
      unmade = true;
      throw error;
    }
  }
  await writePieces(file, made(), signal).catch((error) => {
    throw unmade || signal?.aborted ? error : unwritten(file, error);
  });
  say(`wrote ${file}`);
}

/** A result, on standard output or in a file, which appears whole or not at all. */
export async function emit(text: string | Uint8Array, file?: string): Promise<void> {
  return file === undefined ? print(text) : emitPieces([text], file);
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
