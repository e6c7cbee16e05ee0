import { stat } from "node:fs/promises";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { InputError } from "../../../errors.js";
import { printable } from "../../../printable.js";
import { plainBytesOf, unreadable, utf8Decoder } from "../../file-bytes.js";
import type { Work } from "../graph.js";
import { isGzipped } from "./formats.js";

const CHUNK_BYTES = 1 << 20;
const MAX_QUOTED = 60;

export const CUT_OFF_FIX = "download or copy it again or, if it was edited on purpose, correct the count";

/** A line of a file, for messages. */
export interface Place {
  readonly path: string;
  readonly line: number;
}

export function errorAt({ path, line }: Place, cause: string, fix: string): InputError {
  return new InputError(`${path}, line ${line}: ${cause}`, fix);
}

/** Users' text in a message. */
export function quoted(text: string): string {
  return `"${printable(text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text)}"`;
}

export function notText(path: string): InputError {
  const fix = "save it as UTF-8; name it .gz if it is gzipped, and unpack it if it is another kind of archive";
  return new InputError(`${path} is not UTF-8 text`, fix);
}

export async function sizeOf(path: string): Promise<number> {
  const found = await stat(path).catch((error) => Promise.reject(unreadable(path, error)));
  if (found.isFile()) return found.size;
  throw new InputError(`${path} is not a file`, "name one graph file, or a folder of parts such as Spark writes");
}

/** A file's unpacked bytes. Progress is counted in stored ones. */
export async function* chunksOf(path: string, work?: Work): AsyncGenerator<Buffer> {
  const total = await sizeOf(path);
  let done = 0;
  const onStored = (chunk: Buffer | string): void => {
    done += chunk.length;
  };
  for await (const chunk of plainBytesOf(path, isGzipped(path), work?.signal, onStored, CHUNK_BYTES)) {
    yield chunk;
    work?.onProgress?.("reading", done, total);
  }
}

export async function* textOf(path: string, work?: Work): AsyncGenerator<string> {
  const decode = utf8Decoder(() => notText(path));
  for await (const chunk of chunksOf(path, work)) yield decode(chunk);
  decode();
}

/** Calls `visit` for each line that is not empty, less the blanks round it. For formats that have no quotes. */
export async function eachLine(path: string, work: Work, visit: (text: string, place: Place) => void): Promise<void> {
  let line = 0;
  for await (const text of createInterface({ input: Readable.from(textOf(path, work)), crlfDelay: Infinity })) {
    line++;
    if (text.includes("\0")) throw notText(path);
    if (text.trim() !== "") visit(text.trim(), { path, line });
  }
}
