/*
 * PageRank. Returns ranks that sum to 1, and the number of rounds that were run.
 *
 * All ranks start at 1/n. In each synchronous round a vertex pulls the shares of its predecessors, so nothing is written
 * at random, or pushes its own to its successors. The rank of vertices without successors is shared among all. Either
 * way, the vertices that are met most often are kept side by side, where they stay in the cache.
 *
 * Page, Brin, Motwani and Winograd, "The PageRank Citation Ranking", 1999, as the LDBC Graphalytics specification has it.
 */
import type { Adjacency, Csr } from "../csr.js";
import type { TaskOf, TaskResult } from "../task.js";
import { hubsFirst } from "./hubs-first.js";

/** The variants add the same shares in another order, so their ranks differ only by rounding. */
export function pr(csr: Csr, task: TaskOf<"pr">): TaskResult {
  const { damping, tolerance = 0, variant } = task;
  const { vertices, outgoing, incoming } = csr;
  const pushes = variant === "push";
  const { places, lengths, mentions, rows } = pushes ? hubsFirst(outgoing, incoming) : hubsFirst(incoming, outgoing);
  const outDegrees = pushes ? lengths : mentions;
  const sums = new Float64Array(pushes ? vertices : 0);
  const ranks = new Float64Array(vertices).fill(1 / vertices);
  const shares = new Float64Array(vertices);
  let rounds = 0;
  let change = Infinity;
  while (rounds < task.rounds && change >= tolerance) {
    const dangling = share(outDegrees, ranks, shares);
    const base = (1 - damping + damping * dangling) / vertices;
    if (pushes) push(rows, shares, sums);
    change = pushes ? collect(sums, ranks, base, damping) : pull(rows, shares, ranks, base, damping);
    rounds++;
  }
  const values = new Float64Array(vertices);
  for (let vertex = 0; vertex < vertices; vertex++) values[vertex] = ranks[places[vertex] as number] as number;
  return { values, rounds, edgesTraversed: rounds * rows.targets.length };
}

/** Sets what each vertex gives to each successor, and returns the rank of those that have none. */
function share(outDegrees: Uint32Array, ranks: Float64Array, shares: Float64Array): number {
  let dangling = 0;
  for (let vertex = 0; vertex < ranks.length; vertex++) {
    const degree = outDegrees[vertex] as number;
    if (degree === 0) dangling += ranks[vertex] as number;
    else shares[vertex] = (ranks[vertex] as number) / degree;
  }
  return dangling;
}

/** Sets the new ranks, and returns their distance from the old ones in the L1 norm. */
function pull(incoming: Adjacency, shares: Float64Array, ranks: Float64Array, base: number, damping: number): number {
  const { offsets, targets } = incoming;
  let change = 0;
  let arc = 0;
  for (let vertex = 0; vertex < ranks.length; vertex++) {
    const end = (offsets[vertex + 1] as number) | 0;
    let sum = 0;
    // Four at a time, so that additions do not wait for each other.
    for (; arc < end - 3; arc += 4) {
      const first = (shares[targets[arc] as number] as number) + (shares[targets[arc + 1] as number] as number);
      const second = (shares[targets[arc + 2] as number] as number) + (shares[targets[arc + 3] as number] as number);
      sum += first + second;
    }
    for (; arc < end; arc++) sum += shares[targets[arc] as number] as number;
    const rank = base + damping * sum;
    change += Math.abs(rank - (ranks[vertex] as number));
    ranks[vertex] = rank;
  }
  return change;
}

/** Adds each vertex's share to the sums of its successors. */
function push({ offsets, targets }: Adjacency, shares: Float64Array, sums: Float64Array): void {
  for (let vertex = 0, arc = 0; vertex < shares.length; vertex++) {
    const given = shares[vertex] as number;
    for (const end = (offsets[vertex + 1] as number) | 0; arc < end; arc++) {
      const target = (targets[arc] as number) | 0;
      sums[target] = (sums[target] as number) + given;
    }
  }
}

/** As `pull`, from the pushed sums, which it clears. */
function collect(sums: Float64Array, ranks: Float64Array, base: number, damping: number): number {
  let change = 0;
  for (let vertex = 0; vertex < ranks.length; vertex++) {
    const rank = base + damping * (sums[vertex] as number);
    change += Math.abs(rank - (ranks[vertex] as number));
    ranks[vertex] = rank;
    sums[vertex] = 0;
  }
  return change;
}
