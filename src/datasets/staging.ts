import { createHash } from "node:crypto";
import { type FileHandle, mkdir, open, rename, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { codeOf, InputError, isNoRoom, messageOf } from "../errors.js";
import { partialIn, sweepPartials } from "../partial-files.js";
import { syncFolder } from "../write-whole.js";
import type { DatasetFile } from "./dataset.js";
import { checkRoom } from "./room.js";

/** The disk is asked to catch up this often, so that it works while we generate, and the last sync is short. */
const SYNC_BYTES = 32 << 20;

const NO_ROOM_FIX = "use a smaller --scale, free some space, or write to another disk";

type FileKind = Pick<DatasetFile, "format" | "compression">;

/** Files that are written under temporary names, and get their own only when all of them are complete and on disk. */
export class Staging {
  private readonly staged: { temporary: string; file: DatasetFile }[] = [];
  private readonly temporaries: string[] = [];

  private constructor(private readonly folder: string) {}

  /**
   * Lets `fill` write files into `out`, then publishes them. If it throws, nothing of them is left.
   * @param expectedBytes refused at once if the disk has less room
   */
  static async run(
    out: string,
    expectedBytes: number,
    fill: (staging: Staging) => Promise<void>,
  ): Promise<DatasetFile[]> {
    const staging = new Staging(resolve(out));
    try {
      await prepare(staging.folder);
      await checkRoom([{ folder: staging.folder, bytes: expectedBytes }], NO_ROOM_FIX);
      await fill(staging);
      return await staging.publish();
    } catch (error) {
      await Promise.allSettled(staging.temporaries.map((path) => rm(path, { force: true })));
      throw explained(error, out);
    }
  }

  /** Writes a file. A chunk's memory may be used again once the chunk after the next is asked for. */
  async write(name: string, kind: FileKind, chunks: AsyncIterable<Uint8Array>): Promise<DatasetFile> {
    const temporary = partialIn(this.folder);
    this.temporaries.push(temporary);
    const handle = await open(temporary, "wx");
    try {
      const file = { path: join(this.folder, name), ...kind, ...(await pour(chunks, handle)) };
      this.staged.push({ temporary, file });
      return file;
    } finally {
      await handle.close();
    }
  }

  private async publish(): Promise<DatasetFile[]> {
    for (const { temporary, file } of this.staged) await rename(temporary, file.path);
    await syncFolder(this.folder);
    return this.staged.map(({ file }) => file);
  }
}

/** Makes a folder, and removes what a killed process of this machine left in it. */
async function prepare(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  await sweepPartials(folder);
}

/** Lends `work` an empty folder within `parent`, and removes it however the work ends. */
export async function withScratch<Result>(parent: string, work: (scratch: string) => Promise<Result>): Promise<Result> {
  const scratch = partialIn(parent);
  try {
    await prepare(parent);
    await mkdir(scratch);
  } catch (error) {
    throw explained(error, parent);
  }
  try {
    return await work(scratch);
  } catch (error) {
    throw isNoRoom(error) ? explained(error, parent) : error;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Each chunk is written while the next is made. */
async function pour(chunks: AsyncIterable<Uint8Array>, handle: FileHandle): Promise<{ bytes: number; sha256: string }> {
  const hash = createHash("sha256");
  const failures: unknown[] = [];
  const note = (error: unknown): void => void failures.push(error);
  let [bytes, synced] = [0, 0];
  let writing: Promise<void> | undefined;
  let syncing: Promise<void> | undefined;
  try {
    for await (const chunk of chunks) {
      hash.update(chunk);
      await writing;
      if (failures.length > 0) break;
      writing = writeAll(handle, chunk).catch(note);
      bytes += chunk.length;
      if (!syncing && bytes - synced >= SYNC_BYTES) {
        synced = bytes;
        syncing = handle
          .datasync()
          .catch(note)
          .finally(() => {
            syncing = undefined;
          });
      }
    }
  } finally {
    await Promise.all([writing, syncing]);
  }
  if (failures.length > 0) throw failures[0];
  await handle.sync();
  return { bytes, sha256: hash.digest("hex") };
}

/** A disk that is nearly full takes part of a write before it refuses the rest. */
async function writeAll(handle: FileHandle, chunk: Uint8Array): Promise<void> {
  for (let at = 0; at < chunk.length; ) at += (await handle.write(chunk, at)).bytesWritten;
}

const NOT_WRITABLE = ["EACCES", "EPERM", "EROFS", "ENOTDIR", "EEXIST", "EISDIR", "ENOENT", "ENAMETOOLONG", "ELOOP"];

function explained(error: unknown, out: string): unknown {
  const code = codeOf(error) ?? "";
  if (isNoRoom(error)) {
    return new InputError(
      `${out} ran out of room while the data was written (${code}); the unfinished files were removed`,
      NO_ROOM_FIX,
    );
  }
  if (NOT_WRITABLE.includes(code)) {
    return new InputError(`cannot write to ${out}: ${messageOf(error)}`, "choose a folder that you may write to");
  }
  return error;
}
