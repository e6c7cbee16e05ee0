import { createHash } from "node:crypto";
import { buffer } from "node:stream/consumers";
import type { DrawOptions, GraphGenerator } from "../../../src/datasets/generator.js";

export async function bytesOf(chunks: AsyncIterable<Uint8Array> | undefined): Promise<ArrayBuffer> {
  if (!chunks) throw new Error("there is no such stream");
  return new Uint8Array(await buffer(chunks)).buffer;
}

export async function sha256Of(...streams: (AsyncIterable<Uint8Array> | undefined)[]): Promise<string> {
  const hash = createHash("sha256");
  for (const stream of streams) for await (const chunk of stream ?? []) hash.update(chunk);
  return hash.digest("hex");
}

/** Source and target in turn, from the `tuples` format. */
export async function endsOf(generator: GraphGenerator, options?: DrawOptions): Promise<Float64Array> {
  const bytes = await bytesOf(generator.tuples(options));
  return generator.vertexCount > 2 ** 32
    ? Float64Array.from(new BigUint64Array(bytes), Number)
    : new Float64Array(new Uint32Array(bytes));
}

/** Each vertex's distinct neighbours other than itself. */
export async function simpleDegrees(generator: GraphGenerator): Promise<Uint32Array> {
  const { vertexCount } = generator;
  const ends = await endsOf(generator);
  const pairs = new Float64Array(ends.length / 2).map((_, tuple) => {
    const [source, target] = [ends[2 * tuple] as number, ends[2 * tuple + 1] as number];
    return Math.min(source, target) * vertexCount + Math.max(source, target);
  });
  const degrees = new Uint32Array(vertexCount);
  pairs.sort().forEach((pair, index) => {
    const [low, high] = [Math.floor(pair / vertexCount), pair % vertexCount];
    if (low === high || pair === pairs[index - 1]) return;
    degrees[low] = (degrees[low] as number) + 1;
    degrees[high] = (degrees[high] as number) + 1;
  });
  return degrees;
}

export function inParts(generator: GraphGenerator, count: number): AsyncIterable<Uint8Array>[] {
  return Array.from({ length: count }, (_, index) => generator.tuples({ part: { index: index + 1, count } }));
}

/** Degrees 32 to 511 in 16 logarithmic bins. The rebound is the most by which a bin exceeds the least before it. */
export async function combing(generator: GraphGenerator) {
  const degrees = await simpleDegrees(generator);
  const binOf = (degree: number) => Math.floor(4 * Math.log2(degree / 32));
  const bins = Array.from({ length: 16 }, (_, bin) => degrees.filter((degree) => binOf(degree) === bin).length);
  return {
    empty: bins.filter((count) => count === 0).length,
    rebound: Math.max(...bins.map((count, bin) => (count + 1) / (Math.min(...bins.slice(0, bin)) + 1))),
  };
}
