import type { Description } from "../../evidence/build.js";
import { link } from "../../evidence/rdf.js";
import { niUri } from "../../evidence/record.js";
import type { OperationResult, RunResult } from "../../evidence/run.js";
import { summarise } from "../../evidence/summary.js";
import { FOCI, INTERACTIONS, placeOf } from "../../operations/inva/model.js";
import type { InvaOperation } from "../../operations/inva/requests.js";
import { INTERACTIVE_SECONDS, type InvaStep } from "../../operations/inva/step.js";
import { isTimed } from "../../operations/operation.js";

/** What a run of INVA has besides what every run has. */
export interface InvaResult {
  readonly passes: number;
  /** How many steps it answered, rightly or not. */
  readonly answered: number;
  /** Whether it loaded the data and answered every step. */
  readonly completed: boolean;
  /** Loading and all steps, as the median of the passes. Only if every step has an untainted time. */
  readonly completionSeconds?: number;
  readonly steps: ReadonlyMap<string, { readonly accuracy?: number; readonly unjudged?: boolean }>;
}

/** How easy a system is to work with. It depends on the network's direction, and not on the workload. */
export interface Expressiveness {
  readonly offers: readonly InvaOperation[];
  readonly adapterLines?: number;
  /** From 1 to 5, as the user gave it. */
  readonly easeRating?: number;
}

export interface StepFigures {
  readonly judged: boolean;
  readonly accuracy?: number;
  /** Absent without an untainted time. */
  readonly interactive?: boolean;
}

/** The share of the interactions of Table 1(b), or of one focus, that are offered. */
export function coverageOf(offers: readonly InvaOperation[], focus?: string): number {
  const all = INTERACTIONS.filter((operation) => !focus || placeOf(operation).focus === focus);
  return all.filter((operation) => offers.includes(operation)).length / all.length;
}

export function stepFigures({ name, outcome }: OperationResult, result: RunResult, inva: InvaResult): StepFigures {
  const { accuracy, unjudged } = inva.steps.get(name) ?? {};
  const summary = isTimed(outcome)
    ? summarise(result.samples.filter(({ operation }) => operation === name))
    : undefined;
  return {
    judged: !unjudged,
    accuracy: outcome === "correct" || outcome === "wrong" ? accuracy : undefined,
    interactive: summary && !summary.tainted ? summary.median <= INTERACTIVE_SECONDS : undefined,
  };
}

/** For the record of a step, which is an operation. */
export function aboutStep({ workflow, request, scopeNodes, scopeLinks }: InvaStep, answerHash: string): Description {
  const { focus, task } = placeOf(request.operation);
  return {
    "assay:workflow": workflow,
    "assay:systemOperation": request.operation,
    "assay:analysisFocus": focus,
    "assay:analysisTask": task,
    "assay:scopeNodes": scopeNodes,
    "assay:scopeLinks": scopeLinks,
    "assay:expectedAnswer": link(niUri(answerHash)),
  };
}

export function aboutMeasurement({ judged, accuracy, interactive }: StepFigures): Description {
  return {
    "assay:judged": judged,
    "assay:accuracy": accuracy,
    "assay:interactive": interactive,
  };
}

/** @param dataScale the decimal logarithm of nodes plus links */
export function aboutRun(inva: InvaResult, dataScale: number, system?: Expressiveness): Description {
  return {
    "assay:dataScale": dataScale,
    "assay:passes": inva.passes,
    "assay:completed": inva.completed,
    "assay:completionSeconds": inva.completionSeconds,
    "assay:interactiveSeconds": INTERACTIVE_SECONDS,
    ...(system && {
      "assay:offers": system.offers,
      "assay:coverage": coverageOf(system.offers),
      "assay:focusCoverage": FOCI.map((focus) => ({
        part: `coverage/${focus}`,
        is: { "assay:analysisFocus": focus, "assay:coverage": coverageOf(system.offers, focus) },
      })),
      "assay:adapterLines": system.adapterLines,
      "assay:easeRating": system.easeRating,
    }),
  };
}
