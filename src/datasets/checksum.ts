import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join, relative } from "node:path";
import { InputError } from "../errors.js";
import { plainBytesOf } from "./file-bytes.js";

const CHUNK_BYTES = 1 << 20;

/** @param found the SHA-256 of the file as it lies on disk and, if that differs, uncompressed */
export function checkChecksum(name: string, found: readonly string[], expected: string | undefined): void {
  if (expected === undefined || found.includes(expected.toLowerCase())) return;
  throw new InputError(
    `${name} has the SHA-256 ${found[0]}, not ${expected}`,
    "download it again, or check that the checksum is of this release of the data",
  );
}

/** Is told how many of a file's bytes have been read. */
export type OnBytes = (done: number, total: number) => void;

export interface Digest {
  readonly bytes: number;
  readonly sha256: string;
}

/** Of the large files that this process has hashed. A small one may change within one tick of a file system's clock. */
const hashed = new Map<string, Digest>();
const LARGE_BYTES = 8 * CHUNK_BYTES;

/** Tells a large file, as it is now, from any other. */
export async function stampOf(path: string): Promise<string | undefined> {
  const found = await stat(path, { bigint: true }).catch(() => undefined);
  if (!found || found.size < LARGE_BYTES) return undefined;
  return [found.dev, found.ino, found.size, found.mtimeNs, found.ctimeNs].join();
}

/** Saves `digestOf` the work. @param stamp from before the file was read */
export function noteDigest(stamp: string | undefined, { bytes, sha256 }: Digest): void {
  if (stamp) hashed.set(stamp, { bytes, sha256 });
}

/** The size and SHA-256 of a file as it lies on disk or, if `unzip`, of what it holds. */
export async function digestOf(
  path: string,
  signal?: AbortSignal,
  unzip = false,
  onRead?: (bytes: number) => void,
): Promise<Digest> {
  const stamp = unzip ? undefined : await stampOf(path);
  const known = stamp && hashed.get(stamp);
  if (known) return known;
  const hash = createHash("sha256");
  let bytes = 0;
  // Each read allocates a whole chunk, which for thousands of small files keeps the garbage collector busy.
  const chunkBytes = stamp || unzip ? CHUNK_BYTES : undefined;
  for await (const chunk of plainBytesOf(path, unzip, signal, undefined, chunkBytes)) {
    hash.update(chunk);
    bytes += chunk.length;
    onRead?.(bytes);
  }
  const digest = { bytes, sha256: hash.digest("hex") };
  noteDigest(stamp, digest);
  return digest;
}

/** Whether some files still hold what they held. @param onRead is told how many bytes of them all have been read */
export async function areIntact(
  files: readonly { path: string; sha256: string }[],
  signal?: AbortSignal,
  onRead?: (bytes: number) => void,
): Promise<boolean> {
  let done = 0;
  for (const { path, sha256 } of files) {
    const found = await digestOf(path, signal, false, (bytes) => onRead?.(done + bytes)).catch(() =>
      signal?.throwIfAborted(),
    );
    if (found?.sha256 !== sha256) return false;
    done += found.bytes;
  }
  return true;
}

/** The SHA-256 of the lines that `sha256sum` prints for the files under a folder, in the order of their paths. */
export async function folderDigest(folder: string, signal?: AbortSignal): Promise<string> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
  const hash = createHash("sha256");
  for (const path of paths.sort()) {
    // A running store may remove its temporary files under our hands.
    const digest = await digestOf(path, signal).catch((error) =>
      existsSync(path) ? Promise.reject(error) : undefined,
    );
    if (digest) hash.update(`${digest.sha256}  ${relative(folder, path)}\n`);
  }
  return hash.digest("hex");
}
