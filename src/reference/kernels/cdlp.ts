/*
 * Community detection by label propagation. Returns each vertex's label, which is a vertex, after the given rounds.
 *
 * Each vertex starts as its own label. In each synchronous round it takes the commonest label of its predecessors and
 * successors, the smallest on a tie; a neighbour that is both votes twice. Only a vertex with a neighbour that changed
 * can change, so once few do, the rest are skipped.
 *
 * Raghavan, Albert and Kumara, "Near Linear Time Algorithm to Detect Community Structures in Large-Scale Networks",
 * Physical Review E 76, 2007, made deterministic as in the LDBC Graphalytics specification.
 */
import { type Adjacency, type Csr, degreeOf } from "../csr.js";
import type { TaskOf, TaskResult } from "../task.js";

/** Finding the neighbours of the changed vertices pays when they have less than this share of the arcs. */
const FEW_ARCS = 1 / 8;

/** Above every vertex. */
const NO_LABEL = 2 ** 31 - 1;

export function cdlp({ directed, vertices, outgoing, incoming }: Csr, { rounds }: TaskOf<"cdlp">): TaskResult {
  const sides = directed ? [outgoing, incoming] : [outgoing];
  const arcs = sides.length * outgoing.targets.length;
  const ballot = new Ballot(vertices);
  const due = new Uint8Array(vertices).fill(1);
  let [labels, next] = [new Int32Array(vertices), new Int32Array(vertices)];
  for (let vertex = 0; vertex < vertices; vertex++) labels[vertex] = vertex;
  let edgesTraversed = 0;
  for (let round = 1; round <= rounds; round++) {
    next.set(labels);
    const [voted, changedArcs] = vote(outgoing, directed ? incoming : undefined, ballot, due, labels, next);
    edgesTraversed += voted;
    const few = changedArcs < arcs * FEW_ARCS;
    due.fill(few ? 0 : 1);
    if (few && round < rounds) {
      for (const side of sides) wakeNeighbours(side, labels, next, due);
      edgesTraversed += changedArcs;
    }
    [labels, next] = [next, labels];
    if (changedArcs === 0) break;
  }
  return { values: labels, edgesTraversed };
}

/** Sets the next labels of the due vertices. Returns the arcs of all of them, and of those that changed. */
function vote(
  outgoing: Adjacency,
  incoming: Adjacency | undefined,
  ballot: Ballot,
  due: Uint8Array,
  labels: Int32Array,
  next: Int32Array,
): [voted: number, changed: number] {
  const { offsets, targets } = outgoing;
  let voted = 0;
  let changed = 0;
  for (let vertex = 0; vertex < due.length; vertex++) {
    if (!due[vertex]) continue;
    const start = (offsets[vertex] as number) | 0;
    let voters = ((offsets[vertex + 1] as number) - start) | 0;
    let winner: number;
    if (!incoming && (voters - 1) >>> 0 < 3) {
      // One voter is taken three times, and two are joined by a third whose label cannot win.
      const first = labels[targets[start] as number] as number;
      const middle = labels[targets[start + (voters >> 1)] as number] as number;
      const last = labels[targets[start + voters - 1] as number] as number;
      winner = winnerOf(first, middle | (((voters & 1) - 1) & NO_LABEL), last);
    } else {
      ballot.collect(outgoing, vertex, labels);
      if (incoming) voters += ballot.collect(incoming, vertex, labels);
      if (voters === 0) continue;
      winner = ballot.close();
    }
    next[vertex] = winner;
    voted += voters;
    changed += voters & (0 - +(winner !== labels[vertex]));
  }
  return [voted, changed];
}

/** The label that two share, or else the least. Masks stand for branches, which could not be predicted. */
function winnerOf(a: number, b: number, c: number): number {
  const lower = b + ((a - b) & ((a - b) >> 31));
  const least = c + ((lower - c) & ((lower - c) >> 31));
  const withA = (0 - (+(a === b) | +(a === c))) | 0;
  const withB = (0 - +(b === c)) | 0;
  return (a & withA) | (b & withB) | (least & ~(withA | withB));
}

function wakeNeighbours({ offsets, targets }: Adjacency, before: Int32Array, after: Int32Array, due: Uint8Array): void {
  for (let vertex = 0; vertex < due.length; vertex++) {
    if (before[vertex] === after[vertex]) continue;
    const end = offsets[vertex + 1] as number;
    for (let arc = offsets[vertex] as number; arc < end; arc++) due[targets[arc] as number] = 1;
  }
}

/** The votes for one vertex's next label. */
class Ballot {
  private readonly votes: Int32Array;
  private readonly candidates: Int32Array;
  private size = 0;

  constructor(labels: number) {
    this.votes = new Int32Array(labels);
    this.candidates = new Int32Array(labels);
  }

  /** Adds the labels of a vertex's neighbours on one side, and returns how many those are. */
  collect(side: Adjacency, vertex: number, labels: Int32Array): number {
    const { votes, candidates } = this;
    const { offsets, targets } = side;
    const end = (offsets[vertex + 1] as number) | 0;
    let size = this.size;
    for (let arc = (offsets[vertex] as number) | 0; arc < end; arc++) {
      const label = labels[targets[arc] as number] as number;
      const count = votes[label] as number;
      votes[label] = count + 1;
      if (count === 0) candidates[size++] = label;
    }
    this.size = size;
    return degreeOf(side, vertex);
  }

  /** Returns the winner, and clears the votes. */
  close(): number {
    const { votes, candidates, size } = this;
    let winner = -1;
    let most = 0;
    for (let place = 0; place < size; place++) {
      const label = candidates[place] as number;
      const count = votes[label] as number;
      votes[label] = 0;
      if (count > most || (count === most && label < winner)) {
        winner = label;
        most = count;
      }
    }
    this.size = 0;
    return winner;
  }
}
