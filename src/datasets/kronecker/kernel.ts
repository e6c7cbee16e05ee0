import { readFileSync } from "node:fs";
import { packageFile } from "../../package.js";
import type { Range } from "../block-job.js";
import { type EdgeBatch, WEIGHT } from "../graph/graph.js";
import { leapOver, leapt, seededState, skipped } from "./mrg.js";
import { scrambleKeys } from "./scramble.js";

/** What assembly/kernel.ts exports. */
type Kernel = Readonly<Record<"LANES" | "CAPACITY" | "STATES" | "LEAP" | "ENDS" | "TARGETS" | "WEIGHTS", Constant>> & {
  readonly memory: { readonly buffer: ArrayBuffer };
  draw(scale: number, count: number, paired: boolean, weighted: boolean, ...keys: bigint[]): void;
};

interface Constant {
  readonly value: number;
}

/** TypeScript declares this global only along with the DOM. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { readonly exports: Kernel };
};

export interface Stream {
  readonly scale: number;
  readonly seed: string;
  readonly weights: boolean;
}

/** Tuple number e starts after e · 2^64 draws. */
const TUPLE_EXPONENT = 64;

let compiled: object | undefined;

/** Gives a function that draws a range into the kernel's memory, and returns the kernel. */
function prepare({ scale, seed, weights }: Stream, paired: boolean): (range: Range) => Kernel {
  compiled ??= new WebAssembly.Module(readFileSync(packageFile("dist/src/datasets/kronecker/kernel.wasm")));
  const kernel = new WebAssembly.Instance(compiled).exports;
  const lanes = kernel.LANES.value;
  const { addend, factor, secondFactor } = scrambleKeys(seed);
  const origin = seededState(seed);
  const toNextTuple = leapOver(TUPLE_EXPONENT);
  const toNextBatch = leapOver(TUPLE_EXPONENT + Math.log2(lanes)).flat();
  new Int32Array(kernel.memory.buffer, kernel.LEAP.value).set(toNextBatch.flatMap((entry) => Array(4).fill(entry)));
  const states = new Int32Array(kernel.memory.buffer, kernel.STATES.value);

  return ({ start, end }) => {
    if (end - start > kernel.CAPACITY.value) throw new RangeError(`${end - start} tuples do not fit the kernel`);
    let state = skipped(origin, start, TUPLE_EXPONENT);
    for (let lane = 0; lane < lanes; lane++, state = leapt(state, toNextTuple)) {
      for (let row = 0; row < state.length; row++) states[row * lanes + lane] = state[row] as number;
    }
    kernel.draw(scale, end - start, paired, weights, addend, factor, secondFactor);
    return kernel;
  };
}

function copyOf({ memory }: Kernel, address: Constant, bytes: number): ArrayBuffer {
  return memory.buffer.slice(address.value, address.value + bytes);
}

/** Blocks in the `tuples` format. */
export function tupleDrawer(stream: Stream): (range: Range) => Uint8Array {
  const draw = prepare({ ...stream, weights: false }, true);
  const width = stream.scale <= 32 ? 8 : 16;
  return (range) => {
    const kernel = draw(range);
    return new Uint8Array(copyOf(kernel, kernel.ENDS, width * (range.end - range.start)));
  };
}

/** Blocks of float32. */
export function weightDrawer(stream: Stream): (range: Range) => Uint8Array {
  const draw = prepare({ ...stream, weights: true }, true);
  return (range) => {
    const kernel = draw(range);
    return new Uint8Array(copyOf(kernel, kernel.WEIGHTS, 4 * (range.end - range.start)));
  };
}

/** Only up to scale 32. */
export function edgeDrawer(stream: Stream): (range: Range) => EdgeBatch {
  const draw = prepare(stream, false);
  return (range) => {
    const kernel = draw(range);
    const count = range.end - range.start;
    const weights = new Float32Array(kernel.memory.buffer, kernel.WEIGHTS.value, count);
    return {
      sources: new Uint32Array(copyOf(kernel, kernel.ENDS, 4 * count)),
      targets: new Uint32Array(copyOf(kernel, kernel.TARGETS, 4 * count)),
      columns: stream.weights ? [{ name: WEIGHT, type: "float", values: new Float64Array(weights) }] : [],
    };
  };
}
