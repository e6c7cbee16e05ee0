import type { BlockDrawer } from "../block-job.js";
import { type DrawOptions, drawBlocks, type GraphGenerator } from "../generator.js";
import { WEIGHT } from "../graph/graph.js";
import { canonicalSeed } from "../random.js";
import { edgeDrawer, type Stream, tupleDrawer, weightDrawer } from "./kernel.js";
import { drawsFrom, PER_DRAW, seededState, skipped } from "./mrg.js";
import { checkScale, countTuples, DEFAULT_EDGEFACTOR, kroneckerGraph } from "./parameters.js";

/** Gives the reference generator's two seeds, 2 and 3. */
export const REFERENCE_SEED = "2";

/** Graph500's largest class, Huge. */
export const MAX_GRAPH500_SCALE = 42;

const VERSION = "1";
const BLOCK_TUPLES = 2 ** 16;

export interface Graph500Options {
  readonly scale: number;
  /** Tuples for each vertex. It may be fractional. */
  readonly edgefactor?: number;
  /** The reference generator's first seed. Its second is the next number. */
  readonly seed?: string;
  /** Whether the edges have the reference's weights. The tuples are the same either way. */
  readonly weights?: boolean;
}

/** The stream of the Graph500 reference generator, version 3.0.0, bit for bit. */
export function graph500(options: Graph500Options): GraphGenerator {
  const { scale, edgefactor = DEFAULT_EDGEFACTOR, weights = false } = options;
  checkScale("graph500", scale, MAX_GRAPH500_SCALE);
  const seed = canonicalSeed(options.seed ?? REFERENCE_SEED);
  const title = [
    `Graph500 scale ${scale}`,
    ...(edgefactor === DEFAULT_EDGEFACTOR ? [] : [`edgefactor ${edgefactor}`]),
    ...(seed === REFERENCE_SEED ? [] : [`seed ${seed}`]),
    ...(weights ? ["weighted"] : []),
  ].join(", ");
  const size = { title, vertexCount: 2 ** scale, tupleCount: countTuples(2 ** scale, edgefactor) };
  const job = {
    module: "dist/src/datasets/kronecker/kernel.js",
    spec: { scale, seed, weights },
    count: size.tupleCount,
    blockSize: BLOCK_TUPLES,
  };
  const blocks = <Block>(drawer: BlockDrawer<Stream, Block>, draw?: DrawOptions): AsyncIterable<Block> =>
    drawBlocks({ ...job, drawer }, draw);

  return {
    ...size,
    recipe: {
      generator: "graph500",
      version: VERSION,
      seed,
      parameters: { scale: String(scale), edgefactor: String(edgefactor), ...(weights && { weights: "true" }) },
    },
    directed: false,
    graph: (draw) =>
      kroneckerGraph(size, draw, {
        edgeFields: weights ? [{ name: WEIGHT, type: "float" }] : [],
        edges: () => blocks(edgeDrawer, draw),
      }),
    tuples: (draw) => blocks(tupleDrawer, draw),
    ...(weights && { weights: (draw?: DrawOptions) => blocks(weightDrawer, draw) }),
  };
}

/**
 * The search roots, distinct and in the reference's order. There are fewer only if fewer vertices have an edge: the
 * reference would then take bad roots, which the specification forbids.
 *
 * @param hasEdge whether a vertex has an edge that is not a loop
 */
export function graph500Roots(
  source: GraphGenerator | Graph500Options,
  hasEdge: (vertex: number) => boolean,
  count = 64,
): number[] {
  const { vertexCount, recipe } = "recipe" in source ? source : graph500(source);
  const draw = drawsFrom(skipped(seededState(recipe.seed), 2, 128));
  const unit = (): number => draw() * PER_DRAW + draw() * (PER_DRAW * PER_DRAW);
  const roots = new Set<number>();
  let wanted = count;
  for (let candidates = 1; roots.size < wanted; candidates++) {
    const vertex = Math.floor((unit() + unit()) * vertexCount) % vertexCount;
    if (hasEdge(vertex)) roots.add(vertex);
    // By now a look at every vertex costs no more than the search has.
    if (candidates === vertexCount) wanted = countUpTo(count, vertexCount, hasEdge);
  }
  return [...roots];
}

function countUpTo(most: number, vertexCount: number, hasEdge: (vertex: number) => boolean): number {
  let found = 0;
  for (let vertex = 0; vertex < vertexCount && found < most; vertex++) {
    if (hasEdge(vertex)) found++;
  }
  return found;
}
