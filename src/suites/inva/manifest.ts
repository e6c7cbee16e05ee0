import { InvalidArgumentError } from "commander";
import { z } from "zod";
import { graphInput, graphReading } from "../../curation/graph-options.js";
import { integer, list, option, seed, text, texts, toggle, typed } from "../../options/schema.js";
import { measuring, samples } from "../../options/shared.js";
import { defineSuite } from "../suite.js";

function rating(value: string): string {
  if (/^.+=[1-5]$/.test(value.trim())) return value.trim();
  throw new InvalidArgumentError("Give SYSTEM=N with N from 1 (hard) to 5 (easy), such as kuzu=3.");
}

const options = z.object({
  data: option(texts.optional(), {
    value: "<graph...>",
    about:
      "a graph's file, URL, published name or id, or a preset from d1 to d8; several give a scalability limit (default: d1)",
    ...graphInput,
    takesIds: true,
  }),
  workflows: option(integer(1, 1000).default(8), {
    value: "<n>",
    about: "the scopes of a workload, each with its interactions",
  }),
  seed: seed("the seed of the workload"),
  matrix: option(text.optional(), {
    value: "<file>",
    about: "your own transition matrix, in YAML or JSON",
    input: "definition",
  }),
  printMatrix: option(toggle.optional(), {
    about: "print the default matrix, to start your own from, and run nothing",
  }),
  allOperations: option(toggle.optional(), {
    about: "draw from all operations, not only from those that every system offers",
  }),
  workload: option(text.optional(), {
    value: "<id>",
    about: "replay a recorded workload, by its id or that of a run of it",
    conflicts: ["workflows", "seed", "matrix", "allOperations", "only"],
  }),
  ease: option(list(typed(rating), (whole) => [whole]).optional(), {
    value: "<system=n...>",
    about: "your rating of the ease of implementation, from 1 to 5",
    // It may name a system by a URL with credentials. Each run holds its own rating.
    unrecorded: true,
  }),
  ...graphReading,
  ...measuring,
  samples: samples("passes through the whole workload, each on a fresh load (default: 3)"),
});

export type InvaOptions = z.output<typeof options>;

export const manifest = defineSuite({
  name: "inva",
  version: "1",
  description: "an analyst's exploration of a network: scopes and interactions, each against 1 s",
  options,
  trials: "sequence",
  report: "inva",
  together: true,
  repeated: { samples: 4 },
  standsAlone: ({ printMatrix }) => printMatrix === true,
  load: () => import("./conduct.js"),
});
