import { withScratch } from "../../datasets/staging.js";
import { InputError } from "../../errors.js";
import { envelopeOf } from "../../options/shared.js";
import { runOn } from "../../runner/run.js";
import type { Entrant } from "../../runner/trial.js";
import { runOptionsOf } from "../../runner/trial.js";
import type { Conduct, Context } from "../suite.js";
import { type LdbcOptions, readsAlone } from "./manifest.js";
import type { LdbcPlan } from "./plan.js";
import { planLdbc } from "./plan.js";
import { readsTrial } from "./reads.js";
import type { Transcript } from "./transcript.js";
import type { Terms } from "./trial.js";
import { ldbcTrial, scriptTrial } from "./trial.js";
import type { LdbcWorkload } from "./workload.js";

/** Takes a second system through the same calls, unrecorded, and keeps its answers. */
async function consultOracle(plan: LdbcPlan, system: Entrant, terms: Terms, context: Context): Promise<Transcript> {
  const transcript: Transcript = { system: system.name, answers: new Map() };
  const trial = ldbcTrial({ ...plan, timeCompression: undefined, preloaded: false }, { ...terms, transcript });
  const course = trial.courseOf(system);
  const { failure } = await context.during(`${system.name}, as the oracle`, (observer) =>
    runOn(system, { ...runOptionsOf(trial, course, context), observer }, course.play),
  );
  if (!failure && transcript.answers.size + Object.keys(transcript.counts ?? {}).length > 0) return transcript;
  const cause = failure
    ? `failed at ${failure.name}: ${failure.explanation.message}`
    : "supports none of the operations";
  throw new InputError(
    `--oracle: ${system.name} ${cause}`,
    "choose another oracle, raise --timeout, or leave the operation out with --only",
  );
}

export function conductOf(workload: LdbcWorkload): Conduct<LdbcOptions> {
  return async (options, context, measure) => {
    const { ledger, signal, systems, say } = context;
    const second = options.oracle === undefined ? undefined : await context.system(options.oracle);
    say("preparing: reading and converting the data");
    await ledger.create();
    await withScratch(ledger.path("cache", "tables"), async (scratch) => {
      const plan = await context.during("preparing", (observer) =>
        planLdbc(ledger, workload, { ...options, systems, oracle: second, signal, observer }, scratch),
      );
      for (const warning of plan.data.warnings) context.warn(warning);
      say("asking the reference for the right answers");
      const { stopped } = await context.during("the reference", (observer) =>
        plan.rulings(plan.agenda.writes, observer),
      );
      if (stopped) say(`  it does not have them all: ${stopped}`);
      const terms = { signal, timeoutSeconds: options.timeout };
      const oracle = second && (await consultOracle(plan, second, terms, context));
      const trialOf = readsAlone(options) ? readsTrial : scriptTrial;
      await measure(await trialOf(plan, { ...terms, oracle, envelope: envelopeOf(options, options.maxTime) }));
    });
  };
}
