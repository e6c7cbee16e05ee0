import type { Adjacency, Csr } from "../../reference/csr.js";

/**
 * How many vertices a search reaches, its start included. One search answers for all of a strong component, and costs
 * only what it reaches, so that very many starts can be tried.
 */
export class Reach {
  /** The work so far, in searches of the whole graph. */
  sweeps = 0;
  private readonly known: Uint32Array;
  private readonly queue: Uint32Array;
  /** The last search that came to each vertex. */
  private readonly marks: Uint32Array;
  private mark = 0;

  constructor(readonly csr: Csr) {
    this.known = new Uint32Array(csr.vertices);
    this.queue = new Uint32Array(csr.vertices);
    this.marks = new Uint32Array(csr.vertices);
  }

  of(start: number): number {
    const { csr, known, queue } = this;
    if (known[start] === 0) {
      const reached = this.search(start, csr.outgoing, 0);
      // Those of them that also lead back to the start are its strong component.
      const alike = csr.directed ? this.search(start, csr.incoming, this.mark) : reached;
      for (const vertex of queue.subarray(0, alike)) known[vertex] = reached;
    }
    return known[start] as number;
  }

  /** Queues what it reaches among the vertices whose mark is at least `least`. @returns their number */
  private search(start: number, { offsets, targets }: Adjacency, least: number): number {
    const { queue, marks } = this;
    const mark = ++this.mark;
    let [queued, arcs] = [1, 0];
    queue[0] = start;
    marks[start] = mark;
    for (let next = 0; next < queued; next++) {
      const vertex = queue[next] as number;
      const end = offsets[vertex + 1] as number;
      arcs += end - (offsets[vertex] as number);
      for (let arc = offsets[vertex] as number; arc < end; arc++) {
        const other = targets[arc] as number;
        const seen = marks[other] as number;
        if (seen === mark || seen < least) continue;
        marks[other] = mark;
        queue[queued++] = other;
      }
    }
    this.sweeps += arcs / targets.length;
    return queued;
  }
}
