import type { Description } from "../build.js";
import type { MixedOperation, MixSummary } from "../mix-summary.js";
import type { Mixing, Strain } from "../run.js";

/** What follows for a run from its samples. A figure that they do not give is there as undefined. */
export function mixFigures({ qmph, seconds, wallSeconds }: Omit<MixSummary, "operations">): Description {
  return {
    "assay:mixesPerHour": qmph,
    "assay:meanMixSeconds": seconds?.mean,
    "assay:geometricMeanMixSeconds": seconds?.geometricMean,
    "assay:minMixSeconds": seconds?.min,
    "assay:maxMixSeconds": seconds?.max,
    "assay:mixesWallSeconds": wallSeconds,
  };
}

/** The same for an operation's measurement, besides what every measurement has. */
export function mixedFigures({ unchecked, failed, qps, seconds, rows }: Partial<MixedOperation> = {}): Description {
  return {
    "assay:uncheckedSampleCount": unchecked,
    "assay:failedSampleCount": failed,
    "assay:queriesPerSecond": qps,
    "assay:geometricMeanSeconds": seconds?.geometricMean,
    "assay:minSeconds": seconds?.min,
    "assay:maxSeconds": seconds?.max,
    "assay:minRows": rows?.min,
    "assay:maxRows": rows?.max,
  };
}

/** The statements that make a run one of query mixes. */
export function ofMixes({ count, size, warmUp, clients, strain }: Partial<Mixing>): Description {
  return {
    "assay:mixCount": count,
    "assay:mixSize": size,
    "assay:warmUpMixCount": warmUp,
    ...ofClients(clients, strain),
  };
}

/** @param clients present if they took their work from one queue */
export function ofClients(clients?: number, strain?: Strain): Description {
  return {
    "assay:clients": clients ?? 1,
    "assay:sharedQueue": clients !== undefined,
    "assay:harnessUtilisation": strain?.utilisation,
    "assay:harnessBottleneck": strain?.bottleneck,
  };
}
