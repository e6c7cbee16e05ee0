import type { RunFigures } from "../evidence/run.js";
import type { Connection } from "../systems/system.js";

/** A system's memory, disk and CPU time over a run, across its restarts. */
export class Gauges {
  readonly figures: RunFigures = {};
  private cpuSeen = 0;
  /** A peak of memory that a check of ours caused. */
  private ourPeak?: number;

  constructor(private readonly connection: Connection) {}

  /** Notes what the first load takes. @param load resolves to its seconds */
  async loading(load: () => Promise<number>): Promise<number> {
    const { connection } = this;
    const empty = await connection.footprint();
    const cpuBefore = connection.cpuSeconds();
    const seconds = await load();
    const cpuAfter = connection.cpuSeconds();
    const loaded = await connection.footprint();
    Object.assign(this.figures, {
      loadSeconds: connection.loadsInEachTask ? undefined : seconds,
      loadCpuSeconds: cpuBefore === undefined || cpuAfter === undefined ? undefined : cpuAfter - cpuBefore,
      emptyMemoryBytes: empty.residentBytes,
      restingMemoryBytes: loaded.residentBytes,
      peakMemoryBytes: loaded.peakResidentBytes,
      emptyDiskBytes: empty.diskBytes,
      diskBytes: loaded.diskBytes,
    } satisfies RunFigures);
    return seconds;
  }

  async read(): Promise<void> {
    const { figures } = this;
    const cpu = this.connection.cpuSeconds();
    if (cpu !== undefined) {
      figures.cpuSeconds = (figures.cpuSeconds ?? 0) + Math.max(cpu - this.cpuSeen, 0);
      this.cpuSeen = cpu;
    }
    const { peakResidentBytes: peak } = await this.connection.footprint();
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
    const before = this.connection.cpuSeconds() ?? 0;
    await work();
    if ((this.connection.cpuSeconds() ?? 0) < before) this.cpuSeen = 0;
  }
}
