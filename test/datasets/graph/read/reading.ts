import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { valueAt } from "../../../../src/datasets/graph/columns.js";
import { type Column, idOfVertex } from "../../../../src/datasets/graph/graph.js";
import { collect } from "../../../../src/datasets/graph/memory.js";
import { readGraph } from "../../../../src/datasets/graph/read/read.js";
import type { ReadOptions } from "../../../../src/datasets/graph/read/reading.js";
import { InputError } from "../../../../src/errors.js";
import { scratch } from "../../../support/cli.js";

export type Files = Record<string, string | Uint8Array>;

export function folderWith(files: Files): string {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    if (!name.endsWith("/")) writeFileSync(join(folder, name), content);
  }
  return folder;
}

const attributes = (columns: readonly Column[], row: number): string =>
  columns
    .filter((column) => !column.missing?.[row])
    .map(
      (column) =>
        ` ${column.name}=${column.type === "string" ? JSON.stringify(column.values[row]) : valueAt(column, row)}`,
    )
    .join("");

/** Reads the first of some files, and spells out its graph: "1" is a vertex, and "1>2 weight=3" an edge. */
export async function read(files: Files, options: ReadOptions = {}) {
  const folder = folderWith(files);
  const nodes = options.nodes && join(folder, options.nodes);
  const path = join(folder, Object.keys(files)[0] as string);
  const { graph, warnings, paths, ...rest } = await readGraph(path, { ...options, nodes }, { scratch: folder });
  const { vertices, directed } = graph;
  const { sources, targets, columns } = await collect(graph);
  const local = (text: string) => text.replaceAll(`${folder}/`, "");
  const id = (index?: number) => idOfVertex(vertices, index as number);
  return {
    ...rest,
    graph,
    folder,
    directed,
    vertices: Array.from({ length: vertices.count }, (_, index) => id(index) + attributes(vertices.columns, index)),
    edges: Array.from(sources, (source, row) => `${id(source)}>${id(targets[row])}${attributes(columns, row)}`),
    warnings: warnings.map(local).join("\n"),
    paths: paths.map(local),
  };
}

/** The message and the fix with which some files are refused. */
export async function refusal(files: Files, options: ReadOptions = {}): Promise<string> {
  const error = await read(files, options).then(
    ({ edges }) => new Error(`read as ${edges}`),
    (thrown) => thrown,
  );
  if (!(error instanceof InputError)) throw error;
  return `${error.message}; ${error.fix}`;
}
