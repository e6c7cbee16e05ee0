import type { RunFigures } from "../evidence/run.js";
import type { Step } from "../operations/session.js";
import type { OperationLabel } from "../operations/workload.js";
import { CpuMeter } from "../systems/process/cpu-meter.js";
import type { Connection } from "../systems/system.js";

/** Reading CPU times cools the caches, which adds tens of microseconds to a round trip. From here on that is lost in it. */
const LONG_SECONDS = 0.02;

/** A system's memory, disk and CPU time over a run, across its restarts. */
export class Gauges {
  readonly figures: RunFigures = {};
  /** Of single requests. */
  readonly cpu: CpuMeter;
  /** Of each operation: how many timed samples it has had, and its last round trip. */
  private readonly seen = new Map<string, { timed: number; seconds: number }>();
  private cpuSeen = 0;
  /** A peak of memory that a check of ours caused. */
  private ourPeak?: number;

  private readonly processIds?: () => number[];

  constructor(private readonly connection: Connection) {
    const inner = connection.unguarded ?? connection;
    this.processIds = inner.processIds?.bind(inner);
    this.cpu = new CpuMeter(this.processIds);
  }

  /** The meter, if a step is to have it: each timed one of a long operation, and the 4th, 9th, 16th… of a short one. */
  meterFor({ plan, phase }: Step<OperationLabel>): CpuMeter | undefined {
    const { timed = 0, seconds = 0 } = this.seen.get(plan.name) ?? {};
    const due = seconds >= LONG_SECONDS || (timed > 0 && Number.isInteger(Math.sqrt(timed + 1)));
    return phase === "timed" && due ? this.cpu : undefined;
  }

  took({ plan, phase }: Step<OperationLabel>, seconds: number): void {
    this.seen.set(plan.name, { timed: (this.seen.get(plan.name)?.timed ?? 0) + Number(phase === "timed"), seconds });
  }

  /** Notes what the first load takes. @param load resolves to its seconds */
  async loading(load: () => Promise<number>): Promise<number> {
    const { connection } = this;
    const empty = (await connection.footprint?.()) ?? {};
    const processes = this.processIds?.() ?? [];
    const cpuBefore = connection.cpuSeconds?.();
    const seconds = await load();
    const cpuAfter = connection.cpuSeconds?.();
    const loaded = (await connection.footprint?.()) ?? {};
    // A server that is started after an offline load has touched none of the data, so it has no memory net of the empty one's.
    const replaced = processes.length > 0 && !this.processIds?.().some((id) => processes.includes(id));
    Object.assign(this.figures, {
      loadSeconds: connection.loadsInEachTask ? undefined : seconds,
      loadCpuSeconds: cpuBefore === undefined || cpuAfter === undefined ? undefined : cpuAfter - cpuBefore,
      emptyMemoryBytes: replaced ? undefined : empty.residentBytes,
      restingMemoryBytes: loaded.residentBytes,
      peakMemoryBytes: loaded.peakResidentBytes,
      emptyDiskBytes: empty.diskBytes,
      diskBytes: loaded.diskBytes,
    } satisfies RunFigures);
    return seconds;
  }

  async read(): Promise<void> {
    const { figures } = this;
    const cpu = this.connection.cpuSeconds?.();
    if (cpu !== undefined) {
      figures.cpuSeconds = (figures.cpuSeconds ?? 0) + Math.max(cpu - this.cpuSeen, 0);
      this.cpuSeen = cpu;
    }
    const { peakResidentBytes: peak } = (await this.connection.footprint?.()) ?? {};
    if (peak !== undefined && peak !== this.ourPeak) {
      figures.peakMemoryBytes = Math.max(figures.peakMemoryBytes ?? 0, peak);
    }
  }

  /** Takes back what has been read since the figures stood so, because it was the cost of a check. */
  discountSince({ cpuSeconds, peakMemoryBytes }: RunFigures): void {
    this.ourPeak = this.figures.peakMemoryBytes === peakMemoryBytes ? this.ourPeak : this.figures.peakMemoryBytes;
    Object.assign(this.figures, { cpuSeconds, peakMemoryBytes });
  }

  /** Waits for work that may restart the system. A count of CPU time that has gone down belongs to a new process. */
  async across(work: () => Promise<void>): Promise<void> {
    const before = this.connection.cpuSeconds?.() ?? 0;
    await work();
    if ((this.connection.cpuSeconds?.() ?? 0) < before) this.cpuSeen = 0;
  }
}
