/** The items numbered `start` to `end - 1`. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/**
 * Sets up once in each thread, and gives a pure function of the range. A block is plain data. Its typed arrays move
 * between threads without a copy, so they must be made anew for each block.
 */
export type BlockDrawer<Spec, Block> = (spec: Spec) => (range: Range) => Block;

/** Work that is cut into blocks of items, such as tuples or vertices. */
export interface BlockJob<Spec, Block> {
  /** The compiled module, from the package's root, such as `dist/src/datasets/kronecker/smooth.js`. */
  readonly module: string;
  /** A function declaration that `module` exports under its own name. */
  readonly drawer: BlockDrawer<Spec, Block>;
  /** Plain data, of which each thread gets a copy. */
  readonly spec: Spec;
  /** Items in the whole. */
  readonly count: number;
  /** The most items in a block: a few milliseconds of work. */
  readonly blockSize: number;
}
