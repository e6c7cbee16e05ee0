import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { DatasetFile, Recipe } from "../../datasets/dataset.js";
import type { Attributes } from "../../datasets/distributed/share.js";
import { InputError } from "../../errors.js";
import type { EdgeCounts } from "../../evidence/records/graph.js";
import { packageFile } from "../../package.js";
import { Supervisor } from "../process/supervisor.js";
import { locatePython } from "../python/system.js";
import { reachMaster } from "./master.js";
import { SPARK } from "./packaging.js";

export type Tables<Value> = Readonly<Record<"nodes" | "edges", Value>>;

/** What generate.py is to do. */
export interface SparkJob extends Attributes {
  readonly master: string;
  readonly recipe: Recipe;
  readonly directed: boolean;
  readonly vertices: number;
  /** The places of the edge attributes, in the order in which duplicates are compared. */
  readonly edgeOrder: readonly number[];
  readonly parts: number;
  readonly partitions: number;
  readonly vertexPartitions: number;
  readonly folders: Tables<string>;
  readonly columns: Tables<readonly string[]>;
}

export interface SparkResult {
  readonly version: string;
  readonly counts: EdgeCounts;
  /** The rows that the files hold. */
  readonly written: { readonly vertices: number; readonly edges: number };
  readonly isolatedVertices: number;
  /** Of each task, by bucket. */
  readonly digests: readonly Readonly<Record<string, string>>[];
  readonly files: Tables<readonly Omit<DatasetFile, "format">[]>;
  readonly seconds: Readonly<Record<string, number>>;
}

/** Runs a job's driver on this machine. Every executor must have Node.js and this package at the same paths. */
export async function runSparkJob(job: SparkJob, leftovers: string, signal: AbortSignal): Promise<SparkResult> {
  await reachMaster(job.master);
  const { python } = await locatePython("spark", SPARK, { binary: process.env.PYSPARK_DRIVER_PYTHON });
  const supervisor = await Supervisor.open("spark", leftovers);
  const result = await supervisor.starting(signal, async () => {
    const file = join(supervisor.folder, "job.json");
    const command = [process.execPath, packageFile("dist/src/datasets/distributed/task.js")];
    await writeFile(file, JSON.stringify({ ...job, command }));
    const driver = {
      command: [python, "-B", packageFile("src/systems/spark/generate.py"), file],
      cwd: supervisor.folder,
      env: { SPARK_LOCAL_DIRS: process.env.SPARK_LOCAL_DIRS ?? supervisor.folder },
    };
    const child = await supervisor.spawn(driver, (started) => started);
    const ended = await child.ended;
    signal.throwIfAborted();
    const outcome: { result?: SparkResult; failure?: string } = JSON.parse(await readFile(file, "utf8"));
    if (outcome.result) return outcome.result;
    throw new InputError(
      outcome.failure ? `Spark failed: ${outcome.failure}` : child.explain(`Spark's driver ${ended}`),
      "nothing was recorded; mend the cluster and run the same command again (docs/guides/datasets.md says what executors need)",
    );
  });
  await supervisor.stop();
  return result;
}
