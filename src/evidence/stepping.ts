/** A piece of work ends with `done` at `total`. That is `UNCOUNTED` for work that holds the thread and has no steps. */
export type OnProgress = (doing: string, done: number, total: number) => void;

export const UNCOUNTED = Number.POSITIVE_INFINITY;

/** Does work that cannot tell how far it is, and tells when it begins and ends. */
export function blocking<Result>(doing: string, onProgress: OnProgress | undefined, work: () => Result): Result {
  onProgress?.(doing, 0, UNCOUNTED);
  try {
    return work();
  } finally {
    onProgress?.(doing, UNCOUNTED, UNCOUNTED);
  }
}

/**
 * Goes through some items, which may grow meanwhile, and tells how far it is. The end is told however the loop is left, so
 * that no bar stays behind.
 */
export function* stepping<Item>(
  items: readonly Item[] | ReadonlySet<Item>,
  doing: string,
  onProgress?: OnProgress,
): Generator<Item> {
  const total = (): number => ("size" in items ? items.size : items.length);
  let done = 0;
  try {
    for (const item of items) {
      onProgress?.(doing, done++, total());
      yield item;
    }
  } finally {
    onProgress?.(doing, total(), total());
  }
}
