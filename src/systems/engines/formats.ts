/* The engines' input formats. Binary numbers are in the machine's own byte order, as the engines read them. */
import { pairsOf } from "../../datasets/generator.js";
import type { Adjacency } from "../../reference/csr.js";
import type { Values } from "../../reference/task.js";

const CHUNK = 2 ** 16;

function bytesOf(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

function* chunksOf(values: Values): Generator<Values> {
  for (let start = 0; start < values.length; start += CHUNK) yield values.subarray(start, start + CHUNK);
}

/** Source, target and, if there are weights, the bits of a float32, for some arcs at a time. */
function* recordsOf({ offsets, targets, weights }: Adjacency): Generator<Uint32Array> {
  const width = weights ? 3 : 2;
  let source = 0;
  for (let start = 0; start < targets.length; start += CHUNK) {
    const records = new Uint32Array(width * Math.min(CHUNK, targets.length - start));
    const floats = new Float32Array(records.buffer);
    for (let place = 0, arc = start; place < records.length; place += width, arc++) {
      while ((offsets[source + 1] as number) <= arc) source++;
      records[place] = source;
      records[place + 1] = targets[arc] as number;
      if (weights) floats[place + 2] = weights[arc] as number;
    }
    yield records;
  }
}

/** Ligra's: a name, the two counts, where each row starts, the targets and any weights, one to a line. */
export function* adjacencyText({ offsets, targets, weights }: Adjacency): Generator<string> {
  yield `${weights ? "Weighted" : ""}AdjacencyGraph\n${offsets.length - 1}\n${targets.length}\n`;
  for (const values of [offsets.subarray(0, -1), targets, ...(weights ? [weights] : [])]) {
    for (const chunk of chunksOf(values)) yield `${chunk.join("\n")}\n`;
  }
}

/** Gemini's: the records, with no header. */
export function* binaryArcs(rows: Adjacency): Generator<Uint8Array> {
  for (const records of recordsOf(rows)) yield bytesOf(records);
}

/** Galois's .gr, version 1: a header and where each row ends in 64 bits, then targets, padding and weights in 32. */
export function* galoisGraph({ offsets, targets, weights }: Adjacency): Generator<Uint8Array> {
  yield bytesOf(BigUint64Array.from([1, weights ? 4 : 0, offsets.length - 1, targets.length], BigInt));
  for (const ends of chunksOf(offsets.subarray(1))) yield bytesOf(BigUint64Array.from(ends, BigInt));
  for (const chunk of chunksOf(targets)) yield bytesOf(chunk);
  if (targets.length % 2 === 1) yield new Uint8Array(4);
  if (weights) for (const chunk of chunksOf(weights)) yield bytesOf(new Uint32Array(chunk));
}

/**
 * GAP's .sg and .wsg: a byte for directedness and the two counts in 64 bits. Then, for each direction, where each row starts
 * in 64 bits, and each target with any weight in 32.
 */
export function* gapGraph(rows: Adjacency, reversed?: Adjacency): Generator<Uint8Array> {
  yield Uint8Array.of(reversed ? 1 : 0);
  yield bytesOf(BigUint64Array.from([rows.targets.length, rows.offsets.length - 1], BigInt));
  for (const { offsets, targets, weights } of reversed ? [rows, reversed] : [rows]) {
    for (const starts of chunksOf(offsets)) yield bytesOf(BigUint64Array.from(starts, BigInt));
    for (let start = 0; start < targets.length; start += CHUNK) {
      const ends = targets.subarray(start, start + CHUNK);
      yield weights ? pairsOf({ sources: ends, targets: weights.subarray(start, start + CHUNK) }) : bytesOf(ends);
    }
  }
}

/** GraphChi's: a source and a target to a line. */
export function* edgeListText({ offsets, targets }: Adjacency): Generator<string> {
  for (const records of recordsOf({ offsets, targets })) {
    let text = "";
    for (let place = 0; place < records.length; place += 2) text += `${records[place]} ${records[place + 1]}\n`;
    yield text;
  }
}
