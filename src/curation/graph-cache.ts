import { readFile, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { areIntact } from "../datasets/checksum.js";
import type { DatasetFile, Recipe } from "../datasets/dataset.js";
import type { Graph, Work } from "../datasets/graph/graph.js";
import type { ProfilePart } from "../datasets/graph/profile.js";
import { type Written, writeGraph } from "../datasets/graph/write.js";
import { withScratch } from "../datasets/staging.js";
import type { Ledger } from "../evidence/ledger.js";
import { sha256 } from "../evidence/record.js";
import { packageVersion } from "../package.js";
import type { Watch } from "./watch.js";

export function scratchFolder(ledger: Ledger): string {
  return ledger.path("cache", "scratch");
}

/** Lends scratch room in the ledger's cache, and takes back what killed processes left there. */
export async function working<Result>(
  ledger: Ledger,
  { signal, onProgress }: Watch,
  task: (work: Work) => Promise<Result>,
): Promise<Result> {
  await ledger.create();
  return withScratch(scratchFolder(ledger), (scratch) => task({ scratch, signal, onProgress }));
}

function readJson<Content>(path: string): Promise<Content | undefined> {
  return readFile(path, "utf8")
    .then(JSON.parse)
    .catch(() => undefined);
}

function folderOf(ledger: Ledger, contentHash: string): string {
  return ledger.path("cache", "graphs", basename(contentHash).replace("graph1:", ""));
}

/** Written after the tables, so a folder without it holds no graph. */
const MANIFEST = "files.json";

/** A graph's Parquet files, nodes first, if the cache has them as they were written. */
export async function cachedTables(
  ledger: Ledger,
  contentHash: string,
  { signal, onProgress }: Watch,
): Promise<DatasetFile[] | undefined> {
  const folder = folderOf(ledger, contentHash);
  const listed = await readJson<DatasetFile[]>(join(folder, MANIFEST));
  const files = listed?.map((file) => ({ ...file, path: join(folder, basename(file.path)) }));
  const total = files?.reduce((sum, { bytes }) => sum + bytes, 0) ?? 0;
  return files && (await areIntact(files, signal, (done) => onProgress?.("checking the cache", done, total)))
    ? files
    : undefined;
}

/** Writes a graph into the cache, unless it is there. */
export async function keepGraph(
  ledger: Ledger,
  graph: Graph,
  { contentHash, name }: { contentHash: string; name: string },
  work: Work,
): Promise<Written> {
  const files = await cachedTables(ledger, contentHash, work);
  if (files) return { files, steps: [] };
  const out = folderOf(ledger, contentHash);
  const written = await writeGraph(graph, { out, name, format: "parquet" }, work);
  await ledger.write(join(out, MANIFEST), JSON.stringify(written.files));
  return written;
}

/** How to make the rest of a graph whose tables have not been written yet. */
export interface Deferral {
  readonly recipe: Recipe;
  readonly skipProfile?: readonly ProfilePart[];
}

function deferralPath(ledger: Ledger, contentHash: string): string {
  return join(folderOf(ledger, contentHash), "deferred.json");
}

export function deferral(ledger: Ledger, contentHash: string): Promise<Deferral | undefined> {
  return readJson(deferralPath(ledger, contentHash));
}

/** Notes what is left to do for a graph, or that nothing is. */
export function defer(ledger: Ledger, contentHash: string, left: Deferral | undefined): Promise<void> {
  const path = deferralPath(ledger, contentHash);
  return left ? ledger.write(path, JSON.stringify(left)) : rm(path, { force: true });
}

/** What came of a request for a graph, so that the same request need not be worked through again. */
export interface Memo {
  /** The node of the activity. */
  readonly origin: string;
  /** The files that were read. The memo holds while they stay as they are. */
  readonly sources: readonly Pick<DatasetFile, "path" | "sha256">[];
  readonly warnings: readonly string[];
}

function memoPath(ledger: Ledger, request: unknown): string {
  return ledger.path("cache", "requests", sha256(JSON.stringify([packageVersion, request])));
}

export function remember(ledger: Ledger, request: unknown, memo: Memo): Promise<void> {
  return ledger.write(memoPath(ledger, request), JSON.stringify(memo));
}

export async function recall(ledger: Ledger, request: unknown, signal?: AbortSignal): Promise<Memo | undefined> {
  const memo = await readJson<Memo>(memoPath(ledger, request));
  return memo && (await areIntact(memo.sources, signal)) ? memo : undefined;
}
