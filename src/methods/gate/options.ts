import { z } from "zod";
import { number, option, toggle, typed } from "../../options/schema.js";
import { DAY_SECONDS, quick, samples } from "../../options/shared.js";
import { numberBetween } from "../../options/values.js";

const percent = typed((value) => numberBetween(0.5, 1000)(value.replace(/\s*%$/, "")));

export const gateOptions = z.object({
  threshold: option(percent.default(5), { value: "<percent>", about: "the least slowdown that is a regression" }),
  budget: option(number(1, DAY_SECONDS).optional(), {
    value: "<seconds>",
    about: "when to give up (default: 60 s, but at least 5 rounds a stage)",
  }),
  quick: quick("a budget of 30 s"),
  strict: option(toggle.optional(), { about: "an inconclusive gate exits 1 too" }),
  unchecked: option(toggle.optional(), { about: "compare times even where no answer could be checked" }),
  samples: samples("timed samples of each operation in a round"),
});

export type GateOptions = z.output<typeof gateOptions>;
