import type { Check } from "../operations/operation.js";
import type { Phase, RdfFile, Session, Suite } from "../operations/session.js";
import { type OperationPlan, type Sampling, type Schedule, schedule } from "../operations/workload.js";
import { integer } from "../terms.js";

/** The ReMark proposal's example for aggregating small operations. */
export const GROUP_SIZE = 50;

export interface Method {
  readonly operations: readonly OperationPlan[];
  readonly sampling: Sampling;
  /** Absent for data that is in the store already, and was never seen. */
  readonly data?: RdfFile;
  /** The user has loaded `data`. It is counted and read, and nothing is written. */
  readonly preloaded: boolean;
  /** `data` has each instance's triples together, so the store can be compared with it piece by piece. */
  readonly byInstance?: boolean;
}

interface Scheduled extends Schedule {
  readonly plan: OperationPlan;
}

/** Load, cold executions, a restart and cold executions again, warm-up, timed groups, and a final check. */
export function coldThenWarm(method: Method): Suite {
  return async (session) => {
    const admitted = method.operations
      .filter((plan) => admit(session, plan, method.preloaded))
      .map((plan) => ({ plan, ...schedule(plan, method.sampling) }));
    const operations = admitted.filter(({ plan }) => !plan.restore);
    const lasting = admitted.filter(({ plan }) => plan.restore);
    const colds = method.preloaded ? 0 : session.persists ? 2 : 1;
    const steps = operations.reduce((sum, { warmUp, timed }) => sum + colds + warmUp.length + timed.length, 0);
    session.announce(lasting.reduce((sum, { timed }) => sum + timed.length, steps));

    const count = method.data && tripleCount(method.data.triples);
    if (method.preloaded || !method.data || !count) {
      if (count) await session.count("count-after-load", count);
      return measureWarm(session, operations, method.sampling);
    }
    await session.load(method.data);
    await measureCold(session, operations, count);
    await measureWarm(session, operations, method.sampling);
    // Updates without an inverse come last, since a reload would take the warmth that the reads are measured in.
    for (const { plan, timed } of lasting) await executeAll(session, plan, "timed", timed);
    await checkAfterUpdates(
      session,
      method,
      operations.map(({ plan }) => plan),
    );
  };
}

/** Counts the data that the harness loaded and, if some of the plans that ran were updates, compares all of it. */
export async function checkAfterUpdates(
  session: Session,
  { data, preloaded, byInstance }: Pick<Method, "data" | "preloaded" | "byInstance">,
  plans: readonly OperationPlan[],
): Promise<void> {
  if (!data || preloaded) return;
  await session.count("count-after-updates", tripleCount(data.triples));
  if (byInstance && plans.some(({ kind }) => kind === "write")) await session.checkState(data);
}

/** Whether an operation can run on a session. If not, the session is told why. */
export function admit(session: Session, plan: OperationPlan, preloaded: boolean): boolean {
  const reason = obstacle(session, plan, preloaded);
  if (reason) session.unsupported(plan, reason);
  return !reason;
}

function obstacle(session: Session, plan: OperationPlan, preloaded: boolean): string | undefined {
  if (plan.refused) return plan.refused;
  if (preloaded && plan.kind === "write") return "nothing is written to preloaded data";
  const missing = plan.needs.find((capability) => !session.supports(capability));
  if (missing) return `the system does not declare ${missing}`;
  return plan.choices === 0 ? (plan.unavailable ?? "the data offers no parameters for it") : undefined;
}

export function tripleCount(triples: number): Check {
  return {
    request: { dialect: "sparql", form: "select", text: "SELECT (COUNT(*) AS ?triples) WHERE { ?s ?p ?o }" },
    expected: { rule: "multiset", variables: ["triples"], rows: [[integer(triples)]] },
  };
}

async function executeAll(
  session: Session,
  plan: OperationPlan,
  phase: Phase,
  choices: readonly number[],
  group = 0,
): Promise<void> {
  for (const choice of choices) await session.execute({ plan, choice, phase, group });
}

async function measureCold(session: Session, operations: readonly Scheduled[], count: Check): Promise<void> {
  const afterLoad = async (kind: OperationPlan["kind"]): Promise<void> => {
    for (const { plan, coldAfterLoad } of operations) {
      if (plan.kind === kind) await executeAll(session, plan, "cold-after-load", [coldAfterLoad]);
    }
  };
  // Counting scans the store and would warm it, so it waits for the cold reads. It must come before any write.
  await afterLoad("read");
  await session.count("count-after-load", count);
  await afterLoad("write");
  if (!session.persists) return;
  await session.reopen();
  for (const { plan, coldAfterRestart } of operations) {
    await executeAll(session, plan, "cold-after-restart", [coldAfterRestart]);
  }
}

/** Groups take turns across the operations, so that a slow spell of the machine does not fall on one of them alone. */
async function measureWarm(session: Session, operations: readonly Scheduled[], sampling: Sampling): Promise<void> {
  const warmedAt = new Map<OperationPlan, number>();
  const warm = async ({ plan, warmUp }: Scheduled): Promise<void> => {
    if (warmedAt.get(plan) === session.restarts) return;
    warmedAt.set(plan, session.restarts);
    await executeAll(session, plan, "warm-up", warmUp);
  };
  for (const operation of operations) await warm(operation);
  await session.measureNoop(sampling.timed.small);

  const groups = Math.ceil(Math.max(sampling.timed.small, sampling.timed.large) / GROUP_SIZE);
  for (let group = 0; group < groups; group++) {
    for (const operation of operations) {
      const choices = operation.timed.slice(group * GROUP_SIZE, (group + 1) * GROUP_SIZE);
      if (choices.length > 0) await warm(operation);
      await executeAll(session, operation.plan, "timed", choices, group);
    }
  }
}
