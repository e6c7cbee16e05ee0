/* Options that several suites have. */
import { totalmem } from "node:os";
import type { z } from "zod";
import { bytes, integer, list, number, option, text, toggle, typed } from "./schema.js";

export const DAY_SECONDS = 86_400;

export const only = option(list(typed(String)).optional(), {
  value: "<operation...>",
  about: "run these operations or groups only",
});

export const samples = (about = "timed samples of each operation"): z.ZodOptional<z.ZodType<number, number>> =>
  option(integer(1, 100_000).optional(), { value: "<n>", about });

export const timeout = (seconds: number): z.ZodDefault<z.ZodType<number, number>> =>
  option(number(0.001, DAY_SECONDS).default(seconds), {
    value: "<seconds>",
    about: "the time allowed for one request",
  });

export const measuring = { only, samples: samples(), timeout: timeout(30) };

export const quick = (about: string): z.ZodOptional<z.ZodBoolean> => option(toggle.optional(), { about });

export const oracle = (about: string): z.ZodOptional<z.ZodType<string, string>> =>
  option(text.optional(), { value: "<system>", about, system: true });

export const limits = {
  maxRss: option(bytes.optional(), {
    value: "<size>",
    about: "the memory of the system's process tree (default: half the machine's)",
  }),
  maxDisk: option(bytes.optional(), { value: "<size>", about: "the disk that the system may fill (default: 10G)" }),
};

export const maxTime = option(number(0.001, 7 * DAY_SECONDS).default(DAY_SECONDS), {
  value: "<seconds>",
  about: "the time that one system may take in all",
});

/** Why systems cannot be resident together under some `limits`. */
export function ownEnvelope({ maxRss }: { readonly maxRss?: number }): string | undefined {
  return maxRss === undefined ? undefined : "--max-rss gives each system a memory envelope of its own";
}

export function envelopeOf(
  { maxRss, maxDisk = 10 * 2 ** 30 }: { readonly maxRss?: number; readonly maxDisk?: number },
  seconds: number,
): { memoryBytes: number; diskBytes: number; seconds: number } {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  return { memoryBytes: maxRss ?? Math.floor(memory / 2 ** 21) * 2 ** 20, diskBytes: maxDisk, seconds };
}
