import { createHash } from "node:crypto";
import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { InputError } from "../../errors.js";
import { noteDigest, type OnBytes, stampOf } from "../checksum.js";
import type { DatasetFile } from "../dataset.js";
import { checkNotPacked, plainBytesOf, unreadable, utf8Decoder } from "../file-bytes.js";
import { refuseForeign } from "./foreign.js";
import { type RdfFormat, rdfFormatOf } from "./formats.js";

/** A user's RDF file, hashed but not yet parsed. */
export interface Source {
  /** As the user typed it. */
  readonly name: string;
  readonly format: RdfFormat;
  readonly file: DatasetFile;
  readonly plainBytes: number;
  readonly plainSha256: string;
}

/** Over 300 bytes for each of the most triples that can be imported. */
const MAX_FILE_BYTES = 16e9;

/** Each read waits for another thread, so they are large. What is parsed from a small piece dies young, which costs less. */
const CHUNK_BYTES = 1 << 20;
const PIECE_BYTES = 1 << 16;

/** Hashing is quick beside parsing, so a wrong checksum or a cut-off download is found before the long work. */
export async function hashSource(name: string, signal?: AbortSignal, onProgress?: OnBytes): Promise<Source> {
  const found = await stat(name).catch((error) => Promise.reject(unreadable(name, error)));
  if (!found.isFile()) throw new InputError(`${name} is not a file`, "save it as one: a pipe cannot be read twice");
  checkNotPacked(name);
  const { format, gzipped } = rdfFormatOf(name);
  const [stored, plain] = [createHash("sha256"), createHash("sha256")];
  const checkSize = (bytes: number): void => {
    if (bytes <= MAX_FILE_BYTES) return;
    throw new InputError(`${name} holds more than 16 GB, which is the most that is read`, TOO_LARGE_FIX);
  };
  checkSize(found.size);
  const stamp = await stampOf(name);
  let [storedBytes, plainBytes] = [0, 0];
  const onStored = (bytes: Buffer | string): void => {
    if (gzipped) stored.update(bytes);
    storedBytes += bytes.length;
    onProgress?.(storedBytes, found.size);
  };
  for await (const chunk of plainBytesOf(name, gzipped, signal, onStored, CHUNK_BYTES)) {
    if (plainBytes === 0) refuseForeign(name, chunk.subarray(0, PIECE_BYTES));
    plain.update(chunk);
    plainBytes += chunk.length;
    checkSize(plainBytes);
  }
  const plainSha256 = plain.digest("hex");
  const file: DatasetFile = {
    path: resolve(name),
    format: format.name,
    ...(gzipped && { compression: "gzip" }),
    bytes: found.size,
    sha256: gzipped ? stored.digest("hex") : plainSha256,
  };
  noteDigest(stamp, file);
  return { name, format, file, plainBytes, plainSha256 };
}

export const TOO_LARGE_FIX = "import a part of it, or load it into the store yourself and query that endpoint";

/** The text of exactly the bytes that were hashed, in pieces. `onRead` is given the bytes of each. */
export async function* textOf(
  source: Source,
  onRead: (bytes: number) => void,
  signal?: AbortSignal,
): AsyncGenerator<string> {
  const fix = "save it as UTF-8 or, if it is gzipped, name it .gz";
  const decode = utf8Decoder(() => new InputError(`${source.name} is not UTF-8 text`, fix));
  const hash = createHash("sha256");
  for await (const chunk of plainBytesOf(
    source.name,
    source.file.compression === "gzip",
    signal,
    undefined,
    CHUNK_BYTES,
  )) {
    hash.update(chunk);
    for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
      const piece = chunk.subarray(at, at + PIECE_BYTES);
      onRead(piece.length);
      yield decode(piece);
    }
  }
  decode();
  if (hash.digest("hex") === source.plainSha256) return;
  throw new InputError(`${source.name} changed while it was being read`, "try again when it is complete");
}
