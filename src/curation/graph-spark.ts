import { readdir, rename, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { DatasetFile } from "../datasets/dataset.js";
import { attributesOf } from "../datasets/distributed/share.js";
import type { GraphGenerator } from "../datasets/generator.js";
import { sortedByName } from "../datasets/graph/columns.js";
import { hashOfBuckets } from "../datasets/graph/hash.js";
import { EMPTY_DIGEST } from "../datasets/graph/hash-buckets.js";
import { columnNames } from "../datasets/graph/parquet-footer.js";
import { partitionedGraph, partitionName } from "../datasets/graph/partitions.js";
import { fileStem } from "../datasets/graph-output.js";
import { checkRoom } from "../datasets/room.js";
import { withScratch } from "../datasets/staging.js";
import { activityRecord } from "../evidence/build.js";
import type { DatasetJson } from "../evidence/json.js";
import type { Ledger } from "../evidence/ledger.js";
import { blobsOfRecipe, generationOf, originOf } from "../evidence/records/dataset.js";
import { graphRecord, preparationOf } from "../evidence/records/graph.js";
import { sizeProfileRecord } from "../evidence/records/graph-profile.js";
import { runSparkJob, type SparkJob, type SparkResult } from "../systems/spark/generation.js";
import { recordDataset } from "./dataset-names.js";
import { weightsOf } from "./graph-generate.js";
import { readBack } from "./stored-graphs.js";

export interface SparkOptions {
  readonly master: string;
  /** A folder that every executor sees at the same path. */
  readonly out: string;
  readonly partitions?: number;
  readonly signal: AbortSignal;
}

/** A task of this many tuples fits an executor with Spark's default memory, and takes about a minute. */
const TASK_TUPLES = 2 ** 23;
const LEAST_PARTITIONS = 4;
const MOST_PARTITIONS = 2 ** 15;
/** No table of edges is smaller. A disk that cannot take even that is refused at the start. */
const LEAST_BYTES_PER_TUPLE = 2;

function jobOf(generator: GraphGenerator, { master, partitions: asked }: SparkOptions, staged: string): SparkJob {
  const { recipe, directed, vertexCount, tupleCount } = generator;
  const { vertexFields, edgeFields } = attributesOf(generator);
  const partitions =
    asked ?? Math.min(MOST_PARTITIONS, Math.max(LEAST_PARTITIONS, Math.ceil(tupleCount / TASK_TUPLES)));
  const columns = (keys: string[], fields: typeof edgeFields): string[] => [
    ...keys,
    ...columnNames(
      keys,
      fields.map(({ name }) => name),
    ),
  ];
  return {
    ...{ master, recipe, directed, vertices: vertexCount, vertexFields, edgeFields, parts: partitions, partitions },
    edgeOrder: sortedByName(edgeFields).map((field) => edgeFields.indexOf(field)),
    vertexPartitions: Math.min(partitions, Math.ceil(vertexCount / TASK_TUPLES)),
    folders: { nodes: join(staged, "nodes"), edges: join(staged, "edges") },
    columns: { nodes: columns(["id"], vertexFields), edges: columns(["source", "target"], edgeFields) },
  };
}

/** Each tuple was counted once, each edge and vertex written once, and each bucket hashed in one place. */
function checkedHash(generator: GraphGenerator, job: SparkJob, { counts, written, digests }: SparkResult): string {
  const entries = digests.flatMap((some) => Object.entries(some));
  const byBucket = new Map(entries);
  const whole =
    counts.raw === generator.tupleCount && written.vertices === job.vertices && written.edges === counts.unique;
  if (!whole || byBucket.size < entries.length) {
    throw new Error(`Spark's tasks do not add up to ${generator.title}: ${JSON.stringify({ counts, written })}`);
  }
  return hashOfBuckets(job, (bucket) => {
    const digest = byBucket.get(String(bucket));
    return digest === undefined ? EMPTY_DIGEST : Buffer.from(digest, "hex");
  });
}

/** Moves the files out of the staging folder, in place of those that an earlier command left of the same graph. */
async function delivered({ files }: SparkResult, out: string, name: string): Promise<DatasetFile[]> {
  for (const file of await readdir(out)) if (partitionedGraph(file) === name) await rm(join(out, file));
  const moved: DatasetFile[] = [];
  for (const table of ["nodes", "edges"] as const) {
    for (const [at, file] of files[table].entries()) {
      const path = join(out, partitionName(name, table, at + 1, files[table].length));
      await rename(file.path, path);
      moved.push({ ...file, path, format: "parquet" });
    }
  }
  return moved;
}

/** Has Spark draw, clean, write and hash a graph, and records it. No edge passes through this process. */
export async function generateOnSpark(
  ledger: Ledger,
  generator: GraphGenerator,
  options: SparkOptions,
): Promise<{ json: DatasetJson; warnings: readonly string[] }> {
  const [started, out] = [new Date(), resolve(options.out)];
  await checkRoom(
    [{ folder: out, bytes: generator.tupleCount * LEAST_BYTES_PER_TUPLE }],
    "name a larger disk with --out",
  );
  await ledger.create();
  const { job, result, hash, files } = await withScratch(out, async (staged) => {
    const job = jobOf(generator, options, staged);
    const result = await runSparkJob(job, ledger.leftovers, options.signal);
    const hash = checkedHash(generator, job, result);
    return { job, result, hash, files: await delivered(result, out, fileStem(generator.title)) };
  });

  const { counts, seconds, isolatedVertices } = result;
  const { directed, vertices, vertexFields, edgeFields } = job;
  const outline = {
    directed,
    vertices: { count: vertices, columns: vertexFields },
    edgeCount: counts.unique,
    edgeFields,
  };
  const dataset = graphRecord(outline, hash);
  const steps = Object.entries(seconds).map(([name, time]) => ({ name, seconds: time }));
  const origin = activityRecord({
    ...generationOf(generator.recipe),
    "assay:generatedOn": `Apache Spark ${result.version}, ${job.partitions} partitions`,
    ...originOf(dataset, files, started, new Date()),
    ...preparationOf({ counts, steps, ordering: "default", weights: weightsOf(generator, job) }),
  });
  const size = sizeProfileRecord(dataset, { directed, vertices, edges: counts.unique }, isolatedVertices);
  const evidence = { dataset, records: [dataset, size, origin], blobs: blobsOfRecipe(generator.recipe) };
  const { title, warnings } = await recordDataset(ledger, evidence, files, generator.title);
  return { json: { ...(await readBack(ledger, origin)).json, title, files }, warnings };
}
