import type { Entrant, Runs, Spent, Trial } from "../../runner/trial.js";
import { measure as inTurn } from "../in-turn.js";
import { type Method, type MethodTogether, oneByOne, type Stage } from "../method.js";
import { Field } from "./field.js";

/** Why some systems cannot be up at once, as far as that is known before they are started. */
function clashOf(systems: readonly Entrant[]): string | undefined {
  for (const [at, { name, occupies = [] }] of systems.entries()) {
    const other = systems.slice(at + 1).find((later) => later.occupies?.some((place) => occupies.includes(place)));
    if (other === systems[at]) return `${name} has one port or store for all its runs`;
    if (other) return `${name} and ${other.name} share a port or a store`;
  }
  return undefined;
}

/** Interleaves what it can. @returns each trial's runs, and why any are left to be made */
async function attempt(
  trials: readonly Trial[],
  systems: readonly Entrant[],
  spent: Spent,
  stage: Stage,
): Promise<{ runs: Runs[]; why?: string }> {
  const clash = clashOf(trials.flatMap(() => systems));
  if (clash) return { runs: [], why: clash };
  const title = trials.length > 1 ? [] : (trials[0]?.title ?? []);
  const { lanes, crowded } = await stage.during(
    systems
      .map(({ name }) => name)
      .concat(title)
      .join(", "),
    async (observer) => {
      const field = new Field(stage, observer);
      await field.play(trials, systems, spent);
      return field;
    },
  );
  const runs = trials.map(
    (trial): Runs =>
      new Map(lanes.flatMap((lane) => (lane.trial === trial && lane.run ? [[lane.system, [lane.run]]] : []))),
  );
  stage.interleaved(lanes.flatMap(({ run }) => run ?? []));
  const putOff = lanes.find((lane) => lane.putOff);
  return { runs, why: crowded ?? (putOff && `${putOff.system.name} did not start while another system was up`) };
}

/** The runs of both, in the order of the systems. */
function merged(systems: readonly Entrant[], ...parts: (Runs | undefined)[]): Runs {
  const all = new Map(parts.flatMap((part) => [...(part ?? [])]));
  return new Map(systems.flatMap((system) => (all.has(system) ? [[system, all.get(system) ?? []]] : [])));
}

/** Has all systems resident, and gives each step of the suite to each of them, one straight after the other. */
export const measure: Method<unknown> = async (trial, systems, options, stage) => {
  if (systems.length < 2) return inTurn(trial, systems, options, stage);
  const { runs, why } = await attempt([trial], systems, () => false, stage);
  const left = systems.filter((system) => !runs[0]?.has(system));
  if (why) stage.inTurn(left, why);
  return merged(systems, runs[0], await inTurn(trial, left, options, stage));
};

/** Interleaves several trials too. Where that cannot be done, the systems may still be interleaved in each. */
export const together: MethodTogether<unknown> = async (trials, systems, spent, options, stage) => {
  const { runs, why } = trials.length > 1 ? await attempt(trials, systems, spent, stage) : { runs: [] };
  const finished = (system: Entrant, at: number): boolean =>
    runs[at]?.has(system) || runs.slice(0, at).some((earlier) => earlier.get(system)?.some(spent));
  const left = systems.filter((system) => trials.some((_, at) => !finished(system, at)));
  const titles = trials.flatMap(({ title }) => title ?? []).join("; ");
  if (why && left.length > 0) stage.say(`Taking trials in turn (${titles}), since ${why}.`);
  const rest = await oneByOne(trials, left, spent, (trial, due) => {
    const open = due.filter((system) => !finished(system, trials.indexOf(trial)));
    return measure(trial, open, options, stage);
  });
  return trials.map((_, at) => merged(systems, runs[at], rest[at]));
};
