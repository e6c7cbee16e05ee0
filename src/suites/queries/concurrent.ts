import { sha256 } from "../../evidence/record.js";
import type { Write } from "../../operations/operation.js";
import type { Reference } from "../../operations/reference/client.js";
import { latitudeOf } from "../../operations/reference/latitude.js";
import { openStandard } from "../../operations/reference/standards.js";
import type { OperationPlan } from "../../operations/workload.js";
import { DEFAULT } from "../../reference/sparql/dataset.js";
import type { ConcurrentUpdates } from "../../runner/concurrent.js";
import type { System } from "../../systems/system.js";
import { audit, viewsOf } from "./audit.js";
import type { Entry } from "./folder.js";
import { EVERYTHING, footprintOf, meet, readsOfQuery, writesOf } from "./footprint.js";
import type { Change } from "./history.js";
import { type Instances, requestOf } from "./instances.js";
import { planOf } from "./workload.js";

/** Different requests of each update, after which they repeat. */
const MOST_INSTANCES = 10_000;

export interface Setting {
  /** Whether the data has named graphs. */
  readonly namesGraphs: boolean;
  /** A new one, on the data as loaded. */
  reference(): Reference;
  /** Marks an update that a system must not be sent. */
  guard(plan: OperationPlan, system: System): OperationPlan;
}

/** A user's updates under load. */
export function concurrentUpdates(updates: ReadonlyMap<Entry, Instances>, setting: Setting): ConcurrentUpdates {
  const changes = new Map<string, Change[]>();
  const plans = [...updates].map(([entry, instances]) => {
    const writes = instances(MOST_INSTANCES).map(({ parameters }): Write => {
      const request = requestOf(entry, parameters, "confined");
      return { kind: "write", parameters, request, applied: [], undo: [], undone: [] };
    });
    const { name } = entry;
    changes.set(
      name,
      writes.map(({ request }) => ({ name, request, ...footprintOf(request.text) })),
    );
    return planOf(entry, writes);
  });
  const written = [...changes].map(([name, own]) => ({ name, regions: own.flatMap(writesOf) }));
  const named =
    setting.namesGraphs || written.some(({ regions }) => regions.some(([, , , graph]) => graph !== DEFAULT));
  const texts = [...changes.values()].flat().map(({ request }) => request.text);
  async function consulting<Result>(work: (reference: Reference) => Promise<Result>): Promise<Result> {
    const reference = setting.reference();
    return work(reference).finally(() => reference.stop());
  }

  return {
    plans,
    parameters: { "updates-sha256": sha256(Buffer.from(JSON.stringify(texts))) },
    plansFor: (system) => plans.map((plan) => setting.guard(plan, system)),
    contested(read, { entails }) {
      const { text } = read.request;
      const reads = entails ? EVERYTHING : readsOfQuery(text);
      const rival = written.find(({ regions }) => meet(reads, regions));
      return (
        rival && { ...read, standard: openStandard(latitudeOf(text), `${rival.name} may have changed its answer`) }
      );
    },
    async auditOf(session) {
      const views = await consulting((reference) => viewsOf(session, reference, named));
      return (sent) => {
        const applied = sent.map((one) => ({ ...one, change: changes.get(one.name)?.[one.choice] as Change }));
        return consulting((reference) => audit(session, reference, views, applied));
      };
    },
  };
}
