import { freemem } from "node:os";
import { describeMachine } from "../../runner/machine.js";
import type { Session } from "../../runner/session.js";

/** The share of the free memory that systems may fill together. The rest is for caches, and for growth between two looks. */
const SHARE = 0.8;

const gibibytes = (bytes: number): string => `${(bytes / 2 ** 30).toFixed(1)} GiB`;

/** The most that a system has held. Of one that runs elsewhere, nothing is known. */
async function peakOf({ connection, figures }: Session): Promise<number> {
  // A system that is being restarted or stopped may fail to tell, and its run hears of that itself.
  const usage = await (connection.unguarded ?? connection).usage?.().catch(() => undefined);
  return Math.max(usage?.peakResidentBytes ?? 0, usage?.residentBytes ?? 0, figures.peakMemoryBytes ?? 0);
}

/** The memory that was free before any system was started. */
export class Room {
  private readonly harness = process.memoryUsage.rss();
  /** Only Linux counts as free what it could take back from its caches. */
  private readonly free = Math.min(
    describeMachine().memoryBytes - this.harness,
    process.platform === "linux" ? freemem() : Number.POSITIVE_INFINITY,
  );

  /**
   * Why some started systems do not fit, if they do not. One alone always does.
   * @param another whether one more is to be started, which is taken to be as large as the largest
   */
  async lack(sessions: readonly Session[], another = false): Promise<string | undefined> {
    const peaks = (await Promise.all(sessions.map(peakOf))).filter((peak) => peak > 0);
    if (another && peaks.length > 0) peaks.push(Math.max(...peaks));
    const needed = peaks.reduce((sum, peak) => sum + peak, 0);
    const room = Math.max(SHARE * (this.free - Math.max(process.memoryUsage.rss() - this.harness, 0)), 0);
    if (peaks.length < 2 || needed <= room) return undefined;
    return `together they would need ${gibibytes(needed)} of memory or more, and there is room for ${gibibytes(room)}`;
  }
}
