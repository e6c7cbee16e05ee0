import { z } from "zod";
import { checkLimits, gateOptions } from "./gate/options.js";
import { checkLevels, loadOptions } from "./load/options.js";
import type { MethodManifest } from "./method.js";

const define = <Schema extends z.ZodObject>(manifest: MethodManifest<Schema>): MethodManifest =>
  manifest as unknown as MethodManifest;

export const METHODS = {
  "in-turn": define({ options: z.object({}), refusals: {}, load: () => import("./in-turn.js") }),
  interleaved: define({
    together: true,
    options: z.object({}),
    refusals: {
      driver: "an outside driver sends the requests",
      search: "what each is asked depends on its own answers",
    },
    load: () => import("./interleaved/method.js"),
  }),
  load: define({
    options: loadOptions,
    report: (kind) => (kind === "mixes" ? undefined : "load"),
    refusals: {
      tasks: "its operations are kernels, each of which has the whole system to itself",
      sequence: "its steps depend on each other, so its answers can be checked only if one client takes them in order",
      driver: "its driver has clients of its own",
      search: "it times nothing",
    },
    check: checkLevels,
    load: () => import("./load/method.js"),
  }),
  gate: define({
    options: gateOptions,
    together: true,
    report: () => "gate",
    check: checkLimits,
    refusals: {
      driver: "an outside driver sends its requests, so two systems cannot take turns at each",
      search: "it times nothing",
    },
    adapt({ samples, ...given }, repeated) {
      // Requests are timed in blocks of two.
      const even = typeof samples === "number" ? { samples: samples + (samples % 2) } : samples && { samples };
      return { ...repeated, ...given, ...(even as object) };
    },
    load: () => import("./gate/method.js"),
  }),
};

export type MethodName = keyof typeof METHODS;
