/** Work that is over sooner needs no estimate. */
export const PATIENCE_SECONDS = 2;

/** Where there is no terminal, long work says this often how far it is. */
export const LINE_SECONDS = 30;

/** A pace that was measured for less time says little. */
const LEAST_SECONDS = 0.25;

/** Estimates how long the present stage of some work will still take, from its pace so far. */
export class TimeLeft {
  private stage = { time: 0, from: 0, done: 0, total: -1 };

  constructor(private readonly began = Date.now()) {}

  /** In whole seconds, if it can be told. A stage begins when the total changes or the count goes back. */
  at(done: number, total: number): number | undefined {
    const now = Date.now();
    if (total !== this.stage.total || done < this.stage.done) this.stage = { time: now, from: done, done, total };
    this.stage.done = done;
    const [seconds, steps] = [(now - this.stage.time) / 1e3, done - this.stage.from];
    if (now - this.began < PATIENCE_SECONDS * 1e3 || seconds < LEAST_SECONDS || steps <= 0 || done >= total) return;
    return Math.ceil((seconds * (total - done)) / steps);
  }
}
