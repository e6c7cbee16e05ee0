import { InputError } from "../errors.js";
import type { Exchange } from "./exchange.js";
import type { Capability, Dialect, Operation } from "./operation.js";

/** A named operation, with all the parameters that the data offers for it. */
export interface OperationPlan<Drawn extends Operation | Exchange = Operation | Exchange> {
  /** The one name by which it is known everywhere. */
  readonly name: string;
  readonly group: string;
  /** What it asks for, in a few words. */
  readonly description: string;
  /** The query text before parameters are put in. */
  readonly template: string;
  readonly kind: Operation["kind"];
  /** A `large` operation returns or touches many triples, and is sampled less often. */
  readonly size: "small" | "large";
  readonly needs: readonly Capability[];
  /** An update that can change no query's answer and no other request's effect, so that it can be sent under load. */
  readonly isolated?: boolean;
  /** How many different requests `draw` can make. */
  readonly choices: number;
  /** Why `choices` is 0, if it is. */
  readonly unavailable?: string;
  /** Why it must not be sent to this system, if so. */
  readonly refused?: string;
  /** Why it cannot be put to a system of this dialect, or of none, if so. */
  obstacleIn?(dialect: Dialect | undefined): string | undefined;
  /** For an update without an inverse: the data is reloaded after it. */
  readonly restore?: "reload";
  /** A pure function of the data and seed. Each index below `choices` gives another request, in shuffled order. */
  draw(index: number, dialect?: Dialect): Drawn;
}

/** A plan of single requests. */
export type RequestPlan = OperationPlan<Operation>;

/** What a record says of an operation. */
export type OperationLabel = Pick<OperationPlan, "name" | "group" | "description" | "template">;

/** What a suite asks of every system alike. */
export interface Workload<Plan extends OperationLabel = OperationPlan> {
  readonly suite: string;
  /** Changes whenever the same data and seed would give other requests. */
  readonly suiteVersion: string;
  readonly operations: readonly Plan[];
}

/** How often each operation is executed. */
export interface Sampling {
  readonly warmUp: Readonly<Record<OperationPlan["size"], number>>;
  readonly timed: Readonly<Record<OperationPlan["size"], number>>;
}

/** The choices of an operation that each phase uses, as indexes for `draw`. */
export interface Schedule {
  readonly coldAfterLoad: number;
  readonly coldAfterRestart: number;
  readonly warmUp: readonly number[];
  readonly timed: readonly number[];
  /** The share of timed requests that the system has seen before. */
  readonly repeatShare: number;
}

/**
 * Shares out an operation's choices. Timed requests differ from all untimed ones, and repeat only when the data has no
 * others to offer, so a result cache gains nothing. When choices are scarce it is the warm-up that repeats.
 */
export function schedule(plan: OperationPlan, sampling: Sampling): Schedule {
  const warmUps = sampling.warmUp[plan.size];
  const samples = sampling.timed[plan.size];
  const untimed = Math.min(Math.max(plan.choices - samples, 1), warmUps + 2);
  const fresh = plan.choices - untimed;
  return {
    coldAfterLoad: 0,
    coldAfterRestart: 1 % untimed,
    warmUp: Array.from({ length: warmUps }, (_, index) => (index + 2) % untimed),
    timed: Array.from({ length: samples }, (_, index) => (fresh > 0 ? untimed + (index % fresh) : 0)),
    repeatShare: Math.max(samples - fresh, 0) / samples,
  };
}

/** The operations that `--only` names, in the suite's order. A group's name stands for its operations. */
export function chooseOperations<Plan extends OperationLabel>(
  workload: Workload<Plan>,
  only: readonly string[] = [],
): readonly Plan[] {
  const namesOf = ({ name, group }: Plan): string[] =>
    [name, group, group.replaceAll(" ", "-")].map((own) => own.toLowerCase());
  const [known, wanted] = [
    new Set(workload.operations.flatMap(namesOf)),
    new Set(only.map((name) => name.toLowerCase())),
  ];
  const unknown = only.find((name) => !known.has(name.toLowerCase()));
  if (unknown !== undefined) {
    const names = workload.operations.map(({ name }) => name).join(", ");
    throw new InputError(`--only: there is no operation "${unknown}"`, `choose among ${names}`);
  }
  return workload.operations.filter((plan) => only.length === 0 || namesOf(plan).some((name) => wanted.has(name)));
}
