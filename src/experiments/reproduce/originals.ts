/* The runs that are to be repeated, and which new run repeats which. */

import type { Description } from "../../evidence/build.js";
import { endingsOf } from "../../evidence/findings.js";
import { link, type Pointer } from "../../evidence/rdf.js";
import { workloadRecords } from "../../evidence/records/things.js";
import type { Entrant, Trial } from "../../runner/trial.js";
import type { Venue } from "../experiment.js";

export interface Original {
  readonly facts: Pointer;
  /** The name of the system that is to repeat it. */
  readonly system: string;
}

export const hashOf = (run: Pointer): string | null => run.at("assay:dataset", "assay:contentHash") ?? null;

/**
 * Whether a trial asks what a run was asked. A method may have left operations out and added parameters.
 * @param ownSampling the method decided the number of samples
 */
function asksTheSame({ choice }: Trial, run: Pointer, ownSampling: boolean): boolean {
  const endings = endingsOf(run);
  const recorded = Object.entries(run.settings("assay:workload", "assay:parameter")).filter(
    ([name]) => ownSampling || !/^(warm-up|samples)-(small|large)$/.test(name),
  );
  const operations = choice.workload.operations.filter(({ name }) => endings.has(name));
  const parameters = { ...Object.fromEntries(recorded), ...choice.parameters };
  return workloadRecords({ ...choice, operations, parameters }).workload.node === run.at("assay:workload");
}

/** Lets a trial be measured only where it has the data and the workload of an original, and pairs the runs. */
export class Pairing {
  /** The hashes of the data of all trials. */
  readonly rebuilt = new Set<string | null>();
  /** The originals that some trial had the data and the workload of. */
  readonly met = new Set<Original>();
  private readonly waiting: Set<Original>;
  private readonly fitting = new WeakMap<Trial, Original[]>();

  constructor(
    originals: readonly Original[],
    private readonly ownSampling: boolean,
    private readonly say: (text: string) => void,
  ) {
    this.waiting = new Set(originals);
  }

  private due(trial: Trial, { name }: Entrant): Original[] {
    return (this.fitting.get(trial) ?? []).filter((each) => each.system === name && this.waiting.has(each));
  }

  readonly vet: NonNullable<Venue["vet"]> = (trial, systems) => {
    const { contentHash, title = "the data" } = trial.dataset;
    const fitting = [...this.waiting].filter(
      ({ facts }) => hashOf(facts) === contentHash && asksTheSame(trial, facts, this.ownSampling),
    );
    if (fitting.length > 0 && !this.rebuilt.has(contentHash)) {
      this.say(
        contentHash ? `${title}: rebuilt, with the recorded hash ${contentHash}` : `${title} has no hash to check`,
      );
    }
    this.rebuilt.add(contentHash);
    this.fitting.set(trial, fitting);
    for (const original of fitting) this.met.add(original);
    return systems.filter((system) => this.due(trial, system).length > 0);
  };

  readonly also: NonNullable<Venue["also"]> = ({ trial, system, result, particulars }): Description => {
    const { node } = workloadRecords(particulars?.choice ?? trial.choice).workload;
    const likeness = ({ facts }: Original): number =>
      Number(facts.at("assay:workload") === node) +
      Number(Number(facts.at("assay:system", "assay:threads")) === result.disclosure.threads);
    const [original] = this.due(trial, system).sort((a, b) => likeness(b) - likeness(a));
    if (original) this.waiting.delete(original);
    return { "assay:reproduces": original && link(original.facts.iri) };
  };
}
