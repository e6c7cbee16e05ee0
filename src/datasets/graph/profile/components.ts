import { type EdgeBatch, signedIndexes } from "../graph.js";

/** The weak components of edges that come in batches: union-find by size, with path halving. */
export class Components {
  count: number;
  /** In vertices. */
  largest: number;
  /** A vertex's parent, or for a root minus the size of its tree. */
  private readonly links: Int32Array | Float64Array;

  constructor(vertices: number) {
    this.count = vertices;
    this.largest = Math.min(1, vertices);
    this.links = signedIndexes(vertices).fill(-1);
  }

  add({ sources, targets }: EdgeBatch): void {
    const { links } = this;
    for (let edge = 0; edge < sources.length; edge++) {
      const a = this.rootOf(sources[edge] as number);
      const b = this.rootOf(targets[edge] as number);
      if (a === b) continue;
      const size = -(links[a] as number) - (links[b] as number);
      const root = (links[a] as number) < (links[b] as number) ? a : b;
      links[root === a ? b : a] = root;
      links[root] = -size;
      this.count--;
      this.largest = Math.max(this.largest, size);
    }
  }

  private rootOf(start: number): number {
    const { links } = this;
    for (let vertex = start; ; ) {
      const parent = links[vertex] as number;
      if (parent < 0) return vertex;
      const grandparent = links[parent] as number;
      if (grandparent < 0) return parent;
      links[vertex] = grandparent;
      vertex = grandparent;
    }
  }
}
