import type { Phase, RdfFile } from "../operations/session.js";
import { type OperationPlan, type Sampling, type Schedule, schedule } from "../operations/workload.js";
import { admitToRdf } from "./admission.js";
import { dropPageCache } from "./page-cache.js";
import type { Held } from "./rdf-checks.js";
import { checkAfterUpdates, checkCount } from "./rdf-checks.js";
import type { Session } from "./session.js";
import { exercisesOf, warmUntilSettled } from "./warming.js";

/** The timed samples of one operation that are taken in a row, as in the ReMark proposal's example. */
export const GROUP_SIZE = 50;

export interface Agenda extends Held {
  readonly operations: readonly OperationPlan[];
  readonly sampling: Sampling;
}

interface Scheduled extends Schedule {
  readonly plan: OperationPlan;
}

/** Load, cold executions, a restart and cold executions again, warm-up, timed groups, and a final check. */
export async function coldThenWarm(session: Session, agenda: Agenda): Promise<void> {
  const { file, preloaded, sampling } = agenda;
  const admitted = agenda.operations
    .filter((plan) => admit(session, plan, preloaded))
    .map((plan) => ({ plan, ...schedule(plan, sampling) }));
  const operations = admitted.filter(({ plan }) => !plan.restore);
  const lasting = admitted.filter(({ plan }) => plan.restore);
  const colds = preloaded ? 0 : session.persists ? 2 : 1;
  const steps = operations.reduce((sum, { warmUp, timed }) => sum + colds + warmUp.length + timed.length, 0);
  session.announce(lasting.reduce((sum, { timed }) => sum + timed.length, steps));
  if (preloaded || !file) {
    if (file) await checkCount(session, "after-load", file);
    return measureWarm(session, operations, sampling);
  }
  if (admitToRdf(session)) await session.load(file);
  await measureCold(session, operations, file);
  await measureWarm(session, operations, sampling);
  // Updates without an inverse come last, since a reload would take the warmth that the reads are measured in.
  for (const { plan, timed } of lasting) await executeAll(session, plan, "timed", timed);
  const plans = operations.map(({ plan }) => plan);
  await checkAfterUpdates(session, agenda, plans);
}

/** Whether an operation can run on a session. If not, the session is told why. */
export function admit(session: Session, plan: OperationPlan, preloaded: boolean): boolean {
  const reason = obstacle(session, plan, preloaded);
  if (reason) session.unsupported(plan, reason);
  return !reason;
}

function obstacle(session: Session, plan: OperationPlan, preloaded: boolean): string | undefined {
  const refused = plan.refused ?? plan.obstacleIn?.(session.dialect);
  if (refused) return refused;
  if (preloaded && plan.kind === "write") return "nothing is written to preloaded data";
  const missing = plan.needs.find((capability) => !session.supports(capability));
  if (missing) return `the system does not declare ${missing}`;
  return plan.choices === 0 ? (plan.unavailable ?? "the data offers no parameters for it") : undefined;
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

async function measureCold(session: Session, operations: readonly Scheduled[], file: RdfFile): Promise<void> {
  const afterLoad = async (kind: OperationPlan["kind"]): Promise<void> => {
    for (const { plan, coldAfterLoad } of operations) {
      if (plan.kind === kind) await executeAll(session, plan, "cold-after-load", [coldAfterLoad]);
    }
  };
  const chill = async (): Promise<void> => {
    const { tally, connection, options, alive } = session;
    const kept = alive ? await dropPageCache(connection, options.signal) : undefined;
    tally.pageCacheDropped = alive && !kept;
    tally.pageCacheKept ??= kept;
  };
  await chill();
  // Counting scans the store and would warm it, so it waits for the cold reads. It must come before any write.
  await afterLoad("read");
  await checkCount(session, "after-load", file);
  await afterLoad("write");
  if (!session.persists) return;
  await session.reopen();
  await chill();
  for (const { plan, coldAfterRestart } of operations) {
    await executeAll(session, plan, "cold-after-restart", [coldAfterRestart]);
  }
}

/** Groups take turns across the operations, so that a slow spell of the machine does not fall on one of them alone. */
async function measureWarm(session: Session, operations: readonly Scheduled[], sampling: Sampling): Promise<void> {
  const warmedAt = new Map<OperationPlan, number>();
  const untimed = new Map(operations.map(({ plan, coldAfterLoad, warmUp }) => [plan, [coldAfterLoad, ...warmUp]]));
  const exercises = exercisesOf(session, [...untimed.keys()], (plan) => untimed.get(plan) ?? []);
  let settledAt: number | undefined;
  const warm = async ({ plan, warmUp }: Scheduled): Promise<void> => {
    if (warmedAt.get(plan) === session.restarts) return;
    if (settledAt !== session.restarts) await warmUntilSettled([[session, exercises]]);
    settledAt = session.restarts;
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
