import type { OnProgress } from "../src/evidence/catalogue.js";

/** Gives each of several workers a way to tell its progress. Of work that goes on at once, only the earliest is passed on. */
export function oneAtATime(onProgress?: OnProgress): () => OnProgress {
  let heard: OnProgress | undefined;
  return () => {
    const tell: OnProgress = (doing, done, total) => {
      if (heard && heard !== tell) return;
      heard = done < total ? tell : undefined;
      onProgress?.(doing, done, total);
    };
    return tell;
  };
}
