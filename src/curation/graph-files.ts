/* Which files the path of a graph stands for. */
import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { partitionsBeside } from "../datasets/graph/partitions.js";
import { graphalyticsFile, readGraphalyticsProperties } from "../datasets/graph/read/graphalytics-properties.js";
import { filesOf } from "../datasets/graph/read/parts.js";
import { isFolder } from "../datasets/rdf/files.js";
import { partsBeside } from "./graph-parts.js";

/** The files that a description names, and the answers that are named after its graph. Its reader tells of a fault. */
async function describedBy(path: string): Promise<string[]> {
  const described = await readGraphalyticsProperties(path).catch(() => undefined);
  if (!described) return [];
  const answers = (await readdir(dirname(path))).filter(
    (name) => name.replace(/-[A-Z]{2,4}(\.gz)?$/, "-") === `${described.name}-`,
  );
  return [described.vertexFile, described.edgeFile, ...answers.map((name) => join(dirname(path), name))];
}

/** Those that are read, and no others: their names are published, and with the data their content. */
export async function graphFiles(path: string): Promise<string[] | undefined> {
  if (await isFolder(path)) return undefined;
  const { nodes = [], edges = [] } = partsBeside(path) ?? (await partitionsBeside(path)) ?? {};
  const tables = ["nodes", "edges"].map((table) =>
    path.replace(/\.(?:nodes|edges)(?=\.parquet(\.gz)?$)/i, `.${table}`),
  );
  const three = /\.(properties|v|e)(\.gz)?$/i.test(path)
    ? ([".properties", ".v", ".e"] as const).map((extension) => graphalyticsFile(path, extension))
    : [];
  const described = three[0] && existsSync(three[0]) ? await describedBy(three[0]) : [];
  return [path, ...(await filesOf(path)), ...nodes, ...edges, ...tables, ...three, ...described];
}
