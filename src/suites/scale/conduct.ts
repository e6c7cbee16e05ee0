import type { Conduct } from "../suite.js";
import { climb } from "./climb.js";
import type { ScaleOptions } from "./manifest.js";
import { planScale } from "./plan.js";

export const conduct: Conduct<ScaleOptions> = (options, context, measure) =>
  climb(planScale(context.systems, options), context, measure, options.fresh);
