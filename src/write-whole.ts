import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { mkdir, open, readdir, rename, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { isPartial, partialIn, sweepPartials } from "./partial-files.js";

/** Names for what the process has open already. They can lead to a regular file, which must not be replaced. */
const DESCRIPTOR = /^\/(dev\/(stdout$|stderr$|fd\/)|proc\/)/;

/**
 * Writes a file whole, or leaves the earlier one as it was. A link is followed, and a pipe or device is written to.
 * @param flush whether it must outlast a loss of power
 */
export function writeWhole(path: string, content: string | Uint8Array, flush = true): void {
  const earlier = statSync(path, { throwIfNoEntry: false });
  if (earlier && (!earlier.isFile() || DESCRIPTOR.test(resolve(path)))) {
    writeFileSync(path, content, { flag: "a" });
    return;
  }
  if (earlier) accessSync(path, constants.W_OK);
  const target = earlier ? realpathSync(path) : path;
  const partial = partialIn(dirname(target));
  try {
    writeFileSync(partial, content, { flag: "wx", mode: earlier?.mode, flush });
    if (earlier) chmodSync(partial, earlier.mode);
    renameSync(partial, target);
  } catch (error) {
    if (existsSync(partial)) rmSync(partial);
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
