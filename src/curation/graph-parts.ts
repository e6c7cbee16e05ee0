import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { digestOf } from "../datasets/checksum.js";
import type { Part } from "../datasets/generator.js";
import type { EdgeBatch, Work } from "../datasets/graph/graph.js";
import { type ReadGraph, readGraph } from "../datasets/graph/read/read.js";
import type { ReadOptions } from "../datasets/graph/read/reading.js";
import { InputError } from "../errors.js";

const PART_FILE = /^(.+)\.raw-part-\d+-of-([1-9]\d*)\.((?:nodes|edges)\.parquet|edges(?:\.gz)?|tuples|weights)$/;

/** What a part's files begin with. It is padded, so that a shell's * lists the parts in order. */
export function partName(whole: string, { index, count }: Part): string {
  return `${whole}.raw-part-${String(index).padStart(String(count).length, "0")}-of-${count}`;
}

/** The Parquet files of all the parts of a generated graph. */
export interface Parts {
  /** The path that they begin with. */
  readonly whole: string;
  readonly edges: readonly string[];
  readonly nodes: readonly string[];
}

/** The parts to which a file belongs, if it is named as one. No part passes for the whole. */
export function partsBeside(path: string): Parts | undefined {
  const [, whole, digits, ending = ""] = PART_FILE.exec(path) ?? [];
  if (whole === undefined) return undefined;
  const count = Number(digits);
  if (!ending.endsWith(".parquet")) {
    throw new InputError(
      `${path} is one of ${count} parts of a generated graph, and lacks its vertices`,
      "generate the parts with --format parquet, put them in one folder, and import any of them",
    );
  }
  const parts = { whole, edges: [] as string[], nodes: [] as string[] };
  for (let index = 1; index <= count; index++) {
    for (const table of ["edges", "nodes"] as const) {
      const file = `${partName(whole, { index, count })}.${table}.parquet`;
      parts[table].push(file);
      if (existsSync(file)) continue;
      throw new InputError(
        `${path} is one of ${count} parts of a generated graph, and ${file} is missing`,
        `generate it with --part ${index}/${count} --format parquet, and put all the parts in one folder`,
      );
    }
  }
  return parts;
}

/** Every part lists all the vertices, so they have the same indexes in each. */
async function checkSameVertices([first = "", ...others]: readonly string[], signal?: AbortSignal): Promise<void> {
  const { sha256 } = await digestOf(first, signal);
  for (const other of others) {
    if ((await digestOf(other, signal)).sha256 === sha256) continue;
    throw new InputError(
      `${first} and ${other} differ, so the parts are of different graphs`,
      "generate every part with the same release, model and options",
    );
  }
}

/** The parts, one after another. Only the first is parsed at once, so `edgeCount` is an estimate. */
export async function readParts(parts: Parts, { directed }: ReadOptions, work: Work): Promise<ReadGraph> {
  await checkSameVertices(parts.nodes, work.signal);
  const [path = "", ...others] = parts.edges;
  const first = await readGraph(path, { directed }, work);
  async function* edges(): AsyncGenerator<EdgeBatch> {
    yield* first.graph.edges();
    for (const other of others) {
      const scratch = await mkdtemp(join(work.scratch, "part-"));
      yield* (await readGraph(other, { directed }, { ...work, scratch })).graph.edges();
      await rm(scratch, { recursive: true });
    }
  }
  return {
    ...first,
    graph: { ...first.graph, edgeCount: first.graph.edgeCount * parts.edges.length, edges },
    paths: [...parts.edges, ...parts.nodes],
  };
}
