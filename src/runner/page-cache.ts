import { execFile } from "node:child_process";
import { statfs } from "node:fs/promises";
import { promisify } from "node:util";
import type { Connection } from "../systems/system.js";

/** The `f_type` of tmpfs and ramfs, whose only copy of a file is the page cache's. */
const IN_MEMORY = [0x01021994, 0x858458f6];

/** GNU dd's `nocache` is posix_fadvise, which needs no root. Only pages that have been written out can go. */
const EVICT =
  'for file; do sync -d "$file" && dd if="$file" iflag=nocache count=0 status=none || [ ! -e "$file" ] || exit; done';

/**
 * Drops a store's own files from the operating system's page cache, and no other program's. Pages that the store has
 * mapped stay. @returns why that could not be done
 */
export async function dropPageCache({ dataFolder }: Connection, signal: AbortSignal): Promise<string | undefined> {
  if (!dataFolder) return "the system keeps no files in a folder of ours";
  if (process.platform !== "linux") return "that is done only on Linux";
  try {
    if (IN_MEMORY.includes((await statfs(dataFolder)).type))
      return "the scratch folder is in memory; set TMPDIR to a disk";
    const find = [dataFolder, "-ignore_readdir_race", "-type", "f", "-exec", "sh", "-c", EVICT, "sh", "{}", "+"];
    await promisify(execFile)("find", find, { signal });
    return undefined;
  } catch {
    signal.throwIfAborted();
    return "GNU sync and dd are missing, or cannot read the system's files";
  }
}
