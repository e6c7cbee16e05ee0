import { type KernelCheck, type KernelOracle, kernelCheck } from "../../operations/kernel-check.js";
import type { Standard } from "../../operations/kernel-oracles.js";
import type { KernelPlan } from "../../operations/kernel-plan.js";
import { uncheckedRows, type Verdict } from "../../operations/reply.js";
import type { Phase } from "../../operations/session.js";
import { checkSummary } from "../../operations/summary-check.js";
import type { GraphTask, Timing } from "../../operations/task.js";
import type { Kernel, Task, TaskResult } from "../../reference/task.js";
import type { TaskSummary } from "../../reference/task-summary.js";
import type { MemoryMeter } from "../../runner/perf.js";
import type { Session } from "../../runner/session.js";

/** One execution, with all that GAIL's three factors are taken from. */
export interface Gail {
  readonly edges: number;
  readonly memoryRequests: number;
  readonly seconds: number;
}

/** What was seen of a kernel besides its times. */
export interface Observation {
  /** A figure of the first answer, right or wrong, that no numbering of the vertices can change. */
  firstAnswer?: string;
  /** Of each timed execution. */
  readonly timed: (Timing & Pick<TaskResult, "edgesTraversed" | "rounds">)[];
  /** Or why there is none. */
  gail?: Gail | string;
}

export interface KernelMethod {
  readonly warmUps: number;
  readonly samples: number;
  readonly standard: Standard;
  /** It counts during the last warm-up, so that it slows no timed sample. */
  readonly meter?: MemoryMeter;
}

/** A counter runs for the whole round trip, and so speaks for the kernel only if that is nearly all of it. */
const LEAST_KERNEL_SHARE = 0.9;

function figureOf(kernel: Kernel, { values }: TaskResult, summary: TaskSummary = {}): string | undefined {
  const spelt = (count: number | undefined, what: string): string | undefined =>
    count === undefined ? undefined : `${count.toLocaleString("en")} ${what}`;
  if (kernel === "tc") return spelt(summary.triangles ?? values?.[0], "triangles");
  if (kernel === "wcc") return spelt(summary.components ?? (values && new Set(values).size), "components");
  if (kernel !== "bfs" && kernel !== "sssp") return undefined;
  return spelt(summary.reached ?? values?.filter((far) => far >= 0 && far < Infinity).length, "vertices reached");
}

/** @param check absent if there is no oracle */
function checked(
  task: Task,
  { oracle, note }: Standard,
  check: (() => KernelCheck) | undefined,
  seen: (result: TaskResult, summary?: TaskSummary) => void,
): GraphTask {
  const unchecked = uncheckedRows(0, note);
  const noted = (verdict: Verdict): Verdict =>
    verdict.outcome === "correct" ? { ...verdict, notes: [note, ...(verdict.notes ?? [])] } : verdict;
  return {
    task,
    check(result): Verdict {
      seen(result);
      return check ? noted(check()(result)) : { ...unchecked, rows: result.values?.length ?? 0 };
    },
    checkSummary(summary): Verdict {
      seen({}, summary);
      const expected = oracle?.(task).values;
      return expected ? noted(checkSummary(task, summary, expected)) : unchecked;
    },
  };
}

function gailOf(execution: Observation["timed"][number] | undefined, requests: number | string): Observation["gail"] {
  if (typeof requests === "string") return requests;
  if (!execution?.ownSeconds || !execution.edgesTraversed) return "the kernel traversed no edge";
  if (execution.ownSeconds < LEAST_KERNEL_SHARE * execution.roundTripSeconds) {
    return "the kernel was too small a part of the time in which perf counted";
  }
  return { edges: execution.edgesTraversed, memoryRequests: requests, seconds: execution.ownSeconds };
}

/** Warms a kernel up and times it, on a session that holds the graph. Every answer is checked. */
export async function measureKernel(
  session: Session,
  plan: KernelPlan,
  { warmUps, samples, standard, meter }: KernelMethod,
): Promise<Observation> {
  const observation: Observation = { timed: [] };
  let told: Pick<TaskResult, "edgesTraversed" | "rounds"> = {};
  // The oracle answers every task once the system has answered one. So what is unsupported costs nothing, and the
  // oracle's work never comes between two timed samples, where it would slow the first layout and no other.
  const { oracle } = standard;
  let checks: KernelCheck[] | undefined;
  const checkOf = (known: KernelOracle, choice: number): KernelCheck => {
    checks ??= plan.tasks.map((task) => kernelCheck(task, known));
    return checks[choice] as KernelCheck;
  };
  const operations = plan.tasks.map((task, choice) =>
    checked(task, standard, oracle && (() => checkOf(oracle, choice)), (result, summary) => {
      told = { edgesTraversed: result.edgesTraversed, rounds: result.rounds };
      observation.firstAnswer ??= figureOf(plan.kernel, result, summary);
    }),
  );
  async function execute(phase: Phase, choice: number): Promise<Observation["timed"][number] | undefined> {
    const timing = await session.execute({ plan, phase, choice, group: 0 }, operations[choice] as GraphTask);
    return timing && { ...timing, ...told };
  }

  for (let done = 1; done <= warmUps; done++) {
    let execution: Observation["timed"][number] | undefined;
    const warmUp = async (): Promise<void> => {
      execution = await execute("warm-up", operations.length - 1);
    };
    if (!meter || done < warmUps) await warmUp();
    else if (told.edgesTraversed !== undefined) {
      const requests = await session.unpaced(() => meter(warmUp));
      observation.gail = gailOf(execution, requests);
    } else {
      await warmUp();
      observation.gail = "the system does not report the edges that it traverses";
    }
  }
  for (let sample = 0; sample < samples; sample++) {
    const execution = await execute("timed", sample % operations.length);
    if (execution) observation.timed.push(execution);
  }
  return observation;
}
