import type { Adjacency } from "../csr.js";

/** So many arcs are worth relaxing together, and still fit the cache. */
const ENOUGH = 512;

/**
 * Arcs that wait to be relaxed, each with its source. They are listed and sifted with hardly a branch that depends on
 * memory, so the processor fetches many at once where a loop over one row after another would wait for each.
 */
export class ArcList {
  readonly arcs: Int32Array;
  readonly sources: Int32Array;
  size = 0;

  constructor(private readonly rows: Required<Adjacency>) {
    // No row is longer than there are vertices.
    const room = ENOUGH + rows.offsets.length + 4;
    this.arcs = new Int32Array(room);
    this.sources = new Int32Array(room);
  }

  /** It then has no room for another row. */
  isFull(): boolean {
    return this.size >= ENOUGH;
  }

  /** Adds a row, from `start` up to `end`. Four entries are written whatever its length, which cannot be predicted. */
  addAll(source: number, start: number, end: number): void {
    const { arcs, sources, size } = this;
    arcs[size] = start;
    arcs[size + 1] = start + 1;
    arcs[size + 2] = start + 2;
    arcs[size + 3] = start + 3;
    sources[size] = sources[size + 1] = sources[size + 2] = sources[size + 3] = source;
    for (let place = 4; place < end - start; place++) {
      arcs[size + place] = start + place;
      sources[size + place] = source;
    }
    this.size = size + end - start;
  }

  /** Adds those of a row's arcs that do not lead from a distance to beyond a horizon. */
  addNear(source: number, start: number, end: number, distance: number, horizon: number): void {
    const { arcs, sources } = this;
    const { weights } = this.rows;
    let size = this.size;
    let arc = start;
    // Four at a time, since the loop's own checks cost as much as its work.
    for (; arc < end - 3; arc += 4) {
      arcs[size] = arc;
      size = (size + 1 - +(distance + (weights[arc] as number) > horizon)) | 0;
      arcs[size] = arc + 1;
      size = (size + 1 - +(distance + (weights[arc + 1] as number) > horizon)) | 0;
      arcs[size] = arc + 2;
      size = (size + 1 - +(distance + (weights[arc + 2] as number) > horizon)) | 0;
      arcs[size] = arc + 3;
      size = (size + 1 - +(distance + (weights[arc + 3] as number) > horizon)) | 0;
    }
    for (; arc < end; arc++) {
      arcs[size] = arc;
      size = (size + 1 - +(distance + (weights[arc] as number) > horizon)) | 0;
    }
    for (let place = this.size; place < size; place++) sources[place] = source;
    this.size = size;
  }

  /** Empties the list. Returns how many of its first entries are now the arcs that would lower a distance. */
  sift(distances: Float64Array): number {
    const { arcs, sources, size } = this;
    const { targets, weights } = this.rows;
    let kept = 0;
    for (let place = 0; place < size; place++) {
      const arc = arcs[place] as number;
      const source = sources[place] as number;
      arcs[kept] = arc;
      sources[kept] = source;
      const through = (distances[source] as number) + (weights[arc] as number);
      kept = (kept + 1 - +(through >= (distances[(targets[arc] as number) | 0] as number))) | 0;
    }
    this.size = 0;
    return kept;
  }
}
