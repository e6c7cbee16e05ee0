import { z } from "zod";
import { InputError } from "../../errors.js";
import type { Level } from "../../evidence/run.js";
import { flagName, integer, list, number, option } from "../../options/schema.js";
import { DAY_SECONDS, quick, samples } from "../../options/shared.js";
import { commaSeparated } from "../../options/values.js";
import type { TrialKind } from "../../runner/trial.js";

/** 1,000 would otherwise be the two levels 1 and 0. */
const levels = (value: string): string[] =>
  /^\d{1,3}(,\d{3})*,0\d\d(,\d{3})*$/.test(value) ? [value] : commaSeparated(value);

/** Any of these asks for a run under load. */
export const underLoad = z.object({
  clients: option(list(integer(1, 1024), levels).optional(), {
    value: "<n...>",
    about: "load: clients that each wait for an answer",
  }),
  rate: option(list(number(0.01, 1e6), levels).optional(), {
    value: "<r...>",
    about: "load: requests a second, sent on schedule",
  }),
  duration: option(number(0.05, DAY_SECONDS).optional(), {
    value: "<seconds>",
    about: "load: the length of each level (default: 10)",
  }),
  writeShare: option(number(0, 1).optional(), {
    value: "<p>",
    about: "load: the share of updates, from 0 to 1 (default: 0)",
  }),
});

export const loadOptions = underLoad.extend({
  quick: quick("levels of 2 s"),
  samples: samples("refused, since a level runs for a time"),
});

export type LoadOptions = z.output<typeof loadOptions>;

export function checkLevels(options: LoadOptions, kind: TrialKind): void {
  const stray = (["rate", "duration", "writeShare"] as const).find((key) => options[key] !== undefined);
  if (kind === "mixes" && stray) {
    const cause = `${flagName(stray)} does not apply: this suite's clients share a fixed number of query mixes`;
    throw new InputError(cause, "leave it out, and give --clients N alone");
  }
  if (kind !== "mixes") levelsOf(options);
}

/** The levels that the options ask for, lightest first. */
export function levelsOf(options: LoadOptions): Level[] {
  const ascending = (values: readonly number[] = []): number[] => values.toSorted((a, b) => a - b);
  const shared = { durationSeconds: options.duration ?? (options.quick ? 2 : 10), writeShare: options.writeShare ?? 0 };
  const asked: Level[] = [
    ...ascending(options.clients).map((clients) => ({ ...shared, clients })),
    ...ascending(options.rate).map((rate) => ({ ...shared, rate })),
  ];
  if (asked.length === 0) {
    const given = options.duration === undefined ? "--write-share" : "--duration";
    throw new InputError(`${given} is for a run under load`, "add --clients N or --rate R");
  }
  if (options.samples !== undefined) {
    throw new InputError("--samples does not apply under load, which runs for a time", "use --duration SECONDS");
  }
  return asked;
}
