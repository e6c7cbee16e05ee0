import type { OperationLabel, OperationPlan } from "../../operations/workload.js";
import type { QueryTrial } from "../../runner/query-trial.js";
import { type Item, itemsOf } from "./agenda.js";
import type { LdbcPlan } from "./plan.js";
import { Replay } from "./replay.js";
import { loadSnapshot, NEVER_CALLED, unfit } from "./suite.js";
import { requestOf } from "./transcript.js";
import { ldbcTrial, optionsFor, type Terms } from "./trial.js";
import type { LdbcOperation, Procedure } from "./workload.js";

/** Each read's different calls, in the agenda's order. */
async function callsOf({ agenda }: LdbcPlan): Promise<Map<LdbcOperation, Map<string, Item>>> {
  const calls = new Map<LdbcOperation, Map<string, Item>>();
  for await (const item of itemsOf(agenda, false)) {
    const own = calls.get(item.operation) ?? new Map<string, Item>();
    calls.set(item.operation, own.set(requestOf(item), own.get(requestOf(item)) ?? item));
  }
  return calls;
}

/** The trial of a plan without writes, whose calls all meet the snapshot and so can be made in any order. */
export async function readsTrial(plan: LdbcPlan, terms: Terms): Promise<QueryTrial> {
  const { agenda, labels, packs, choice, preloaded } = plan;
  const [calls, rulings] = [await callsOf(plan), await plan.rulings(false)];
  const shared = optionsFor(plan, terms);

  function planOf(operation: LdbcOperation, options = shared): OperationPlan {
    const items = [...(calls.get(operation)?.values() ?? [])];
    return {
      ...(labels.get(operation) as OperationLabel),
      kind: operation.kind,
      size: "small",
      needs: [],
      choices: items.length,
      unavailable: NEVER_CALLED,
      obstacleIn(dialect) {
        const procedure = unfit(dialect, options) ?? packs[dialect ?? "sparql"].procedure(operation);
        return typeof procedure === "string" ? procedure : undefined;
      },
      draw(index, dialect = "sparql") {
        const [pack, item] = [packs[dialect], items[index % items.length] as Item];
        return new Replay(pack, options, rulings).exchange(item, pack.procedure(operation) as Procedure);
      },
    };
  }

  const all = new Map([...labels.keys()].map((operation) => [operation, planOf(operation)]));
  const operations = agenda.chosen.map((operation) => all.get(operation) as OperationPlan);
  return {
    ...ldbcTrial(plan, terms),
    choice: { ...choice, workload: { ...choice.workload, operations: [...all.values()] }, operations },
    plansFor: ({ name }) => agenda.chosen.map((operation) => planOf(operation, optionsFor(plan, terms, name))),
    async prepare(session) {
      const { dialect } = session;
      if (preloaded || !dialect || operations.every(({ obstacleIn }) => obstacleIn?.(dialect))) return;
      await loadSnapshot(session, packs[dialect], shared);
      session.clock.turnTo("workload", "system");
    },
    // Nothing was written.
    recheck: async () => {},
  };
}
