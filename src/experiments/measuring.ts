import { type Method, type MethodTogether, oneByOne, type Stage } from "../methods/method.js";
import type { Given } from "../options/schema.js";
import type { Entrant, Measure, Runs, Trial } from "../runner/trial.js";

/** What an experiment does around each trial. */
export interface Around {
  /** @returns those of the systems that are to be measured */
  before(trial: Trial, systems: readonly Entrant[]): Promise<readonly Entrant[]>;
  after(runs: Runs): Promise<void>;
}

/** A method as a suite gets it. One that cannot take trials side by side takes them one after the other. */
export function measureBy(
  method: { readonly measure: Method<Given>; readonly together?: MethodTogether<Given> },
  options: Given,
  stage: Stage,
  entered: readonly Entrant[],
  { before, after }: Around,
): Measure {
  async function one(trial: Trial, systems = entered): Promise<Runs> {
    const runs = await method.measure(trial, await before(trial, systems), options, stage);
    await after(runs);
    return runs;
  }
  const together: Measure["together"] = async (trials, systems, spent) => {
    if (!method.together) return oneByOne(trials, systems, spent, one);
    const admitted = new Map<Trial, readonly Entrant[]>();
    for (const trial of trials) admitted.set(trial, await before(trial, systems));
    // A reproduction may want only some of the trials, or of the systems.
    const wanted = trials.filter((trial) => admitted.get(trial)?.length);
    const due = systems.filter((system) => wanted.some((trial) => admitted.get(trial)?.includes(system)));
    const admits = (trial: Trial, some: readonly Entrant[]): Entrant[] =>
      some.filter((system) => admitted.get(trial)?.includes(system));
    const made = wanted.every((trial) => admits(trial, due).length === due.length)
      ? await method.together(wanted, due, spent, options, stage)
      : await oneByOne(wanted, due, spent, (trial, some) => method.measure(trial, admits(trial, some), options, stage));
    const all = trials.map((trial): Runs => made[wanted.indexOf(trial)] ?? new Map());
    for (const runs of all) await after(runs);
    return all;
  };
  return Object.assign(one, { together });
}
