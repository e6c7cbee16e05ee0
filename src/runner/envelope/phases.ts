import type { Phase, StepDetails } from "../../evidence/scale/step.js";
import type { EnvelopeGuard } from "./guard.js";

/** The harness's share of a phase in which the system works: reading its answers and judging them. */
const CHECK = "check";
/** The system's share of a phase in which the harness works: telling its footprint. */
const FOOTPRINT = "footprint";

export type Account = Required<Pick<StepDetails, "phases" | "harnessSeconds" | "systemSeconds">>;

/** Shares out a run's wall time among its phases, and between the harness and the system. */
export class PhaseClock {
  private readonly spent = new Map<string, Phase>();
  private phase: Omit<Phase, "seconds"> = { name: "start", spentBy: "system" };
  private since = performance.now();
  private waited = 0;
  /** How long the run has waited for other systems. That is nobody's time. */
  stoodSeconds = 0;

  constructor(readonly guard: EnvelopeGuard) {}

  get current(): string {
    return this.phase.name;
  }

  /** In milliseconds, as `performance.now`, less the waits for other systems. */
  now(): number {
    return performance.now() - 1e3 * this.stoodSeconds;
  }

  /** Waits while another system works. */
  async standStill(wait: Promise<void>): Promise<void> {
    const from = performance.now();
    await wait;
    this.stoodSeconds += (performance.now() - from) / 1e3;
  }

  /** Of a system's phase, only the time in which the guard waited for it is the system's. */
  turnTo(name: string, spentBy: Phase["spentBy"]): void {
    const now = this.now();
    const [wall, waited] = [(now - this.since) / 1e3, this.guard.seconds - this.waited];
    const ours = this.phase.spentBy === "harness";
    this.add({ name: ours ? this.current : CHECK, spentBy: "harness" }, wall - waited);
    if (!ours || waited > 0) this.add({ name: ours ? FOOTPRINT : this.current, spentBy: "system" }, waited);
    [this.phase, this.since, this.waited] = [{ name, spentBy }, now, this.guard.seconds];
  }

  /** The time so far, in the order in which the phases began, with the checks last. */
  account(): Account {
    this.turnTo(this.phase.name, this.phase.spentBy);
    const phases = [...this.spent.values()].sort((a, b) => Number(a.name === CHECK) - Number(b.name === CHECK));
    const total = (who: Phase["spentBy"]): number =>
      phases.reduce((sum, { spentBy, seconds }) => sum + (spentBy === who ? seconds : 0), 0);
    return { phases, harnessSeconds: total("harness"), systemSeconds: total("system") };
  }

  private add({ name, spentBy }: Omit<Phase, "seconds">, seconds: number): void {
    this.spent.set(name, { name, spentBy, seconds: (this.spent.get(name)?.seconds ?? 0) + Math.max(seconds, 0) });
  }
}
