/** One measurement of generation, in a process of its own: `generation-child.js CONTENDER SCALE FOLDER`. */

import { createHash } from "node:crypto";
import { closeSync, fsyncSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Parser, Writer } from "n3";
import { remarkGenerator } from "../src/datasets/remark/generate.js";
import { loadModel } from "../src/datasets/remark/model.js";
import { ntriplesChunks } from "../src/datasets/remark/ntriples.js";
import { planOf } from "../src/datasets/remark/plan.js";
import { remarkData } from "../src/datasets/remark/remark-data.js";
import { writeGenerated } from "../src/datasets/write-generated.js";
import { peakMegabytes } from "./peak-memory.js";

/** Our generator into a file, the same only hashed, n3's Writer into a file, or ready-made bytes into a file. */
export type Contender = "file" | "sink" | "n3" | "bytes";

export interface Measurement {
  readonly triples: number;
  readonly sha256: string;
  readonly seconds: number;
  readonly cpuSeconds: number;
  readonly peakMegabytes: number;
}

const SEED = "1";
const [contender, scaleText, out] = process.argv.slice(2) as [Contender, string, string];
const scale = Number(scaleText);
const model = await loadModel();
const clock = { seconds: 0, cpuSeconds: 0 };

async function timed<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  const [start, cpuStart] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(cpuStart);
  clock.seconds += (performance.now() - start) / 1e3;
  clock.cpuSeconds += (user + system) / 1e6;
  return result;
}

async function generator(): Promise<{ triples: number; sha256: string }> {
  const formats = contender === "file" ? (["ntriples"] as const) : [];
  const { triples, contentHash } = await timed(() =>
    writeGenerated(remarkGenerator(remarkData(model, { scale, seed: SEED }), model), { out, formats, gzip: false }),
  );
  return { triples, sha256: contentHash.replace("rdf1:", "") };
}

/** Prepares a chunk outside the clock, and returns the timed work that gives its bytes. */
type Serialiser = (chunk: Buffer) => () => Buffer;

/** n3 is handed finished quads, whereas the generator's time also covers drawing the data. */
function n3(): Serialiser {
  let block = "";
  const sink = { write: (line: string): string => (block += line), end: (): void => {} };
  const writer = new Writer(sink, { format: "N-Triples" });
  return (chunk) => {
    const quads = new Parser({ format: "N-Triples", blankNodePrefix: "" }).parse(chunk.toString());
    return () => {
      block = "";
      writer.addQuads(quads);
      return Buffer.from(block);
    };
  };
}

/** Times serialising, hashing, writing in large blocks and one sync. */
async function peer(prepare: Serialiser): Promise<{ triples: number; sha256: string }> {
  const file = openSync(join(out, "peer.nt"), "w");
  const hash = createHash("sha256");
  let triples = 0;
  for (const chunk of ntriplesChunks(planOf(model, scale, SEED))) {
    const serialise = prepare(chunk.bytes);
    triples += chunk.triples;
    await timed(() => {
      const bytes = serialise();
      hash.update(bytes);
      writeFileSync(file, bytes);
    });
  }
  await timed(() => fsyncSync(file));
  closeSync(file);
  return { triples, sha256: hash.digest("hex") };
}

const contenders: Record<Contender, typeof generator> = {
  file: generator,
  sink: generator,
  n3: () => peer(n3()),
  bytes: () => peer((chunk) => () => chunk),
};
const result = await contenders[contender]();
console.log(JSON.stringify({ ...result, ...clock, peakMegabytes: peakMegabytes() } satisfies Measurement));
