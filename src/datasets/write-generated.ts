import { createHash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import type { Dataset } from "./dataset.js";
import { compressed } from "./gzip.js";
import type { GraphTable, RdfGenerator } from "./rdf-generator.js";
import { Staging, withScratch } from "./staging.js";

export interface GenerateOptions {
  /** A folder; it is made if need be. */
  readonly out: string;
  /** With none, the data is only hashed and counted. */
  readonly formats: readonly ("ntriples" | "parquet")[];
  /** For the N-Triples. */
  readonly gzip: boolean;
  readonly signal?: AbortSignal;
  readonly onProgress?: (done: number, total: number) => void;
}

/** Writes and hashes a generator's data. Its files appear together at the end, or not at all. */
export async function writeGenerated(generator: RdfGenerator, options: GenerateOptions): Promise<Dataset> {
  const { title, stem, recipe, expectedBytes, expectedGzipBytes = expectedBytes / 3, companions = [] } = generator;
  const { out, formats, gzip, signal, onProgress } = options;
  signal?.throwIfAborted();
  const [ntriples, parquet] = [formats.includes("ntriples"), formats.includes("parquet")];
  const own = parquet ? await generator.tables?.() : [];
  const total = (own ?? [generator]).reduce((sum, { steps }) => sum + steps, generator.steps);
  let [done, triples, sha256] = [0, 0, ""];
  const advance = (steps: number): void => {
    done += steps;
    onProgress?.(Math.min(done, total), total);
    signal?.throwIfAborted();
  };

  async function* stream(also?: (bytes: Uint8Array) => void): AsyncGenerator<Uint8Array> {
    for (const chunk of generator.chunks()) {
      triples += chunk.triples;
      advance(chunk.steps);
      also?.(chunk.bytes);
      yield chunk.bytes;
      await setImmediate();
    }
  }
  async function* paced(chunks: Iterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for (const bytes of chunks) {
      advance(0);
      yield bytes;
    }
  }
  /** Gives the hash of the plain bytes. They are made even when no file is wanted, since the content hash covers them. */
  async function write(
    staging: Staging,
    name: string,
    chunks: AsyncIterable<Uint8Array>,
    kept = true,
  ): Promise<string> {
    if (kept && !gzip) return (await staging.write(`${name}.nt`, { format: "ntriples" }, chunks)).sha256;
    const hash = createHash("sha256");
    if (kept)
      await staging.write(`${name}.nt.gz`, { format: "ntriples", compression: "gzip" }, compressed(chunks, hash));
    else for await (const bytes of chunks) hash.update(bytes);
    return hash.digest("hex");
  }
  async function writeTables(staging: Staging, tables: readonly GraphTable[]): Promise<void> {
    for (const { name, batches, rowsPerGroup, groupBytes } of tables) {
      const { parquetChunks } = await import("./parquet.js");
      await staging.write(
        `${stem}.${name}.parquet`,
        { format: "parquet" },
        parquetChunks(batches(advance), rowsPerGroup, { groupBytes }),
      );
    }
  }
  async function writeTriples(staging: Staging, also?: (bytes: Uint8Array) => void): Promise<void> {
    sha256 = await write(staging, stem, stream(also), ntriples);
    if (formats.length === 0) return;
    for (const companion of companions) await write(staging, `${stem}.${companion.suffix}`, paced(companion.chunks()));
  }

  // The Parquet files come to about as much as the compressed N-Triples, and their scratch files as the plain ones.
  const room =
    (ntriples ? (gzip ? expectedGzipBytes : expectedBytes) : 0) +
    (parquet ? expectedGzipBytes : 0) +
    (own ? 0 : expectedBytes);
  const files = await Staging.run(out, room, async (staging) => {
    if (own) {
      await writeTriples(staging);
      await writeTables(staging, own);
    } else {
      const { TripleTables } = await import("./triple-tables.js");
      await withScratch(out, async (scratch) => {
        const tables = new TripleTables(scratch, generator);
        await writeTriples(staging, (bytes) => tables.add(bytes));
        await writeTables(staging, await tables.finish(advance));
      });
    }
    signal?.throwIfAborted();
  });
  return { title, contentHash: `rdf1:${sha256}`, triples, files, recipe };
}
