import { setTimeout as sleep } from "node:timers/promises";
import { type LoadSummary, summariseLoad } from "../../../src/evidence/load-summary.js";
import type { Level, RunResult } from "../../../src/evidence/run.js";
import { type LoadRunOptions, runLoad } from "../../../src/methods/load/run.js";
import type { OperationPlan } from "../../../src/operations/workload.js";
import { resolveSystem } from "../../../src/systems/resolve.js";
import { text } from "../../../src/terms.js";
import { scratch } from "../../support/cli.js";
import type { Fault, TestEndpoint } from "../../support/endpoint.js";

/** A query that an empty store can answer. Its name stands in its text, for faults to pick it by. */
export function echo(name: string, checked = true): OperationPlan {
  return {
    name,
    group: "query",
    description: name,
    template: name,
    kind: "read",
    size: "small",
    needs: ["sparql"],
    choices: 5,
    draw: (index) => ({
      kind: "read",
      parameters: { number: text(String(index)) },
      request: { dialect: "sparql", form: "select", text: `SELECT ?x WHERE { BIND ("${name} ${index}" AS ?x) }` },
      expected: checked ? { rule: "multiset", variables: ["x"], rows: [[text(`${name} ${index}`)]] } : undefined,
    }),
  };
}

/** Applies a fault to those of the SELECT queries whose number, from 1, is chosen. */
export function onQueries(chosen: (number: number) => boolean, fault: Fault): Fault {
  let seen = 0;
  return (context) => (context.text.includes("SELECT") && chosen(++seen) ? fault(context) : context.honest());
}

/** Answers nothing until so many queries are under way at once. */
export function barrier(size: number): Fault {
  let waiting = 0;
  return async ({ honest }) => {
    waiting++;
    for (let naps = 0; waiting < size && naps < 2000; naps++) await sleep(5);
    return honest();
  };
}

export const clients = (count: number): Level => ({ clients: count, durationSeconds: 0.3, writeShare: 0 });
export const rate = (perSecond: number): Level => ({ rate: perSecond, durationSeconds: 0.5, writeShare: 0 });

export type Measured = RunResult & { readonly summary: LoadSummary };

export async function drive(
  endpoint: TestEndpoint,
  levels: Level[],
  options: Partial<LoadRunOptions> = {},
): Promise<Measured[]> {
  const results: Measured[] = [];
  await runLoad(await resolveSystem(endpoint.url, { systems: new Map() }), {
    levels,
    operations: [echo("one"), echo("two")],
    seed: "1",
    prepare: async () => {},
    recheck: async () => {},
    leftovers: scratch(),
    preloaded: true,
    timeoutSeconds: 20,
    signal: new AbortController().signal,
    async onLevel(result) {
      results.push({ ...result, summary: summariseLoad(result.samples, result.load?.windowSeconds ?? Number.NaN) });
    },
    ...options,
  });
  return results;
}
