import type { Read } from "../operations/operation.js";
import type { OperationPlan } from "../operations/workload.js";
import type { System } from "../systems/system.js";
import type { Failure } from "./attempt.js";
import type { Session } from "./session.js";

/** An update that a system acknowledged. It took effect between two instants of `performance.now()`. */
export interface Acknowledged {
  readonly name: string;
  readonly choice: number;
  readonly from: number;
  readonly to: number;
}

/** What a store's state shows of one update. */
export type Showing = Failure | { readonly outcome: "correct" | "unchecked"; readonly notes: readonly string[] };

/** Judges all the updates that a store has had since it was loaded, which come in the order of `from`. */
export type Audit = (updates: readonly Acknowledged[]) => Promise<Showing[]>;

/** Updates that have no inverse, as they are sent beside each other and beside queries. Only a reload undoes them. */
export interface ConcurrentUpdates {
  readonly plans: readonly OperationPlan[];
  /** Whatever else decides their requests. */
  readonly parameters: Readonly<Record<string, string>>;
  plansFor(system: System): readonly OperationPlan[];
  /** What stands for a query once an update has been sent, if one could change its answer. */
  contested(read: Read, system: Pick<System, "entails">): Read | undefined;
  /** Looks at a store that holds the data as loaded, to learn how it can be audited. */
  auditOf(session: Session): Promise<Audit>;
}
