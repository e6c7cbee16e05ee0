/* The figures of a run of query mixes. The command computes them, and `verify` computes them again. */
import { max, mean, min, sum } from "simple-statistics";
import { grouped } from "../grouped.js";
import { isFailure, isTimed } from "../operations/operation.js";
import type { Mixing, OperationResult } from "./run.js";
import type { Sample } from "./samples.js";

/** Of some times, in seconds. */
export interface Spread {
  readonly mean: number;
  readonly geometricMean: number;
  readonly min: number;
  readonly max: number;
}

/** One operation's part. One that failed at any point has only its counts. */
export interface MixedOperation {
  readonly name: string;
  /** Timed requests that were answered and could not be checked. */
  readonly unchecked: number;
  /** Those of the warm-up too. */
  readonly failed: number;
  /** Queries a second: with one client the inverse of its mean time, and else that times the requests under way on average. */
  readonly qps?: number;
  /** Its mean is known as AQET. */
  readonly seconds?: Spread;
  readonly rows?: Omit<Spread, "geometricMean">;
}

export interface MixSummary {
  /** Query mixes an hour: by the sum of the requests' times or, where clients share a queue, by the wall time. */
  readonly qmph?: number;
  /** Of whole mixes. Its mean is known as CQET. */
  readonly seconds?: Spread;
  /** Where clients share a queue: from the first request to the last answer. */
  readonly wallSeconds?: number;
  readonly operations: readonly MixedOperation[];
}

export interface MixedRun {
  readonly mixes: Pick<Mixing, "count" | "size">;
  readonly pass: boolean;
  readonly operations: readonly Pick<OperationResult, "name" | "outcome">[];
  readonly samples: readonly Sample[];
}

const hasTime = ({ phase, seconds }: Sample): boolean => phase === "timed" && seconds !== null;
const secondsOf = ({ seconds }: Sample): number => seconds ?? 0;
const rangeOf = (values: number[]): Omit<Spread, "geometricMean"> => ({
  mean: mean(values),
  min: min(values),
  max: max(values),
});

function spreadOf(seconds: number[]): Spread {
  return { ...rangeOf(seconds), geometricMean: Math.exp(mean(seconds.map(Math.log))) };
}

/**
 * A run with any failure has no figure for its mixes. To count only the good mixes would reward a store for failing at once
 * where it would have been slowest, and for the work that a lost update spares it later.
 */
export function summariseMixes({ mixes: { count, size }, pass, operations, samples }: MixedRun): MixSummary {
  const timed = samples.filter(hasTime);
  const ends = timed.flatMap(({ startSeconds, seconds }) =>
    startSeconds == null ? [] : startSeconds + (seconds ?? 0),
  );
  const totalSeconds = sum(timed.map(secondsOf));
  const wallSeconds = ends.length > 0 ? max(ends) : undefined;
  const sound = !timed.some(({ tainted }) => tainted);
  const mixes = [...grouped(timed, ({ mix }) => String(mix)).values()];
  const whole = pass && sound && mixes.length === count && mixes.every(({ length }) => length === size);
  const byOperation = grouped(samples, ({ operation }) => operation);

  const partOf = ({ name, outcome }: MixedRun["operations"][number]): MixedOperation => {
    const all = byOperation.get(name) ?? [];
    const own = all.filter(hasTime);
    const counts = {
      name,
      unchecked: own.filter((sample) => sample.outcome === "unchecked").length,
      failed: all.filter((sample) => isFailure(sample.outcome)).length,
    };
    if (!isTimed(outcome) || own.length === 0) return counts;
    const seconds = spreadOf(own.map(secondsOf));
    const rows = own.flatMap((sample) => sample.rows ?? []);
    const qps = sound ? totalSeconds / (wallSeconds ?? totalSeconds) / seconds.mean : undefined;
    return { ...counts, qps, seconds, rows: rows.length === own.length ? rangeOf(rows) : undefined };
  };
  return {
    ...(whole && {
      qmph: (3600 * count) / (wallSeconds ?? totalSeconds),
      seconds: spreadOf(mixes.map((mix) => sum(mix.map(secondsOf)))),
      wallSeconds,
    }),
    operations: operations.map(partOf),
  };
}
