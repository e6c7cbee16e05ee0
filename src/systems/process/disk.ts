import { lstat, readdir, statfs } from "node:fs/promises";
import { join } from "node:path";
import { codeOf } from "../../errors.js";

/** The unit of `st_blocks`, whatever the file system's own block size. */
const BLOCK_BYTES = 512;

/** What this user may still write on a folder's disk; unknown once the folder is gone. */
export function freeBytes(folder: string): Promise<number | undefined> {
  return statfs(folder).then(
    // Some network and FUSE file systems report no size at all.
    ({ blocks, bavail, bsize }) => (blocks > 0 ? bavail * bsize : undefined),
    () => undefined,
  );
}

/**
 * The bytes allocated to the files under a folder. Sparse files count for what they take; links are not followed.
 * @param except a name in the folder itself, or a pattern for names at any depth
 */
export async function allocatedBytes(folder: string, except?: string | RegExp): Promise<number> {
  const pattern = except instanceof RegExp ? except : undefined;
  let total = 0;
  for (const name of await readdir(folder)) {
    if (name === except || pattern?.test(name)) continue;
    const path = join(folder, name);
    try {
      const entry = await lstat(path);
      if (entry.isDirectory()) total += await allocatedBytes(path, pattern);
      else if (entry.isFile()) total += entry.blocks * BLOCK_BYTES;
    } catch (error) {
      // A running store may remove its temporary files under our hands.
      if (codeOf(error) !== "ENOENT") throw error;
    }
  }
  return total;
}
