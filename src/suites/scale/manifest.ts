import { InvalidArgumentError } from "commander";
import { z } from "zod";
import { choice, integer, list, number, option, toggle, typed } from "../../options/schema.js";
import { DAY_SECONDS, limits, only, samples } from "../../options/shared.js";
import { someText } from "../../options/values.js";
import { defineSuite } from "../suite.js";

/** A SCALE with the rationale for skipping it, as `25=it needs 1 TB of disk`. */
function skipOf(value: string): string {
  const [, scale, rationale] = /^\s*(\d+)\s*=\s*(\S.*)$/s.exec(value) ?? [];
  if (rationale) return `${Number(scale)}=${someText(rationale).trim()}`;
  throw new InvalidArgumentError('A skip needs its rationale, as in --skip "25=it needs 1 TB of disk".');
}

export const scales = list(integer(1, 42));

/** Of every suite whose runs are steps of a ladder. */
export const stepping = {
  ...limits,
  timeout: option(number(0.001, 7 * DAY_SECONDS).default(600), {
    value: "<seconds>",
    about: "the time that the system may take over one step",
  }),
  only,
};

const options = z.object({
  track: option(choice("official", "derived"), {
    value: "<track>",
    about: "official (the size ladder) or derived (densities)",
  }),
  scales: option(scales.optional(), {
    value: "<n...>",
    about: "the SCALEs (default: 6,8,12,15,18,22,25… or, if derived, 6,12)",
  }),
  skip: option(list(typed(skipOf), (whole) => [whole]).optional(), {
    value: "<scale=reason...>",
    about: "declare a SCALE beyond the envelope; it blocks larger notches",
  }),
  graph500: option(toggle.optional(), {
    about: "also run Graph500's BFS at each official notch, as a step of its own",
  }),
  densities: option(list(number(0.000001, 1)).optional(), {
    value: "<d...>",
    about: "the derived track's targets (default: 0.05,0.2,0.5,0.8,0.95)",
  }),
  exactDensity: option(toggle.optional(), { about: "reach each target by sampling without replacement (the default)" }),
  contractEdgefactor: option(toggle.optional(), {
    about: "draw d·(V − 1)/2 tuples a vertex, which stays below the target d",
    conflicts: ["exactDensity"],
  }),
  fresh: option(toggle.optional(), {
    about: "begin a new ladder, although an unfinished one could be resumed",
    unrecorded: true,
  }),
  ...stepping,
  samples: samples("timed samples of each query (default: 1)"),
});

export type ScaleOptions = z.output<typeof options>;

export const manifest = defineSuite({
  name: "scale",
  version: "1",
  description: "find how large a graph a system can take, within an envelope",
  options,
  trials: "sequence",
  alone: () => "each step is a test of what fits in a memory envelope",
  report: ({ track }) => (track === "official" ? "ladder" : "density-matrix"),
  repeated: { track: "official", scales: 12, samples: 16, fresh: true },
  load: () => import("./conduct.js"),
});
