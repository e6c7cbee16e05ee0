import { counted } from "../../counted.js";
import { sizeOfGraph } from "../../datasets/tables/schema.js";
import { InputError } from "../../errors.js";
import { ofClients } from "../../evidence/records/mixes.js";
import type { RunResult } from "../../evidence/run.js";
import { operationGaps } from "../../evidence/scale/ldbc.js";
import { OUR_GENERATOR } from "../../evidence/scale/schema.js";
import type { Envelope } from "../../runner/envelope/guard.js";
import type { MixTrial } from "../../runner/mix-trial.js";
import type { Course, Entrant, Trial } from "../../runner/trial.js";
import { casesReplaceScript, covered } from "./agenda.js";
import { type LdbcPlan, withAllReads } from "./plan.js";
import { recordStep } from "./step.js";
import { type Findings, runLdbcSuite, type SuiteOptions } from "./suite.js";

/** The share of calls that the specification wants started on time. */
const ON_TIME = 0.95;

const SHARING_DRIVER = { ...OUR_GENERATOR, note: "its clients follow the specification, and it is not LDBC's driver" };

/** How one system is taken through a plan. */
export interface Terms extends Pick<SuiteOptions, "signal" | "oracle" | "transcript" | "clients"> {
  readonly timeoutSeconds: number;
  readonly envelope?: Required<Envelope>;
}

function notesOf({ agenda, preloaded, notes }: LdbcPlan, { replay, writes = false }: Findings): string[] {
  const cased = casesReplaceScript(agenda) || covered(agenda, writes).size > 0;
  const onTime = replay?.scheduled ? 1 - replay.late / replay.scheduled : undefined;
  return [
    ...notes,
    ...(cased
      ? ["Reads that have expected cases ran with those, in place of the workload's own parameters and mix."]
      : []),
    ...(onTime !== undefined && onTime < ON_TIME
      ? ["Fewer than 95% of the calls started within a second of their schedule."]
      : []),
    ...(preloaded ? ["The user loaded the data, and it was not recounted."] : []),
  ];
}

function sharingNotes(clients: number, { strain }: Findings): string[] {
  return [
    `${counted(clients, "client")} took the calls in their order.`,
    ...(strain?.bottleneck ? ["The harness was the bottleneck, so the system may do better."] : []),
  ];
}

function scoresOf(
  plan: LdbcPlan,
  { clients }: Terms,
  { replay, writes }: Findings,
  result: RunResult,
  allRan: boolean,
): Record<string, number> {
  if (!replay || result.taints.length > 0) return {};
  const { agenda } = plan;
  const { timings, wallSeconds, scheduled, late } = replay;
  const uncut = plan.choice.parameters?.writes === "all";
  const whole = allRan && uncut && writes === true && !casesReplaceScript(agenda) && covered(agenda, true).size === 0;
  const scores = {
    ...agenda.script.scores?.({ timings, wallSeconds, whole, clients, loadSeconds: result.figures.loadSeconds }),
    ...(scheduled > 0 && { "on-time-share": 1 - late / scheduled }),
  };
  return Object.fromEntries(Object.entries(scores).filter(([, score]) => Number.isFinite(score)));
}

/** What one system is put through. No system is its own oracle. */
export function optionsFor(plan: LdbcPlan, terms: Terms, system?: string): SuiteOptions {
  const oracle = terms.oracle?.system === system ? undefined : terms.oracle;
  return { ...plan, ...terms, oracle, counts: plan.data.counts, files: plan.data.files };
}

function courseOf(plan: LdbcPlan, system: Entrant, terms: Terms): Course {
  const { workload, data, choice } = plan;
  const { clients } = terms;
  const findings: Findings = {};
  // Each number of clients is a workload of its own, so that no report takes one for another.
  const parameters = { ...choice.parameters, ...(clients && { clients: String(clients) }) };
  return {
    timeoutSeconds: terms.timeoutSeconds,
    async play(session) {
      await runLdbcSuite(session, optionsFor(plan, terms, system.name), findings);
      // What ran before a loss keeps no time: it covers only the start of the workload.
      session.forfeit(choice.operations);
    },
    record: (ended, save) =>
      recordStep(ended, save, system, terms.envelope, (result, failed) => {
        const missed = operationGaps(workload, result);
        return {
          ...plan,
          choice: { ...choice, parameters },
          driver: clients === undefined ? undefined : SHARING_DRIVER,
          also: clients === undefined ? undefined : ofClients(clients, findings.strain),
          size: sizeOfGraph(workload.schema, findings.counted ?? data.counts),
          gaps: [...missed, ...plan.gaps],
          notes: [...notesOf(plan, findings), ...(clients ? sharingNotes(clients, findings) : [])],
          scores: failed ? {} : scoresOf(plan, terms, findings, result, missed.length === 0),
          artifact_checksums: data.checksums,
        };
      }),
  };
}

export function ldbcTrial(plan: LdbcPlan, terms: Terms): Trial {
  const { data, choice, preloaded } = plan;
  const about = { data: data.evidence, dataset: data.json, choice, preloaded, envelope: terms.envelope };
  return { ...about, courseOf: (system) => courseOf(plan, system, terms) };
}

/** The trial of a plan's script, which clients may share if the suite's manifest says so. */
export function scriptTrial(plan: LdbcPlan, terms: Terms): MixTrial {
  const whole = withAllReads(plan);
  return {
    ...ldbcTrial(plan, terms),
    mixed: true,
    courseOf(system, clients) {
      if (clients?.count === undefined) return courseOf(plan, system, terms);
      if (casesReplaceScript(plan.agenda)) {
        const cause = "--clients: expected cases that include updates are a sequence for one client";
        throw new InputError(cause, "leave out --expected or --clients");
      }
      return courseOf(whole, system, { ...terms, clients: clients.count });
    },
  };
}
