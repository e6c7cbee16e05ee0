/*
 * Betweenness centrality. Returns for each vertex the sum, over the given sources s and all targets t other than itself,
 * of its share of the shortest paths from s to t. Paths are counted in hops, and a source gains nothing from its own.
 *
 * A breadth-first search counts the shortest paths to each vertex. The dependencies are then summed in reverse order, so
 * no lists of predecessors are kept. The arcs between two levels can be found from either side, and each step takes the
 * side that has fewer to look at.
 *
 * Brandes, "A Faster Algorithm for Betweenness Centrality", Journal of Mathematical Sociology 25, 2001.
 */
import { InputError } from "../../errors.js";
import { type Adjacency, type Csr, degreeOf } from "../csr.js";
import type { TaskOf, TaskResult } from "../task.js";

/** Below this many arcs, a level is not worth a look at the other side. */
const FEW_ARCS = 64;

export function bc(csr: Csr, { sources }: TaskOf<"bc">): TaskResult {
  const paths = new Paths(csr);
  for (const source of sources) paths.addFrom(source);
  return { values: paths.values, edgesTraversed: paths.edgesTraversed };
}

/** One search's state, left clean for the next. */
class Paths {
  readonly values: Float64Array;
  edgesTraversed = 0;
  /** The reached vertices by level. */
  private readonly order: Int32Array;
  /** Each level's number from 1, or 0 if unreached. */
  private readonly levels: Int32Array;
  /** The number of shortest paths, or 0 if unreached. On the way back it becomes (1 + dependency) / that number. */
  private readonly counts: Float64Array;
  /** By vertex, what a step has gathered from the next level. */
  private readonly sums: Float64Array;

  constructor(private readonly csr: Csr) {
    const { vertices } = csr;
    this.values = new Float64Array(vertices);
    this.order = new Int32Array(vertices);
    this.levels = new Int32Array(vertices);
    this.counts = new Float64Array(vertices);
    this.sums = new Float64Array(vertices);
  }

  addFrom(source: number): void {
    const { order, levels, counts } = this;
    const { vertices, outgoing, incoming } = this.csr;
    order[0] = source;
    levels[source] = 1;
    counts[source] = 1;
    // Level n is `order` from `ends[n - 1]` up to `ends[n]`, and has so many arcs out of it and into it.
    const [ends, leaving, entering] = [[0, 1], [0], [0]];
    let unreachedArcs = incoming.targets.length;
    for (let level = 1; (ends[level] as number) > (ends[level - 1] as number); level++) {
      const [from, to] = [ends[level - 1] as number, ends[level] as number];
      const arcs = arcsOf(outgoing, order, from, to);
      leaving.push(arcs);
      entering.push(incoming === outgoing ? arcs : arcsOf(incoming, order, from, to));
      unreachedArcs -= entering[level] as number;
      const pulls = unreachedArcs + vertices < arcs;
      ends.push(pulls ? this.pullCounts(to, level + 1) : this.pushCounts(from, to, level + 1));
      this.edgesTraversed += pulls ? unreachedArcs : arcs;
    }
    for (let level = ends.length - 2; level > 1; level--) {
      const [from, to, next] = [ends[level - 1] as number, ends[level] as number, ends[level + 1] as number];
      const [down, up] = [leaving[level] as number, entering[level + 1] ?? 0];
      const pushes = down > FEW_ARCS && 2 * up < down;
      if (pushes) this.pushDependencies(to, next, level);
      this.settle(from, to, pushes ? 0 : level + 1);
      this.edgesTraversed += pushes ? up : down;
    }
    this.clear(ends.at(-1) as number);
  }

  /** Reaches the next level from the arcs of this one. Returns where it ends. */
  private pushCounts(from: number, to: number, next: number): number {
    const { order, levels, counts } = this;
    const { offsets, targets } = this.csr.outgoing;
    let reached = to;
    for (let place = from; place < to; place++) {
      const vertex = order[place] as number;
      const count = counts[vertex] as number;
      if (count === Infinity) throw tooManyPaths();
      const end = (offsets[vertex + 1] as number) | 0;
      for (let arc = (offsets[vertex] as number) | 0; arc < end; arc++) {
        const target = (targets[arc] as number) | 0;
        const level = levels[target] as number;
        if (level === next) {
          counts[target] = (counts[target] as number) + count;
        } else if (level === 0) {
          levels[target] = next;
          counts[target] = count;
          order[reached++] = target;
        }
      }
    }
    return reached;
  }

  /** The same from the arcs of the unreached vertices. Their predecessors are in the last level or have no count. */
  private pullCounts(to: number, next: number): number {
    const { order, levels, counts, sums } = this;
    const { offsets, targets } = this.csr.incoming;
    let reached = to;
    for (let vertex = 0; vertex < levels.length; vertex++) {
      if (levels[vertex] !== 0) continue;
      const end = (offsets[vertex + 1] as number) | 0;
      let sum = 0;
      for (let arc = (offsets[vertex] as number) | 0; arc < end; arc++) sum += counts[targets[arc] as number] as number;
      if (sum === 0) continue;
      if (sum === Infinity) throw tooManyPaths();
      sums[vertex] = sum;
      order[reached++] = vertex;
    }
    for (let place = to; place < reached; place++) {
      const vertex = order[place] as number;
      levels[vertex] = next;
      counts[vertex] = sums[vertex] as number;
      sums[vertex] = 0;
    }
    return reached;
  }

  /** Adds what some vertices pass back to the sums of their predecessors in the level above. */
  private pushDependencies(from: number, to: number, above: number): void {
    const { order, levels, counts, sums } = this;
    const { offsets, targets } = this.csr.incoming;
    for (let place = from; place < to; place++) {
      const vertex = order[place] as number;
      const share = counts[vertex] as number;
      const end = (offsets[vertex + 1] as number) | 0;
      for (let arc = (offsets[vertex] as number) | 0; arc < end; arc++) {
        const target = (targets[arc] as number) | 0;
        if (levels[target] === above) sums[target] = (sums[target] as number) + share;
      }
    }
  }

  /** Credits a level with what it gathers from the one `below`, or if that is 0 with its sums. */
  private settle(from: number, to: number, below: number): void {
    const { order, levels, counts, sums, values } = this;
    const { offsets, targets } = this.csr.outgoing;
    for (let place = from; place < to; place++) {
      const vertex = order[place] as number;
      let sum = 0;
      if (below === 0) {
        sum = sums[vertex] as number;
        sums[vertex] = 0;
      } else {
        const end = (offsets[vertex + 1] as number) | 0;
        for (let arc = (offsets[vertex] as number) | 0; arc < end; arc++) {
          const target = (targets[arc] as number) | 0;
          if (levels[target] === below) sum += counts[target] as number;
        }
      }
      const count = counts[vertex] as number;
      values[vertex] = (values[vertex] as number) + count * sum;
      counts[vertex] = 1 / count + sum;
    }
  }

  private clear(reached: number): void {
    const { order, levels, counts } = this;
    if (reached > levels.length / 16) {
      levels.fill(0);
      counts.fill(0);
      return;
    }
    for (let place = 0; place < reached; place++) levels[order[place] as number] = counts[order[place] as number] = 0;
  }
}

function arcsOf(rows: Adjacency, order: Int32Array, from: number, to: number): number {
  let arcs = 0;
  for (let place = from; place < to; place++) arcs += degreeOf(rows, order[place] as number);
  return arcs;
}

function tooManyPaths(): InputError {
  return new InputError("bc met more shortest paths than a double can count, as in a large grid", "leave bc out");
}
