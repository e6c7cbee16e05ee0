import type { WorkloadChoice } from "../evidence/records/things.js";
import type { OperationPlan } from "../operations/workload.js";
import type { System } from "../systems/system.js";
import { admitToRdf } from "./admission.js";
import { coldThenWarm } from "./cold-then-warm.js";
import type { ConcurrentUpdates } from "./concurrent.js";
import { checkAfterUpdates, checkCount } from "./rdf-checks.js";
import type { Session } from "./session.js";
import type { Trial } from "./trial.js";

/** A trial whose operations do not depend on each other, so that a method may send them in any order and number. */
export interface QueryTrial extends Trial {
  readonly choice: WorkloadChoice;
  /** The chosen operations as one system gets them. */
  plansFor(system: System): readonly OperationPlan[];
  /** Gives a started system the data, and checks that it has it. */
  prepare(session: Session): Promise<void>;
  /** Checks that it still has, after some plans ran. */
  recheck(session: Session, plans: readonly OperationPlan[]): Promise<void>;
  /** Its chosen updates, if they are not `isolated` and can be sent at the same time as other requests all the same. */
  concurrently?(): ConcurrentUpdates;
}

export function isQueryTrial(trial: Trial): trial is QueryTrial {
  return "plansFor" in trial;
}

/** Without a `file`, the data is whatever an endpoint holds, and was never seen. */
export interface RdfTrial
  extends Pick<QueryTrial, "data" | "dataset" | "scale" | "file" | "choice">,
    Partial<Pick<QueryTrial, "plansFor" | "preloaded" | "title">> {
  readonly timeoutSeconds: number;
  /** The file has each instance's triples together, and the whole state is compared with it after updates. */
  readonly byInstance?: boolean;
}

/** The trial of SPARQL queries and updates on an RDF file. */
export function rdfTrial(given: RdfTrial): QueryTrial {
  const { file, choice, timeoutSeconds, preloaded = false, plansFor = () => choice.operations } = given;
  const held = { ...given, preloaded };
  return {
    ...held,
    plansFor,
    async prepare(session) {
      if (file && !preloaded && admitToRdf(session)) await session.load(file);
      if (file) await checkCount(session, "after-load", file);
    },
    recheck: (session, plans) => checkAfterUpdates(session, held, plans),
    courseOf: (system) => ({
      timeoutSeconds,
      play: (session) => coldThenWarm(session, { ...held, operations: plansFor(system), sampling: choice.sampling }),
    }),
  };
}
