import type { z } from "zod";
import { GRAPH_FILE_FORMATS } from "../datasets/graph/read/formats.js";
import { choice, type Flag, list, option, text, toggle } from "../options/schema.js";
import type { ImportOptions } from "./dataset-import.js";

/** Of an option that names a graph. */
export const graphInput = {
  input: "data",
  files: async (path) => (await import("./graph-files.js")).graphFiles(path),
} as const satisfies Partial<Flag>;

/** The options of whatever reads a graph file. */
export const graphReading = {
  directed: option(toggle.optional(), { about: "a graph file's edges have directions", conflicts: ["undirected"] }),
  undirected: option(toggle.optional(), { about: "they have none (default: as the file says)" }),
  format: option(choice(...GRAPH_FILE_FORMATS).optional(), {
    value: "<format>",
    about: `a graph file's format: ${GRAPH_FILE_FORMATS.join(", ")} (default: by its name and first lines)`,
  }),
  nodes: option(text.optional(), {
    value: "<file>",
    about: "a table of the vertices and their attributes",
    input: "data",
    files: graphInput.files,
  }),
  columns: option(list(text).optional(), {
    value: "<source,target>",
    about: "the names of the two columns that hold an edge's ends",
  }),
};

export type GraphReading = z.output<z.ZodObject<typeof graphReading>>;

export function directedOf({
  directed,
  undirected,
}: Pick<GraphReading, "directed" | "undirected">): boolean | undefined {
  return undirected ? false : directed;
}

export function importOptionsOf({ format, nodes, columns, ...direction }: GraphReading): ImportOptions {
  return { directed: directedOf(direction), format, nodes, columns };
}
