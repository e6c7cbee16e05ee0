import { link, stat, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Parser } from "n3";
import { joined, pathsOf } from "../../datasets/rdf/joined.js";
import type { RdfFile } from "../../operations/session.js";

/** Data up to this size is copied into each finding's folder. Larger data lies once beside them. */
export const COPIED_BYTES = 16 * 2 ** 20;

const concatenate = (sources: readonly string[], target: string): Promise<void> =>
  writeFile(target, joined(sources), { flag: "wx" });

/** The data of one run's findings. */
export interface FindingData {
  readonly name: "data.nt" | "data.nq";
  readonly linked: boolean;
  readonly triples: number;
  /** Puts it into a folder that is directly in the run's. */
  place(folder: string): Promise<void>;
}

export async function findingData(file: RdfFile, runFolder: string, copiedBytes = COPIED_BYTES): Promise<FindingData> {
  const name = file.named ? "data.nq" : "data.nt";
  const triples = file.triples + (file.named?.quads ?? 0);
  // A line of N-Triples is one of N-Quads too.
  const sources = pathsOf(file);
  const sizes = await Promise.all(sources.map(async (source) => (await stat(source)).size));
  if (sizes.reduce((sum, size) => sum + size) <= copiedBytes) {
    return { name, triples, linked: false, place: (folder) => concatenate(sources, join(folder, name)) };
  }
  const shared = join(runFolder, name);
  const copy = (): Promise<void> => concatenate(sources, shared);
  // A hard link takes no room, but cannot cross file systems.
  await (file.named ? copy() : link(file.path, shared).catch(copy));
  // Windows lets few users make a symbolic link.
  const place = (folder: string): Promise<void> =>
    process.platform === "win32" ? link(shared, join(folder, name)) : symlink(join("..", name), join(folder, name));
  return { name, triples, linked: true, place };
}

/** The data that a finding has to itself. */
export function ownData(bytes: Buffer): FindingData {
  const quads = new Parser({ format: "N-Quads" }).parse(bytes.toString());
  const name = quads.some(({ graph }) => graph.value) ? "data.nq" : "data.nt";
  return { name, triples: quads.length, linked: false, place: (folder) => writeFile(join(folder, name), bytes) };
}
