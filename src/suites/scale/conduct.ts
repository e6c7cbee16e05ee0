import { numbersAt } from "../../evidence/findings.js";
import type { Conduct, Repeat } from "../suite.js";
import { climb } from "./climb.js";
import type { ScaleOptions } from "./manifest.js";
import { planScale } from "./plan.js";

export const conduct: Conduct<ScaleOptions> = async (options, context, measure) =>
  climb(await planScale(options, context), context, measure, options.fresh);

/** No graph is generated beyond those that were tried. */
export const repeat: Repeat = async (runs, recorded) =>
  recorded && {
    ...recorded,
    options: { ...recorded.options, scales: numbersAt(runs, "assay:scale"), skip: undefined },
  };
