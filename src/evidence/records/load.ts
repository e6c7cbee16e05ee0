import type { Description } from "../build.js";
import { type LoadSummary, summariseLoad } from "../load-summary.js";
import type { LoadResult } from "../run.js";
import type { Sample } from "../samples.js";

/** What follows from the samples and the window's length. A figure that they do not give is there as undefined. */
export function loadFigures(summary: LoadSummary): Description {
  return {
    "assay:requestCount": summary.requests,
    "assay:correctCount": summary.correct,
    "assay:uncheckedCount": summary.unchecked,
    "assay:failedCount": summary.failed,
    "assay:throughput": summary.throughput,
    "assay:uncheckedThroughput": summary.uncheckedThroughput,
    "assay:latencyP50Seconds": summary.p50Seconds,
    "assay:latencyP95Seconds": summary.p95Seconds,
    "assay:latencyP99Seconds": summary.p99Seconds,
    "assay:latencyP999Seconds": summary.p999Seconds,
    "assay:latencyMaxSeconds": summary.maxSeconds,
    "assay:repeatShare": summary.repeatShare,
  };
}

/** The statements that make a run one under load. */
export function underLoad({ level, windowSeconds, strain }: LoadResult, samples: readonly Sample[]): Description {
  return {
    "assay:clients": level.clients,
    "assay:offeredRate": level.rate,
    "assay:writeShare": level.writeShare,
    "assay:durationSeconds": level.durationSeconds,
    "assay:windowSeconds": windowSeconds,
    "assay:harnessUtilisation": strain?.utilisation,
    "assay:harnessLateSeconds": strain?.lateSeconds,
    "assay:harnessBottleneck": strain?.bottleneck,
    ...loadFigures(summariseLoad(samples, windowSeconds)),
  };
}
