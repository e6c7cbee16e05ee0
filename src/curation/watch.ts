import type { Work } from "../datasets/graph/graph.js";
import type { Observer } from "../runner/session.js";

/** How a caller follows and stops long work. */
export type Watch = Omit<Work, "scratch">;

export function watching(observer: Observer, signal: AbortSignal): Required<Watch> {
  return { signal, onProgress: (doing, done, total) => observer.step(done, Math.max(total, 1), doing) };
}
