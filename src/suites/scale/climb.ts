import { generatedGraph } from "../../curation/graph-data.js";
import { watching } from "../../curation/watch.js";
import { InputError } from "../../errors.js";
import { Catalogue } from "../../evidence/catalogue.js";
import type { RunJson } from "../../evidence/json.js";
import type { Ledger } from "../../evidence/ledger.js";
import { idOf } from "../../evidence/record.js";
import { stepStatements } from "../../evidence/scale/mapping.js";
import type { StoredStep } from "../../evidence/scale/stored.js";
import { Unsaved } from "../../evidence/unsaved.js";
import { storedRuns } from "../../reporting/stored-runs.js";
import type { Entrant, Measure, RecordedRun, Save } from "../../runner/trial.js";
import type { Conclusion, Context } from "../suite.js";
import { type Cell, cellName } from "./cells.js";
import type { Planned, Searched } from "./evidence.js";
import { attemptedStep, skippedStep } from "./evidence.js";
import type { Plan } from "./plan.js";
import type { RecordedStep, StepJson } from "./record.js";
import { recordUnmeasured, told } from "./record.js";
import { ladderKeyOf, remaining, unfinishedLadder } from "./resume.js";
import type { Attempt, Demand } from "./trial.js";
import { faulted, stepTrial } from "./trial.js";

/** Tries at one step in one command. After that, a fault of the harness needs a fix, and the next command retries. */
const TRIES = 2;

/** A step has no use for these, and they would be most of the harness's time. */
const UNPROFILED = ["diameter", "triangles"] as const;

/** An endpoint or an adapter tells its version only once it is started. */
class OtherVersion extends Error {}

class Ladder {
  /** Those of this command, in order. */
  readonly steps: RecordedStep[] = [];
  /** Each system's last try at each cell. */
  readonly standing = new Set<RecordedRun>();
  private readonly red = new Set<Entrant>();
  /** Each system's latest searches. */
  private readonly searched = new Map<Entrant, Searched>();

  constructor(
    private readonly plan: Plan,
    private readonly ladderKey: string | undefined,
    /** The steps that earlier commands took on it. */
    private readonly earlier: readonly StoredStep[],
    private readonly context: Context,
    private readonly measure: Measure,
  ) {}

  async climb(): Promise<void> {
    const { plan, earlier, red } = this;
    for (const cell of plan.cells) {
      const due = plan.systems.filter((system) => !red.has(system) && remaining(plan, system, earlier).includes(cell));
      const rationale = plan.skips.get(cell.scale);
      this.context.signal.throwIfAborted();
      if (rationale === undefined) await this.takeAll(cell, due);
      else {
        for (const system of due) {
          this.stand(system, plan.demand, await this.unmeasured(this.planned(system, cell, plan.demand), rationale));
        }
      }
    }
  }

  /** The searches come first, so that the notch can cite them. */
  private async takeAll(cell: Cell, due: readonly Entrant[]): Promise<void> {
    const { demand, searching } = this.plan;
    if (searching)
      await this.take(
        cell,
        searching.demand,
        due.filter((system) => !this.unsearched(system)),
      );
    await this.take(
      cell,
      demand,
      due.filter((system) => searching?.offers.get(system) !== "searches"),
    );
  }

  /** Why a system's graph is searched no further, if it is not. */
  private unsearched(system: Entrant): string | undefined {
    if (this.plan.searching?.offers.get(system) === "queries") return "the system has no such kernel";
    const before = this.earlier.filter(
      ({ systemName, evidence }) =>
        systemName === system.name && evidence.track === "graph500" && evidence.error_class !== "harness_error",
    );
    const failed = [...before, this.searched.get(system)].find((step) => step?.evidence.pass === false)?.evidence;
    return failed && `its search ended with ${failed.error_class} at SCALE ${failed.scale}`;
  }

  /** A failed search ends the searches, and the ladder only of a system that has nothing else. */
  private stand(system: Entrant, demand: Demand, run: RecordedRun): void {
    const { searching, firstFail } = this.plan;
    const { step } = run as Partial<RecordedStep>;
    this.standing.add(run);
    if (!this.steps.includes(run as RecordedStep)) this.steps.push(run as RecordedStep);
    if (demand === searching?.demand && step) this.searched.set(system, { ...step, run: run.json.id });
    const decides = demand !== searching?.demand || searching.offers.get(system) === "searches";
    if (!run.json.pass && firstFail && decides) this.red.add(system);
  }

  private planned(system: Entrant, cell: Cell, demand: Demand): Planned {
    const cites = this.plan.searching && demand === this.plan.demand;
    const searched = cites && (this.unsearched(system) ?? this.searched.get(system));
    return { system, cell, demand, ladderKey: this.ladderKey, searched: searched || undefined };
  }

  private async unmeasured(planned: Planned, why: string | Attempt): Promise<RecordedStep> {
    const [step, attempt] = typeof why === "string" ? [skippedStep(planned, why)] : [attemptedStep(planned, why), why];
    const { ledger, record } = this.context;
    const run = (await record((batch) => recordUnmeasured(ledger, batch, planned, step, attempt))) as RecordedStep;
    this.steps.push(run);
    return run;
  }

  /** Puts a cell to some systems. A fault of the harness is recorded for the system that it befell, and tried again. */
  private async take(cell: Cell, demand: Demand, systems: readonly Entrant[]): Promise<void> {
    const { ledger, signal, during } = this.context;
    const waiting = new Set(systems);
    const faults = new Map<Entrant, number>();
    const settle = (system: Entrant, run: RecordedRun): RecordedRun => {
      const { evidence, thrown } = { ...run.json, ...run } as Partial<RecordedStep & StepJson>;
      faults.set(system, (faults.get(system) ?? 0) + 1);
      const again = evidence?.error_class === "harness_error" && !(thrown instanceof InputError);
      if (again && faults.get(system) !== TRIES) return run;
      waiting.delete(system);
      this.stand(system, demand, run);
      return run;
    };
    while (waiting.size > 0) {
      const [due, started] = [[...waiting], new Date()];
      /** Those that have not come to their records. A fault is put down to the first. */
      const open = new Map<Entrant, Attempt>(due.map((system) => [system, { started }]));
      try {
        const data = await during(cellName(cell), (observer) =>
          generatedGraph(ledger, cell.generator, { ...watching(observer, signal), skipProfile: UNPROFILED }),
        );
        const generated = { data, seconds: (Date.now() - started.getTime()) / 1e3 };
        const trial = stepTrial(cell, demand, generated, {
          ledger,
          begun: (system, attempt) => open.set(system, attempt),
          record: async (system, attempt, save) => {
            const run = await this.record(this.planned(system, cell, demand), attempt, save);
            open.delete(system);
            return settle(system, run);
          },
        });
        const passing = cell !== this.plan.cells.at(-1) || demand !== this.plan.demand;
        const runs = await this.measure({ ...trial, passing }, due);
        if (open.size < due.length) continue;
        // The method has recorded its own runs, which are no steps, or has had no use for these systems.
        for (const [system, own] of runs) for (const run of own) this.stand(system, demand, run);
        return;
      } catch (thrown) {
        signal.throwIfAborted();
        const [first] = open;
        if (!first || thrown instanceof OtherVersion || thrown instanceof Unsaved) throw thrown;
        const [system, attempt] = first;
        settle(system, await this.unmeasured(this.planned(system, cell, demand), faulted(attempt, thrown)));
      }
    }
  }

  private async record(planned: Planned, attempt: Attempt, save: Save): Promise<RecordedStep> {
    const { setback, result, pipeline } = attempt;
    if (!setback || pipeline) this.checkVersion(planned.system, result?.disclosure.version);
    if (!result || setback?.errorClass === "harness_error") return this.unmeasured(planned, attempt);
    const step = attemptedStep(planned, attempt);
    return told(planned, await save(result, { also: stepStatements(step) }), step);
  }

  private checkVersion({ name }: Entrant, version: string | undefined): void {
    const before = this.earlier.find(({ systemName, evidence }) => systemName === name && evidence.pass);
    if (!before || !version || before.evidence.sut.version === version) return;
    throw new OtherVersion(`${name} was version ${before.evidence.sut.version} and is now ${version}`);
  }
}

async function resumedRuns(ledger: Ledger, earlier: readonly StoredStep[]): Promise<RecordedRun[]> {
  if (earlier.length === 0) return [];
  const stored = await storedRuns(
    await Catalogue.open(ledger),
    earlier.map(({ node }) => node),
  );
  return earlier.map(({ node, evidence, details: { failure } }) => ({
    node,
    json: { ...(stored.find(({ id }) => id === idOf(node)) as unknown as RunJson), resumed: true },
    newFailures: failure && evidence.error_class !== "harness_error" ? [failure.phase] : [],
  }));
}

/** Takes the systems through a plan's steps, and records every step as it ends. It resumes an unfinished ladder. */
export async function climb(plan: Plan, context: Context, measure: Measure, fresh = false): Promise<Conclusion> {
  const { ledger, say } = context;
  const ladderKey = plan.demand.suite === "scale" ? ladderKeyOf(plan) : undefined;
  const earlier = ladderKey && !fresh ? await unfinishedLadder(ledger, plan, ladderKey, context.named) : [];
  if (earlier[0]) {
    say("resuming an unfinished ladder; --fresh would begin a new one");
    context.resume(earlier[0].batch);
  }
  const ladder = new Ladder(plan, ladderKey, earlier, context, measure);
  try {
    await ladder.climb();
  } catch (error) {
    if (!(error instanceof OtherVersion)) throw error;
    say(`${error.message}, so a new ladder begins`);
    context.resume(context.named);
    return climb(plan, context, measure, true);
  }
  // A fault that a retry overcame does not count.
  const steps = ladder.steps.map((step) => (ladder.standing.has(step) ? step : { ...step, newFailures: [] }));
  const faults = ladder.steps.flatMap((step) => (ladder.standing.has(step) ? (step.thrown ?? []) : []));
  return {
    runs: [...(await resumedRuns(ledger, earlier)), ...steps],
    fault: faults.find((thrown) => !(thrown instanceof InputError)) ?? faults[0],
    closing: "`assay export --out DIR` writes each step's JSON.",
  };
}
