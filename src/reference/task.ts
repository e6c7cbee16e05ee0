export type TriangleDefinition = "undirected" | "trust" | "cycle";

/** The ways to one answer that can be asked for by name. A system is asked only for those that it offers. */
export const VARIANTS = {
  bfs: ["direction-optimising", "top-down"],
  pr: ["pull", "push"],
} as const;

export type Variant<K extends keyof typeof VARIANTS = keyof typeof VARIANTS> = (typeof VARIANTS)[K][number];

/** A graph kernel with its parameters, in no query language. Vertices are numbered from 0. */
export type Task =
  /** Hops along outgoing arcs, or with `tree` each vertex's parent. */
  | { readonly kernel: "bfs"; readonly source: number; readonly tree?: boolean; readonly variant?: Variant<"bfs"> }
  /** Least sums of weights along outgoing arcs, and with `tree` each vertex's parent too. */
  | { readonly kernel: "sssp"; readonly source: number; readonly tree?: boolean }
  /**
   * PageRank that sums to 1, with the rank of dangling vertices shared among all. It runs `rounds` synchronous rounds or,
   * given a `tolerance`, until a round changes the ranks by less than that in the L1 norm, `rounds` being the limit.
   */
  | {
      readonly kernel: "pr";
      readonly damping: number;
      readonly rounds: number;
      readonly tolerance?: number;
      readonly variant?: Variant<"pr">;
    }
  | { readonly kernel: "wcc" }
  | { readonly kernel: "cdlp"; readonly rounds: number }
  | { readonly kernel: "lcc" }
  /** Brandes's dependencies over hops, summed over the sources, and neither halved nor scaled. */
  | { readonly kernel: "bc"; readonly sources: readonly number[] }
  | { readonly kernel: "tc"; readonly definition: TriangleDefinition };

export type Kernel = Task["kernel"];

export type TaskOf<K extends Kernel> = Extract<Task, { kernel: K }>;

export const KERNELS: readonly Kernel[] = ["bfs", "sssp", "pr", "wcc", "cdlp", "lcc", "bc", "tc"];

export function variantOf(task: Task): Variant | undefined {
  return "variant" in task ? task.variant : undefined;
}

export type Values = Int32Array | Uint32Array | Float64Array;

/** What a kernel gives. */
export interface TaskResult {
  /** One for each vertex; for `tc`, the one count. Unreached is -1 for hops and Infinity for distances. */
  readonly values?: Values;
  /** Of a `tree`: the source is its own parent, and an unreached vertex has -1. */
  readonly parents?: Values;
  readonly edgesTraversed?: number;
  /** Of `pr`. */
  readonly rounds?: number;
}
