/*
 * Single-source shortest paths. Returns each vertex's least sum of weights from the source along outgoing arcs,
 * Infinity if unreached, and on request its parent.
 *
 * Vertices are scanned a bucket of distances at a time, and again if their distance falls afterwards. If that happens
 * too often, the order becomes Dijkstra's. The order changes the time, and never a distance.
 *
 * The search goes in stages that each end at a horizon. Within a stage, a long row's arcs that lead beyond the horizon are
 * put off, which takes no look at their targets. Afterwards they are pushed or, if the vertices not yet scanned have fewer
 * arcs, pulled by those. Where hubs hold most arcs, most are then never followed.
 *
 * Meyer and Sanders, "Δ-stepping: A Parallelizable Shortest Path Algorithm", Journal of Algorithms 49, 2003. Chakaravarthy,
 * Checconi, Petrini and Sabharwal, "Scalable Single Source Shortest Path Algorithms for Massively Parallel Systems", IPDPS 2014.
 */
import { InputError } from "../../errors.js";
import { type Adjacency, type Csr, degreeOf } from "../csr.js";
import type { TaskOf, TaskResult } from "../task.js";
import { ArcList } from "./arc-list.js";
import { BUCKETS, DistanceQueue } from "./distance-queue.js";

const SAMPLES = 1024;
/** A stage's span, as a share of a heavy weight. */
const STAGE_SHARE = 1 / 16;
/** A shorter row is relaxed at once, since coming back to it would cost more. */
const LONG_ROW = 16;
/** A bucket is so wide that an arc leads on to about so many that are lighter. More means more rescans and fewer misses. */
const LIGHT_ARCS = 3;
/** Buckets are given up once each arc has been looked at this often on average. */
const MOST_LOOKS = 3;

/** Bits of a vertex's state: its distance has fallen since its last scan; it has put arcs off in this stage. */
const DUE = 1;
const OWING = 2;

type Weighted = Required<Adjacency>;

const isWeighted = (rows: Adjacency): rows is Weighted => rows.weights !== undefined;

export function sssp({ vertices, outgoing, incoming }: Csr, { source, tree }: TaskOf<"sssp">): TaskResult {
  if (!isWeighted(outgoing) || !isWeighted(incoming)) {
    throw new InputError("sssp needs weights, and the graph has none", "give each edge a weight");
  }
  const { heavy, branching } = sample(outgoing);
  const queue = new DistanceQueue(heavy / Math.min(branching / LIGHT_ARCS, BUCKETS - 1));
  const search = new Search(outgoing, incoming, queue, tree ? new Int32Array(vertices).fill(-1) : undefined);
  search.lower(source, 0, source);
  for (let nearest = 0; nearest < Infinity; nearest = queue.nearest()) search.runStage(nearest + heavy * STAGE_SHARE);
  const { distances, parents, edgesTraversed } = search;
  return { values: distances, ...(parents && { parents }), edgesTraversed };
}

class Search {
  readonly distances: Float64Array;
  edgesTraversed = 0;
  private readonly states: Uint8Array;
  /** The vertices of this stage that have put arcs off, and their arcs. */
  private readonly owing: Int32Array;
  private readonly list: ArcList;
  private debtors = 0;
  private owed = 0;
  /** The arcs of the long rows that earlier stages have scanned. */
  private paid = 0;

  constructor(
    private readonly outgoing: Weighted,
    private readonly incoming: Weighted,
    private readonly queue: DistanceQueue,
    readonly parents: Int32Array | undefined,
  ) {
    const vertices = outgoing.offsets.length - 1;
    this.distances = new Float64Array(vertices).fill(Infinity);
    this.states = new Uint8Array(vertices);
    this.list = new ArcList(outgoing);
    this.owing = new Int32Array(vertices);
  }

  lower(vertex: number, distance: number, parent: number): void {
    this.distances[vertex] = distance;
    this.states[vertex] = (this.states[vertex] as number) | DUE;
    if (this.parents) this.parents[vertex] = parent;
    this.queue.offer(vertex, distance);
  }

  /** Scans the vertices up to about the horizon, and leaves none of their arcs unrelaxed. */
  runStage(horizon: number): void {
    const { outgoing, owing, queue, states } = this;
    const arcs = outgoing.targets.length;
    do {
      this.scan(queue.take(), horizon);
      if (this.edgesTraversed > MOST_LOOKS * arcs) queue.beExact();
    } while (queue.nearest() <= horizon && queue.nearest() < Infinity);
    this.paid += this.owed;
    const pulls = Math.max(arcs - this.paid, 0) + owing.length < this.owed;
    if (pulls) this.pull(horizon);
    for (let place = 0; place < this.debtors; place++) {
      const vertex = owing[place] as number;
      states[vertex] = (states[vertex] as number) & DUE;
      if (pulls) continue;
      this.list.addAll(vertex, outgoing.offsets[vertex] as number, outgoing.offsets[vertex + 1] as number);
      if (this.list.isFull()) this.relaxListed();
    }
    this.relaxListed();
    if (!pulls) this.edgesTraversed += this.owed;
    this.debtors = this.owed = 0;
  }

  private scan(count: number, horizon: number): void {
    const { states, distances, list } = this;
    const { offsets } = this.outgoing;
    const { batch } = this.queue;
    let due = 0;
    for (let place = 0; place < count; place++) {
      const vertex = batch[place] as number;
      const state = states[vertex] as number;
      states[vertex] = state & OWING;
      batch[due] = vertex;
      due += state & DUE;
    }
    let traversed = 0;
    for (let place = 0; place < due; place++) {
      const vertex = batch[place] as number;
      const start = (offsets[vertex] as number) | 0;
      const end = (offsets[vertex + 1] as number) | 0;
      if (end - start < LONG_ROW) {
        list.addAll(vertex, start, end);
      } else {
        list.addNear(vertex, start, end, distances[vertex] as number, horizon);
        this.owe(vertex, end - start);
      }
      traversed += end - start;
      if (list.isFull()) this.relaxListed();
    }
    this.relaxListed();
    this.edgesTraversed += traversed;
  }

  private owe(vertex: number, arcs: number): void {
    const state = this.states[vertex] as number;
    if (state & OWING) return;
    this.states[vertex] = state | OWING;
    this.owing[this.debtors++] = vertex;
    this.owed += arcs;
  }

  private relaxListed(): void {
    const { arcs, sources } = this.list;
    const count = this.list.sift(this.distances);
    for (let place = 0; place < count; place++) this.relax(sources[place] as number, arcs[place] as number);
  }

  private relax(vertex: number, arc: number): void {
    const { distances, outgoing } = this;
    const target = (outgoing.targets[arc] as number) | 0;
    const distance = distances[vertex] as number;
    const through = distance + (outgoing.weights[arc] as number);
    if (through >= (distances[target] as number)) return;
    if (!(through >= distance)) throw badWeight(vertex, target, outgoing.weights[arc] as number);
    this.lower(target, through, vertex);
  }

  /** No arc that was put off can help a vertex within the horizon. */
  private pull(horizon: number): void {
    const { distances, parents, states } = this;
    const { offsets, targets, weights } = this.incoming;
    const undirected = this.incoming === this.outgoing;
    let traversed = 0;
    for (let vertex = 0; vertex < distances.length; vertex++) {
      let least = distances[vertex] as number;
      if (least <= horizon) continue;
      let best = -1;
      const start = (offsets[vertex] as number) | 0;
      const end = (offsets[vertex + 1] as number) | 0;
      for (let arc = start; arc < end; arc++) {
        const through = (distances[(targets[arc] as number) | 0] as number) + (weights[arc] as number);
        if (through < least) {
          least = through;
          best = arc;
        }
      }
      traversed += end - start;
      if (best < 0) continue;
      const parent = (targets[best] as number) | 0;
      if ((weights[best] as number) < 0) throw badWeight(parent, vertex, weights[best] as number);
      if (!undirected || least <= horizon) {
        this.lower(vertex, least, parent);
        continue;
      }
      // Its later neighbours have yet to pull, and its row is in the cache for the earlier ones. So it needs no scan.
      distances[vertex] = least;
      if (parents) parents[vertex] = parent;
      states[vertex] = (states[vertex] as number) & OWING;
      let arc = start;
      for (; arc < end && (targets[arc] as number) < vertex; arc++) this.relax(vertex, arc);
      traversed += arc - start;
    }
    this.edgesTraversed += traversed;
  }
}

/** Of an even sample of arcs: the heaviest weight, and their targets' mean degree. A poor guess changes no result. */
function sample(rows: Weighted): { heavy: number; branching: number } {
  const { targets, weights } = rows;
  let [heaviest, degrees, count] = [0, 0, 0];
  for (let arc = 0; arc < weights.length; arc += Math.ceil(weights.length / SAMPLES), count++) {
    heaviest = Math.max(heaviest, weights[arc] as number);
    degrees += degreeOf(rows, targets[arc] as number);
  }
  // Its fractions and multiples must be ordinary numbers.
  return { heavy: heaviest > 1e-100 && heaviest < 1e100 ? heaviest : 1, branching: Math.max(degrees / count || 1, 1) };
}

function badWeight(source: number, target: number, weight: number): InputError {
  return new InputError(
    `sssp met the weight ${weight} between the vertices numbered ${source} and ${target}`,
    "give each edge a weight of 0 or more",
  );
}
