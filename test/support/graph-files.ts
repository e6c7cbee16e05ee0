import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "./cli.js";

/** A cycle of three arcs with one returned, a tail, a loop on a vertex of its own, and a repeated arc. */
export const EDGES = "1 2\n2 3\n3 1\n2 1\n3 5\n9 9\n1 2\n";

export function saved(name: string, content: string | Uint8Array): string {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  return path;
}

/** The files under a folder, but for those that every ledger has. */
export function filesLeftIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
    (name) => statSync(join(folder, name)).isFile() && !/^(FORMAT|\.git\w+|cache.catalogue.*)$/.test(name),
  );
}
