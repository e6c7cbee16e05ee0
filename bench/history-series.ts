/* Histories of builds that do not differ, simulated or measured, and what the detector makes of a step planted in them. */
import { RandomStream } from "../src/datasets/random.js";
import { WHOLE } from "../src/evidence/gate.js";
import { withWhole } from "../src/reporting/history/lines.js";
import { stepsOfAll } from "../src/reporting/history/operations.js";
import type { Series, Times } from "../src/reporting/history/steps.js";

export const BUILDS = 50;

/** Each operation's times, without the whole. */
export type Flat = ReadonlyMap<string, Times>;

export interface Noise {
  readonly operations: number;
  /** The standard deviation of an operation's log time from build to build. Half of its variance is common to all. */
  readonly spread: number;
  /** The chance that a time is up to three times too long. */
  readonly spikes?: number;
  /** The correlation of the common part with that of the build before. */
  readonly drift?: number;
}

export function simulated({ operations, spread, spikes = 0, drift = 0 }: Noise, seed: number): Flat {
  const random = new RandomStream(String(seed), "history");
  let draws = 0;
  const unit = (): number => random.unit(draws++);
  const normal = (): number => Math.sqrt(-2 * Math.log(1 - unit())) * Math.cos(2 * Math.PI * unit());
  let mood = normal();
  const common = Array.from({ length: BUILDS }, () => {
    mood = drift * mood + Math.sqrt(1 - drift ** 2) * normal();
    return mood;
  });
  const times = (): Times => {
    const logs = common.map((shared) => spread * Math.SQRT1_2 * (shared + normal()));
    const median = logs.map((log) => Math.exp(log) * (unit() < spikes ? 3 ** unit() : 1));
    return { median, low: median.map((time) => time * 0.9 * Math.exp((spread / 3) * normal())) };
  };
  return new Map(Array.from({ length: operations }, (_, at) => [`operation-${at}`, times()]));
}

export function mapped(flat: Flat, change: (series: Series, name: string) => Series): Flat {
  return new Map(
    [...flat].map(([name, own]) => [name, { median: change(own.median, name), low: change(own.low, name) }]),
  );
}

/** The false changes in a history's first builds, in the whole and in all its operations together. */
export function falseChanges(flat: Flat, builds = BUILDS): number {
  return [...stepsOfAll(withWhole(mapped(flat, (series) => series.slice(0, builds)))).values()].flat().length;
}

export interface Planted {
  readonly ratio: number;
  /** The first slow build. */
  readonly at: number;
  /** All are slowed if there is none. */
  readonly operation?: string;
}

/** The build that a step is put at once three builds have it, if it is found. */
export function foundAt(flat: Flat, { ratio, at, operation }: Planted): number | undefined {
  const slowed = mapped(flat, (series, name) =>
    series
      .slice(0, at + 3)
      .map((time, build) => time && time * (build >= at && name === (operation ?? name) ? ratio : 1)),
  );
  const steps = stepsOfAll(withWhole(slowed)).get(operation ?? WHOLE);
  return steps?.find((step) => step.after > step.before && Math.abs(step.at - at) <= 2)?.at;
}
