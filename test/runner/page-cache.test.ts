import { closeSync, openSync, readFileSync, readSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { dropPageCache } from "../../src/runner/page-cache.js";
import type { Connection } from "../../src/systems/system.js";
import { scratch } from "../support/cli.js";

const { signal } = new AbortController();
const dataFolder = scratch();
const onDisk = process.platform === "linux" && statfsSync(dataFolder).type !== 0x01021994;

/** The bytes that reading a file takes from the disk. */
function fetched(path: string): number {
  const soFar = () => Number(/^read_bytes: (\d+)/m.exec(readFileSync("/proc/thread-self/io", "utf8"))?.[1]);
  const [before, file] = [soFar(), openSync(path, "r")];
  readSync(file, Buffer.alloc(1 << 20));
  closeSync(file);
  return soFar() - before;
}

it.runIf(onDisk)("makes a store's files come from the disk again, whatever their names", async () => {
  const path = join(dataFolder, "it's $(a) file");
  writeFileSync(path, Buffer.alloc(1 << 20, 1));
  expect(fetched(path)).toBeLessThan(1 << 19);
  expect(await dropPageCache({ dataFolder } as Connection, signal)).toBeUndefined();
  expect(fetched(path)).toBeGreaterThanOrEqual(1 << 20);
});

it("says why it could not", async () => {
  expect(await dropPageCache({} as Connection, signal)).toContain("no files in a folder of ours");
});
