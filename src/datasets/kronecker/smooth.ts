import type { Range } from "../block-job.js";
import { drawBlocks, type GraphGenerator } from "../generator.js";
import type { EdgeBatch } from "../graph/graph.js";
import { canonicalSeed, RandomStream } from "../random.js";
import { checkScale, countTuples, DEFAULT_EDGEFACTOR, INITIATOR, kroneckerGenerator } from "./parameters.js";
import { ternaryInitiator } from "./ternary-initiator.js";
import { TupleRandom } from "./tuple-random.js";

/** The labels' permutation takes 32 bits. */
export const MAX_SMOOTH_SCALE = 32;

const VERSION = "1";
const BLOCK_TUPLES = 2 ** 15;

/** How many values a draw has. */
const DRAWS = 2 ** 31;
const GUIDE_BITS = 10;

/** The next count to come nearer a power of two is 12, which leaves few binary levels to mix with. */
const MAX_TERNARY_LEVELS = 5;

export interface SmoothOptions {
  /** The graph has about 2^scale vertices. */
  readonly scale: number;
  readonly edgefactor?: number;
  readonly seed: string;
}

/** A graph has 2^binary · 3^ternary vertices. */
export interface Levels {
  readonly binary: number;
  readonly ternary: number;
}

function vertexCountOf({ binary, ternary }: Levels): number {
  return Number(2n ** BigInt(binary) * 3n ** BigInt(ternary));
}

function nearestLevels(scale: number): Levels {
  const choices = Array.from({ length: MAX_TERNARY_LEVELS }, (_, fewer) => ({
    binary: Math.max(0, Math.round(scale - (fewer + 1) * Math.log2(3))),
    ternary: fewer + 1,
  }));
  const miss = (levels: Levels): number => Math.abs(vertexCountOf(levels) - 2 ** scale);
  return choices.reduce((best, levels) => (miss(levels) < miss(best) ? levels : best));
}

/** The cells of both initiators, the binary one's first, arranged to be drawn without a branch. */
interface Cells {
  /** For each initiator and each value of a draw's leading bits: the first cell that such a draw can fall in. */
  readonly guide: Uint8Array;
  /** The last draw of each cell. No cell is so small that two end within one value of the leading bits. */
  readonly last: Int32Array;
  readonly rows: Uint8Array;
  readonly columns: Uint8Array;
}

function cellsOfInitiators(): Cells {
  const cells = [INITIATOR, ternaryInitiator(INITIATOR)].flatMap((chances, ternary) =>
    chances.map((_, cell) => ({
      ternary,
      row: Math.floor(cell / (2 + ternary)),
      column: cell % (2 + ternary),
      last: Math.round(chances.slice(0, cell + 1).reduce((sum, chance) => sum + chance) * DRAWS) - 1,
    })),
  );
  return {
    guide: Uint8Array.from({ length: 2 << GUIDE_BITS }, (_, entry) => {
      const least = (entry % (1 << GUIDE_BITS)) << (31 - GUIDE_BITS);
      return cells.findIndex(({ ternary, last }) => ternary === entry >> GUIDE_BITS && last >= least);
    }),
    last: Int32Array.from(cells, (cell) => cell.last),
    rows: Uint8Array.from(cells, (cell) => cell.row),
    columns: Uint8Array.from(cells, (cell) => cell.column),
  };
}

/** A bit for each level, set for a uniformly random choice of them. Choosing anew for each tuple is what smooths. */
function chooseTernary(random: TupleRandom, { binary, ternary }: Levels): number {
  let chosen = 0;
  for (let count = 0; count < ternary; ) {
    const level = Math.floor((random.next() * (binary + ternary)) / DRAWS);
    count += (~chosen >>> level) & 1;
    chosen |= 1 << level;
  }
  return chosen;
}

export function smoothDrawer({ levels, seed }: { levels: Levels; seed: string }): (range: Range) => EdgeBatch {
  const { guide, last, rows, columns } = cellsOfInitiators();
  const vertexCount = vertexCountOf(levels);
  const random = new TupleRandom(seed, "smooth tuples");
  const labels = new RandomStream(seed, "smooth labels");

  return ({ start, end }) => {
    const [sources, targets] = [new Uint32Array(end - start), new Uint32Array(end - start)];
    for (let edge = 0; edge < sources.length; edge++) {
      random.seek(start + edge);
      const chosen = chooseTernary(random, levels);
      let source = 0;
      let target = 0;
      for (let level = 0; level < levels.binary + levels.ternary; level++) {
        const ternary = (chosen >>> level) & 1;
        const draw = random.next();
        const first = guide[(ternary << GUIDE_BITS) | (draw >> (31 - GUIDE_BITS))] as number;
        const cell = first + (((last[first] as number) - draw) >>> 31);
        source = (Math.imul(source, 2 + ternary) + (rows[cell] as number)) | 0;
        target = (Math.imul(target, 2 + ternary) + (columns[cell] as number)) | 0;
      }
      sources[edge] = labels.shuffled(vertexCount, source);
      targets[edge] = labels.shuffled(vertexCount, target);
    }
    return { sources, targets, columns: [] };
  };
}

/**
 * Smooth Kronecker, after Daniel Margo's smooth_kron_gen: Graph500's distribution, drawn through binary and ternary
 * levels in a fresh order for each tuple, so that the degrees do not fall into a comb of separate classes.
 */
export function smooth(options: SmoothOptions): GraphGenerator {
  const { scale, edgefactor = DEFAULT_EDGEFACTOR } = options;
  checkScale("smooth", scale, MAX_SMOOTH_SCALE);
  const seed = canonicalSeed(options.seed);
  const levels = nearestLevels(scale);
  const vertexCount = vertexCountOf(levels);
  const title = [
    `Smooth Kronecker scale ${scale}`,
    ...(edgefactor === DEFAULT_EDGEFACTOR ? [] : [`edgefactor ${edgefactor}`]),
    `seed ${seed}`,
  ].join(", ");
  const size = { title, vertexCount, tupleCount: countTuples(vertexCount, edgefactor) };
  const job = {
    module: "dist/src/datasets/kronecker/smooth.js",
    drawer: smoothDrawer,
    spec: { levels, seed },
    count: size.tupleCount,
    blockSize: BLOCK_TUPLES,
  };
  const parameters = { scale: String(scale), edgefactor: String(edgefactor) };
  const recipe = { generator: "smooth", version: VERSION, seed, parameters };
  return kroneckerGenerator({ ...size, recipe, directed: false }, (draw) => drawBlocks(job, draw));
}
