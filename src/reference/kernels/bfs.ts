/*
 * Breadth-first search. Returns each vertex's hops from the source along outgoing arcs, or its parent; -1 if unreached.
 *
 * While the frontier is small, its vertices claim their successors (top-down). While it is large, each unreached vertex
 * looks for one predecessor in the frontier and stops at the first (bottom-up), which skips most arcs.
 *
 * Beamer, Asanović and Patterson, "Direction-Optimizing Breadth-First Search", SC 2012.
 */
import { type Csr, degreeOf } from "../csr.js";
import type { TaskOf, TaskResult } from "../task.js";

/** Go bottom-up once the frontier has more than 1/15 of the arcs that top-down steps have not seen. */
const BOTTOM_UP_SHARE = 15;
/** Go back once the frontier shrinks, and has fewer than 1/18 of the vertices. */
const TOP_DOWN_SHARE = 18;

/** The variant `top-down` never turns, and follows every arc of the vertices that it reaches. */
export function bfs(csr: Csr, { source, tree = false, variant }: TaskOf<"bfs">): TaskResult {
  const search = new Search(csr, source, tree);
  let unseenArcs = csr.outgoing.targets.length;
  while (search.frontierSize() > 0) {
    const arcs = variant === "top-down" ? 0 : search.frontierArcs();
    // A bottom-up step visits every unreached vertex, which a few arcs at the end of a long search do not repay.
    if (arcs * BOTTOM_UP_SHARE > Math.max(unseenArcs, csr.vertices)) {
      let before: number;
      do {
        before = search.frontierSize();
        search.stepBottomUp();
      } while (search.frontierSize() >= before || search.frontierSize() * TOP_DOWN_SHARE > csr.vertices);
    } else {
      search.stepTopDown();
    }
    unseenArcs -= arcs;
  }
  const { found, edgesTraversed } = search;
  return tree ? { parents: found, edgesTraversed } : { values: found, edgesTraversed };
}

class Search {
  /** Parents or hops. */
  readonly found: Int32Array;
  edgesTraversed = 0;
  /** The reached vertices by level. The frontier is from `head` up to `tail`. */
  private readonly queue: Int32Array;
  private head = 0;
  private tail = 1;
  private depth = 0;
  /** What the last bottom-up step left to reach. */
  private waiting: Int32Array | undefined;

  constructor(
    private readonly csr: Csr,
    source: number,
    private readonly tree: boolean,
  ) {
    this.found = new Int32Array(csr.vertices).fill(-1);
    this.found[source] = tree ? source : 0;
    this.queue = new Int32Array(csr.vertices);
    this.queue[0] = source;
  }

  frontierSize(): number {
    return this.tail - this.head;
  }

  frontierArcs(): number {
    const { queue, tail } = this;
    const { outgoing } = this.csr;
    let arcs = 0;
    for (let place = this.head; place < tail; place++) arcs += degreeOf(outgoing, queue[place] as number);
    return arcs;
  }

  stepTopDown(): void {
    const { found, queue, tree, tail: frontierEnd } = this;
    const { offsets, targets } = this.csr.outgoing;
    const depth = ++this.depth;
    let tail = frontierEnd;
    let traversed = 0;
    for (let place = this.head; place < frontierEnd; place++) {
      const vertex = queue[place] as number;
      const start = (offsets[vertex] as number) | 0;
      const end = (offsets[vertex + 1] as number) | 0;
      const mark = tree ? vertex : depth;
      for (let arc = start; arc < end; arc++) {
        const target = (targets[arc] as number) | 0;
        if ((found[target] as number) < 0) {
          found[target] = mark;
          queue[tail++] = target;
        }
      }
      traversed += end - start;
    }
    this.advance(tail, traversed);
  }

  stepBottomUp(): void {
    const { found, queue, tree } = this;
    const { offsets, targets } = this.csr.incoming;
    const frontier = bitsOf(queue.subarray(this.head, this.tail), found.length);
    const waiting = this.waiting ?? withArcs(offsets);
    const depth = ++this.depth;
    let tail = this.tail;
    let left = 0;
    let traversed = 0;
    for (let place = 0; place < waiting.length; place++) {
      const vertex = waiting[place] as number;
      if ((found[vertex] as number) >= 0) continue;
      const start = (offsets[vertex] as number) | 0;
      const end = (offsets[vertex + 1] as number) | 0;
      let arc = start;
      let parent = -1;
      while (arc < end) {
        const neighbour = (targets[arc++] as number) | 0;
        if ((frontier[neighbour >> 5] as number) & (1 << neighbour)) {
          parent = neighbour;
          break;
        }
      }
      traversed += arc - start;
      if (parent < 0) {
        waiting[left++] = vertex;
      } else {
        found[vertex] = tree ? parent : depth;
        queue[tail++] = vertex;
      }
    }
    this.waiting = waiting.subarray(0, left);
    this.advance(tail, traversed);
  }

  private advance(tail: number, traversed: number): void {
    this.head = this.tail;
    this.tail = tail;
    this.edgesTraversed += traversed;
  }
}

/** A set of one bit a vertex, small enough to stay in the cache. Shifts count modulo 32. */
function bitsOf(members: Int32Array, vertices: number): Int32Array {
  const bits = new Int32Array((vertices >> 5) + 1);
  for (let place = 0; place < members.length; place++) {
    const vertex = members[place] as number;
    bits[vertex >> 5] = (bits[vertex >> 5] as number) | (1 << vertex);
  }
  return bits;
}

/** The vertices whose rows are not empty. */
function withArcs(offsets: Uint32Array): Int32Array {
  const list = new Int32Array(offsets.length - 1);
  let size = 0;
  for (let vertex = 0; vertex < list.length; vertex++) {
    list[size] = vertex;
    // The sign bit in place of a branch, which isolated vertices would make unpredictable.
    size += ((offsets[vertex] as number) - (offsets[vertex + 1] as number)) >>> 31;
  }
  return list.subarray(0, size);
}
