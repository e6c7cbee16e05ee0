import { readdir, stat } from "node:fs/promises";
import { dirname, join, relative, resolve, sep } from "node:path";
import { companionsOf } from "../../curation/graph-import.js";
import { digestOf } from "../../datasets/checksum.js";
import { unreadable } from "../../datasets/file-bytes.js";
import { readGraphalyticsProperties } from "../../datasets/graph/read/graphalytics-properties.js";
import { listFolder } from "../../datasets/tables/layout.js";
import { sha256 } from "../../evidence/record.js";
import { publicArgument } from "../../secrets/urls.js";
import { Listing } from "../../suites/queries/listing.js";
import type { Config } from "../../systems/config.js";
import type { Campaign, Comparison } from "./file.js";

/** The options of `assay run` that name what a run reads. The argument of `run queries` does too. */
const INPUT = /^--(data|nodes|model|matrix|expected|expected-after|queries|driver)=(.*)$/s;
/** These read a graph, whose vertices or answers may be in files beside the one that is named. */
const GRAPH_SUITES = ["analytics", "graphalytics", "inva"];

async function besideGraph(path: string): Promise<string[]> {
  const companions = (await companionsOf(path)).map((name) => join(dirname(path), name));
  // A fault in the description is for the cell's own command to tell.
  const described = /\.properties$/i.test(path) ? await readGraphalyticsProperties(path).catch(() => {}) : undefined;
  if (!described) return companions;
  const answers = (await readdir(dirname(path))).filter((name) => name.startsWith(`${described.name}-`));
  return [...companions, described.vertexFile, described.edgeFile, ...answers.map((name) => join(dirname(path), name))];
}

/** The files that one word of a command stands for. An id, a URL or a missing file gives none. */
async function filesOf(word: string, suite: string, folder: string): Promise<string[]> {
  const [, option, value = word.startsWith("--") ? undefined : word] = INPUT.exec(word) ?? [];
  if (value === undefined) return [];
  const path = resolve(folder, value);
  const found = await stat(path).catch(() => undefined);
  if (!found) return [];
  if (found.isFile() && suite === "queries" && option === undefined) {
    const { directory, files } = new Listing(path);
    return files.map((file) => join(directory, file));
  }
  if (found.isFile() && option !== "driver")
    return option === "data" && GRAPH_SUITES.includes(suite) ? [path, ...(await besideGraph(path))] : [path];
  const root = found.isFile() ? dirname(path) : path;
  return (await listFolder(root)).names.map((name) => join(root, name));
}

async function contentOf(path: string, signal: AbortSignal): Promise<string | undefined> {
  if (!(await stat(path).catch(() => undefined))?.isFile()) return undefined;
  const digest = digestOf(path, signal).catch((error) => Promise.reject(signal.reason ?? unreadable(path, error)));
  return (await digest).sha256;
}

/**
 * Adds to each comparison what it reads besides its command: the hash of its files, and its systems' entries.
 * @param apart paths that are no input even if they lie in an input's folder, such as the ledger
 */
export async function withInputs(
  campaign: Campaign,
  config: Config,
  apart: readonly string[],
  signal: AbortSignal,
): Promise<Campaign> {
  const contents = new Map<string, string | undefined>();
  const isApart = (path: string): boolean => apart.some((each) => `${path}${sep}`.startsWith(resolve(each) + sep));
  const comparisons: Comparison[] = [];
  for (const comparison of campaign.comparisons) {
    const files: string[][] = [];
    for (const word of comparison.args) {
      for (const path of await filesOf(word, comparison.suite, campaign.folder)) {
        if (!contents.has(path)) contents.set(path, isApart(path) ? undefined : await contentOf(path, signal));
        const content = contents.get(path);
        if (content) files.push([relative(campaign.folder, path).replaceAll(sep, "/"), content]);
      }
    }
    const entries = comparison.systems.flatMap((name) => {
      const entry = config.systems.get(name);
      const told = (_: string, value: unknown): unknown => (typeof value === "string" ? publicArgument(value) : value);
      return entry ? [[name, sha256(JSON.stringify({ ...entry, folder: undefined }, told))] as const] : [];
    });
    const inputs = files.length > 0 ? sha256(JSON.stringify(files)) : undefined;
    comparisons.push({ ...comparison, inputs, entries: new Map(entries) });
  }
  return { ...campaign, comparisons };
}
