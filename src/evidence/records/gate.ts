import { activityRecord, type Part } from "../build.js";
import type { Answers, GateResult, GateVerdict, Judgement } from "../gate.js";
import type { Evidence } from "../ledger.js";
import { link, named } from "../rdf.js";
import type { LedgerRecord } from "../record.js";
import type { Name } from "../vocabulary.js";

export const VERDICT_NAMES: Readonly<Record<GateVerdict, Name>> = {
  regression: "assay:Regression",
  improvement: "assay:Improvement",
  "no-change": "assay:NoChange",
  inconclusive: "assay:Inconclusive",
};

export const ANSWERS_NAMES: Readonly<Record<Answers, Name>> = {
  "newly-wrong": "assay:NewlyWrong",
  "wrong-in-both": "assay:WrongInBoth",
  differ: "assay:Differ",
  fixed: "assay:Fixed",
};

function judgementPart(kind: "whole" | "operation" | "figure", judgement: Judgement, rank: number): Part {
  return {
    part: `${kind}/${judgement.name}`,
    is: {
      "rdf:type": named("assay:Judgement"),
      "dcterms:identifier": judgement.name,
      "assay:rank": rank,
      "assay:verdict": named(VERDICT_NAMES[judgement.verdict]),
      "assay:answers": judgement.answers && named(ANSWERS_NAMES[judgement.answers]),
      "assay:ratio": judgement.ratio,
      "assay:lowRatio": judgement.low,
      "assay:highRatio": judgement.high,
      "assay:rounds": judgement.rounds,
      "assay:roundsNeeded": judgement.roundsNeeded,
      "assay:message": judgement.message,
    },
  };
}

/** A gate's record. Its two runs hold the raw samples, with the round as their group. */
export function gateEvidence(
  result: GateResult,
  runs: { readonly baseline: string; readonly candidate: string },
): Evidence & { readonly gate: LedgerRecord } {
  const logRatios = Buffer.from(JSON.stringify(result.logRatios));
  const { operations, figures } = result;
  const gate = activityRecord({
    "rdf:type": named("assay:Gate"),
    "assay:baseline": link(runs.baseline),
    "assay:candidate": link(runs.candidate),
    "prov:startedAtTime": result.started,
    "prov:endedAtTime": result.ended,
    "assay:verdict": named(VERDICT_NAMES[result.verdict]),
    "assay:threshold": result.threshold,
    "assay:margin": result.margin,
    "assay:floorSeconds": result.floorSeconds,
    "assay:conclusion": result.summary,
    "assay:confidence": result.confidence,
    "assay:rounds": result.rounds,
    "assay:secondsNeeded": result.secondsNeeded,
    "assay:logRatios": logRatios,
    "assay:judgement": [
      judgementPart("whole", result.overall, 0),
      ...operations.map((judgement, index) => judgementPart("operation", judgement, index + 1)),
      ...figures.map((judgement, index) => judgementPart("figure", judgement, operations.length + index + 1)),
    ],
  });
  return { gate, records: [gate], blobs: [logRatios] };
}
