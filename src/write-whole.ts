import {
  accessSync,
  chmodSync,
  closeSync,
  constants,
  existsSync,
  fsyncSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { mkdir, open, readdir, rename, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { isPartial, partialIn, sweepPartials } from "./partial-files.js";

/** Names for what the process has open already. They can lead to a regular file, which must not be replaced. */
const DESCRIPTOR = /^\/(dev\/(stdout$|stderr$|fd\/)|proc\/)/;

/** A file that is being written, and replaces the earlier one when it is whole. A link is followed, and a pipe or device is written to. */
class Draft {
  private file?: number;
  private readonly staged?: { readonly partial: string; readonly target: string; readonly mode?: number };

  constructor(path: string) {
    const earlier = statSync(path, { throwIfNoEntry: false });
    if (earlier && (!earlier.isFile() || DESCRIPTOR.test(resolve(path)))) {
      this.file = openSync(path, "a");
      return;
    }
    if (earlier) accessSync(path, constants.W_OK);
    const target = earlier ? realpathSync(path) : path;
    this.staged = { partial: partialIn(dirname(target)), target, mode: earlier?.mode };
    this.file = openSync(this.staged.partial, "wx", earlier?.mode);
  }

  add(piece: string | Uint8Array): void {
    writeFileSync(this.file as number, piece);
  }

  /** @param flush whether it must outlast a loss of power */
  finish(flush = true): void {
    if (this.staged && flush) fsyncSync(this.file as number);
    this.close();
    if (this.staged?.mode !== undefined) chmodSync(this.staged.partial, this.staged.mode);
    if (this.staged) renameSync(this.staged.partial, this.staged.target);
  }

  /** Leaves nothing behind of a draft that was not finished. */
  discard(): void {
    if (this.staged && existsSync(this.staged.partial)) rmSync(this.staged.partial);
    this.close();
  }

  private close(): void {
    const { file } = this;
    this.file = undefined;
    if (file !== undefined) closeSync(file);
  }
}

/** Writes a file whole, or leaves the earlier one as it was. */
export function writeWhole(path: string, content: string | Uint8Array, flush = true): void {
  const draft = new Draft(path);
  try {
    draft.add(content);
    draft.finish(flush);
  } catch (error) {
    draft.discard();
    throw error;
  }
}

export type Pieces = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** As `writeWhole`, with one piece in memory at a time. */
export async function writePieces(path: string, pieces: Pieces, signal?: AbortSignal): Promise<void> {
  const draft = new Draft(path);
  try {
    for await (const piece of pieces) {
      draft.add(piece);
      // Ctrl-C is heard only between turns of the event loop.
      if (signal) await setImmediate();
      signal?.throwIfAborted();
    }
    draft.finish();
  } catch (error) {
    draft.discard();
    throw error;
  }
}

/** Makes the renames in a folder outlast a loss of power. Windows cannot open a folder, and its renames need no sync. */
export async function syncFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(path, "r");
  await folder.sync().finally(() => folder.close());
}

/** Whether a folder holds anything but unfinished writes. */
export async function isOccupied(folder: string): Promise<boolean> {
  return existsSync(folder) && !(await readdir(folder)).every(isPartial);
}

/**
 * Lets `fill` write into a temporary folder, whose contents then become those of `out`. If it throws, nothing is left.
 * @param out missing or empty; otherwise the error's code is ENOTEMPTY
 */
export async function writeWholeFolder<Result>(
  out: string,
  fill: (folder: string) => Promise<Result>,
): Promise<Result> {
  const checkEmpty = async (): Promise<void> => {
    if (await isOccupied(out)) throw Object.assign(new Error("it is not empty"), { code: "ENOTEMPTY" });
  };
  await checkEmpty();
  // A folder that exists is kept: it may be a mount point, or the one that a shell is in.
  const exists = existsSync(out);
  const parent = exists ? out : dirname(resolve(out));
  await mkdir(parent, { recursive: true });
  await sweepPartials(parent);
  const partial = partialIn(parent);
  try {
    await mkdir(partial);
    const result = await fill(partial);
    await checkEmpty();
    if (!exists) await rename(partial, out);
    else for (const name of (await readdir(partial)).sort()) await rename(join(partial, name), join(out, name));
    return result;
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
}
