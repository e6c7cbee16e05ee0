import { InputError } from "../../errors.js";
import type { Range } from "../block-job.js";
import { drawBlocks, type GraphGenerator } from "../generator.js";
import type { EdgeBatch } from "../graph/graph.js";
import { canonicalSeed, RandomStream } from "../random.js";
import { checkScale, countTuples, DEFAULT_EDGEFACTOR, INITIATOR, kroneckerGenerator } from "./parameters.js";
import { TupleRandom } from "./tuple-random.js";

const VERSION = "1";
/** The labels' permutation takes 32 bits. */
const MAX_SCALE = 32;
const BLOCK_TUPLES = 2 ** 15;
/** How many values a draw has. */
const DRAWS = 2 ** 31;
/** Of the sum of an initiator: what rounding to doubles can explain, and no more. */
const SLACK = 1e-9;
/** What Graph500's reference generator suggests for its initiator. */
const DEFAULT_NOISE = 0.1;

type Initiator = readonly [a: number, b: number, c: number, d: number];

export interface RmatOptions {
  /** The graph has 2^scale vertices. */
  readonly scale: number;
  readonly edgefactor?: number;
  readonly seed: string;
  /** The chances of the quadrants (0,0), (0,1), (1,0) and (1,1). The last may be left out. Graph500's by default. */
  readonly initiator?: readonly number[];
  /** Whether a tuple is an arc from its row to its column. */
  readonly directed?: boolean;
}

export interface NoisyOptions extends RmatOptions {
  /** The most by which a level's off-diagonal chances differ from the initiator's. */
  readonly noise?: number;
}

function checkedInitiator(given: readonly number[] = INITIATOR): Initiator {
  const [a = NaN, b = NaN, c = NaN, d = 1 - a - b - c] = given;
  if (
    given.length <= 4 &&
    [a, b, c, d + SLACK].every((chance) => chance >= 0) &&
    Math.abs(a + b + c + d - 1) <= SLACK
  ) {
    // In one spelling, whether the last was given or not.
    return [a, b, c, Math.max(0, Number((1 - a - b - c).toFixed(12)))];
  }
  throw new InputError(
    `${given.join(",")} is not an initiator`,
    "give four chances that sum to 1, or the first three of them, such as 0.45,0.15,0.15",
  );
}

/** Each level's own initiator, after Seshadhri, Pinar and Kolda, "An In-Depth Analysis of Stochastic Kronecker Graphs". */
export function levelsOf([a, b, c, d]: Initiator, noise: number, scale: number, seed: string): Initiator[] {
  const random = new RandomStream(seed, "kronecker noise");
  return Array.from({ length: scale }, (_, level) => {
    const shift = noise * (2 * random.unit(level) - 1);
    const kept = noise === 0 ? 1 : 1 - (2 * shift) / (a + d);
    return [a * kept, b + shift, c + shift, d * kept];
  });
}

export function rmatDrawer({
  levels,
  seed,
}: {
  levels: readonly Initiator[];
  seed: string;
}): (range: Range) => EdgeBatch {
  /** For each level, the last draws of its first three quadrants. */
  const last = Int32Array.from(
    levels.flatMap(([a, b, c]) => [a, a + b, a + b + c]),
    (sum) => Math.min(DRAWS, Math.round(sum * DRAWS)) - 1,
  );
  const vertexCount = 2 ** levels.length;
  const random = new TupleRandom(seed, "rmat tuples");
  const labels = new RandomStream(seed, "rmat labels");

  return ({ start, end }) => {
    const [sources, targets] = [new Uint32Array(end - start), new Uint32Array(end - start)];
    for (let edge = 0; edge < sources.length; edge++) {
      random.seek(start + edge);
      let source = 0;
      let target = 0;
      for (let at = 0; at < last.length; at += 3) {
        const draw = random.next();
        const quadrant =
          (((last[at] as number) - draw) >>> 31) +
          (((last[at + 1] as number) - draw) >>> 31) +
          (((last[at + 2] as number) - draw) >>> 31);
        source = (source << 1) | (quadrant >> 1);
        target = (target << 1) | (quadrant & 1);
      }
      sources[edge] = labels.shuffled(vertexCount, source);
      targets[edge] = labels.shuffled(vertexCount, target);
    }
    return { sources, targets, columns: [] };
  };
}

function generatorOf(options: RmatOptions, noise?: number): GraphGenerator {
  const { scale, edgefactor = DEFAULT_EDGEFACTOR, directed = false } = options;
  const generator = noise === undefined ? "rmat" : "noisy";
  checkScale(generator, scale, MAX_SCALE);
  const [seed, initiator] = [canonicalSeed(options.seed), checkedInitiator(options.initiator)];
  const [a, b, c, d] = initiator;
  const most = Math.min(b, c, (a + d) / 2);
  if (noise !== undefined && !(noise > 0 && noise <= most)) {
    const fix = most > 0 ? `give a --noise above 0 and up to ${most}` : "give an --initiator with room for noise";
    throw new InputError(`the noise ${noise} does not suit the initiator ${initiator.join(",")}`, fix);
  }
  const title = [
    `${noise === undefined ? "R-MAT" : "Noisy Kronecker"} scale ${scale}`,
    initiator.join() !== INITIATOR.join() && `initiator ${initiator.join(" ")}`,
    noise !== undefined && `noise ${noise}`,
    edgefactor !== DEFAULT_EDGEFACTOR && `edgefactor ${edgefactor}`,
    directed && "directed",
    `seed ${seed}`,
  ]
    .filter(Boolean)
    .join(", ");
  const size = { title, vertexCount: 2 ** scale, tupleCount: countTuples(2 ** scale, edgefactor) };
  const job = {
    module: "dist/src/datasets/kronecker/rmat.js",
    drawer: rmatDrawer,
    spec: { levels: levelsOf(initiator, noise ?? 0, scale, seed), seed },
    count: size.tupleCount,
    blockSize: BLOCK_TUPLES,
  };
  const parameters = {
    scale: String(scale),
    edgefactor: String(edgefactor),
    initiator: initiator.join(),
    directed: String(directed),
    ...(noise !== undefined && { noise: String(noise) }),
  };
  const recipe = { generator, version: VERSION, seed, parameters };
  return kroneckerGenerator({ ...size, recipe, directed }, (draw) => drawBlocks(job, draw));
}

/** R-MAT (Chakrabarti, Zhan and Faloutsos): each tuple picks a quadrant of the matrix at every level. */
export function rmat(options: RmatOptions): GraphGenerator {
  return generatorOf(options);
}

/** Noisy Kronecker: R-MAT whose levels each have the initiator shifted by the seed, which blurs the degrees' comb. */
export function noisy(options: NoisyOptions): GraphGenerator {
  return generatorOf(options, options.noise ?? DEFAULT_NOISE);
}
