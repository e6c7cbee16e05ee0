import { once } from "node:events";
import { statSync } from "node:fs";
import { constants, copyFile, rename } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { PassThrough } from "node:stream";
import type { DatasetFile } from "./dataset.js";
import { type DrawOptions, type GraphGenerator, MAX_GRAPH_VERTICES, pairsOf, partRange } from "./generator.js";
import { estimateBytes, type GraphFormat } from "./graph/estimate.js";
import type { EdgeBatch, RawGraph, Work } from "./graph/graph.js";
import { Stopwatch } from "./graph/stopwatch.js";
import { type Written, writeGraph } from "./graph/write.js";
import { Staging, withScratch } from "./staging.js";

export type OutputFormat = GraphFormat | "tuples";

/** The files that a user wants of a graph. */
export interface Output {
  readonly out: string;
  /** What the files' names begin with. */
  readonly name: string;
  readonly formats: readonly OutputFormat[];
  /** For N-Triples and edge lists. */
  readonly gzip?: boolean;
}

/** What the files are made from. */
export interface Material {
  /** Called only for a format that needs it, since the largest generators can give nothing but tuples. */
  readonly graph: () => RawGraph;
  /** The nodes and edges of that graph, where they have been written already. */
  readonly parquet?: readonly DatasetFile[];
  readonly drawn?: DrawOptions & { readonly generator: GraphGenerator };
  /** The tuples, where they have been written already, into a folder within the output's. They are moved from there. */
  readonly tuples?: Written;
}

/** A name for files, from a title such as "Graph500 scale 20, seed 3". */
export function fileStem(title: string): string {
  const words = title.toLowerCase().match(/[a-z0-9]+(?:\.\d+)?/g) ?? ["graph"];
  return words.join("-").slice(0, 120);
}

function tupleBytes({ generator, part }: NonNullable<Material["drawn"]>): { pairs: number; weights: number } {
  const { start, end } = partRange(generator.tupleCount, part);
  return {
    pairs: (end - start) * (generator.vertexCount > MAX_GRAPH_VERTICES ? 16 : 8),
    weights: generator.weights ? (end - start) * 4 : 0,
  };
}

/** About how much `deliver` writes. */
export function outputBytes({ graph, drawn }: Material, { formats, gzip }: Pick<Output, "formats" | "gzip">): number {
  const others = formats.filter((format) => format !== "tuples");
  const tuples = drawn && formats.includes("tuples") ? tupleBytes(drawn) : { pairs: 0, weights: 0 };
  return tuples.pairs + tuples.weights + (others.length > 0 ? estimateBytes(graph(), { formats: others, gzip }) : 0);
}

async function writeTuples(
  { drawn }: Pick<Material, "drawn">,
  { out, name }: Pick<Output, "out" | "name">,
  work: Work,
  given?: AsyncIterable<Uint8Array>,
): Promise<Written> {
  if (!drawn) throw new Error("only a generator has tuples");
  const { generator, ...options } = drawn;
  const { pairs, weights } = tupleBytes(drawn);
  const watch = new Stopwatch("write-tuples");
  let done = 0;
  async function* watched(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      yield chunk;
      done += chunk.length;
      work.onProgress?.("writing tuples", done, pairs + weights);
    }
  }
  const kind = { format: "tuples" } as const;
  const files = await Staging.run(out, pairs + weights, async (staging) => {
    await staging.write(`${name}.tuples`, kind, given ?? watched(generator.tuples(options)));
    if (generator.weights) await staging.write(`${name}.weights`, kind, watched(generator.weights(options)));
  });
  const { start, end } = partRange(generator.tupleCount, options.part);
  return { files, steps: [watch.step("write-tuples", end - start)] };
}

/** Writes the tuples as `read` takes the generator's edges, which it must do once, so that they are drawn only once. */
export async function withTuples<Result>(
  { graph, drawn }: Material,
  output: Pick<Output, "out" | "name">,
  work: Work,
  read: (raw: RawGraph) => Promise<Result>,
): Promise<[Result, Written]> {
  const [raw, pairs, failed] = [graph(), new PassThrough({ objectMode: true }), new AbortController()];
  async function* edges(): AsyncGenerator<EdgeBatch> {
    for await (const batch of raw.edges()) {
      if (!pairs.write(pairsOf(batch))) await once(pairs, "drain", { signal: failed.signal });
      yield batch;
    }
    pairs.end();
  }
  const fail = (error: unknown): undefined => {
    failed.abort(error);
    pairs.destroy();
  };
  const chunks = pairs.iterator({ destroyOnReturn: false });
  // Both must be over before a failure is passed on, since the caller then removes their folders.
  const [result, written] = await Promise.all([
    read({ ...raw, edges }).catch(fail),
    writeTuples({ drawn }, output, { ...work, onProgress: undefined }, chunks).catch(fail),
  ]);
  failed.signal.throwIfAborted();
  return [result as Result, written as Written];
}

const LOOK_MILLISECONDS = 200;

/** The system copies a file fastest, or clones it, and says nothing meanwhile. So the copy's size is looked at. */
async function copyParquet(tables: readonly DatasetFile[], { out, name }: Output, work: Work): Promise<Written> {
  const files: DatasetFile[] = [];
  const total = tables.reduce((sum, { bytes }) => sum + bytes, 0);
  const tell = (): void => {
    const done = files.reduce((sum, { path }) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0), 0);
    work.onProgress?.("copying Parquet", done, total);
  };
  const timer = setInterval(tell, LOOK_MILLISECONDS);
  try {
    for (const table of tables) {
      work.signal?.throwIfAborted();
      const path = join(out, [name, ...basename(table.path).split(".").slice(-2)].join("."));
      files.push({ ...table, path });
      await copyFile(table.path, path, constants.COPYFILE_FICLONE);
      tell();
    }
  } finally {
    clearInterval(timer);
  }
  return { files, steps: [] };
}

async function write(format: OutputFormat, material: Material, output: Output, work: Work): Promise<Written> {
  if (format === "tuples") return material.tuples ?? writeTuples(material, output, work);
  if (format === "parquet" && material.parquet) return copyParquet(material.parquet, output, work);
  return writeGraph(material.graph(), { ...output, format }, work);
}

/** Writes each format. The files appear together at the end, or not at all. */
export function deliver(material: Material, output: Output, work: Work): Promise<Written> {
  const out = resolve(output.out);
  return withScratch(out, async (staged) => {
    const all: Written[] = [];
    for (const format of output.formats) all.push(await write(format, material, { ...output, out: staged }, work));
    work.signal?.throwIfAborted();
    const files: DatasetFile[] = [];
    for (const file of all.flatMap((written) => written.files)) {
      const path = join(out, basename(file.path));
      await rename(file.path, path);
      files.push({ ...file, path });
    }
    const triples = all.find((written) => written.triples !== undefined)?.triples;
    return { files, steps: all.flatMap(({ steps }) => steps), triples };
  });
}
