/** What an engine prints in place of its result. Any part may be missing, and all of them. */
export interface TaskSummary {
  /** Of `bfs` and `sssp`: the vertices reached, the source among them. */
  readonly reached?: number;
  /** Of `bfs` and `sssp`: the distance of the farthest vertex reached. */
  readonly greatestDistance?: number;
  /** Of `bfs` and `sssp`, over the vertices reached. */
  readonly distanceSum?: number;
  /** Of `wcc`. An isolated vertex is a component. */
  readonly components?: number;
  /** Of `wcc`, in vertices. */
  readonly largestComponent?: number;
  /** Of `tc`, for which it is the whole result. */
  readonly triangles?: number;
  /** Of `pr`: the highest ranks, in any order, on the task's scale. */
  readonly topRanks?: readonly { readonly vertex: number; readonly rank: number }[];
  /** Of `pr`: `topRanks` are on a scale that is not known, so only their proportions count. */
  readonly unscaled?: boolean;
  /** Of `bc`: the values of the vertices numbered from 0, as far as they are printed. */
  readonly firstValues?: readonly number[];
  /** The most that printing with few decimals can have changed a distance or one of `firstValues`. */
  readonly rounding?: number;
}
