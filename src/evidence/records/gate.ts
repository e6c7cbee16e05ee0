import { integer, iri, text } from "../../terms.js";
import type { Answers, GateResult, GateVerdict, Judgement } from "../gate.js";
import type { Evidence } from "../ledger.js";
import { activityRecord, type LedgerRecord, niUri, sha256 } from "../record.js";
import { dateTime, double, type Name, named, optional, type Part } from "../vocabulary.js";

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
      "dcterms:identifier": text(judgement.name),
      "assay:rank": integer(rank),
      "assay:verdict": named(VERDICT_NAMES[judgement.verdict]),
      "assay:answers": judgement.answers && named(ANSWERS_NAMES[judgement.answers]),
      "assay:ratio": optional(double, judgement.ratio ?? undefined),
      "assay:lowRatio": optional(double, judgement.low ?? undefined),
      "assay:highRatio": optional(double, judgement.high ?? undefined),
      "assay:rounds": integer(judgement.rounds),
      "assay:roundsNeeded": optional(integer, judgement.roundsNeeded),
      "assay:message": optional(text, judgement.message),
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
    "assay:baseline": iri(runs.baseline),
    "assay:candidate": iri(runs.candidate),
    "prov:startedAtTime": dateTime(result.started),
    "prov:endedAtTime": dateTime(result.ended),
    "assay:verdict": named(VERDICT_NAMES[result.verdict]),
    "assay:threshold": double(result.threshold),
    "assay:margin": double(result.margin),
    "assay:floorSeconds": double(result.floorSeconds),
    "assay:conclusion": text(result.summary),
    "assay:confidence": double(result.confidence),
    "assay:rounds": integer(result.rounds),
    "assay:secondsNeeded": optional(double, result.secondsNeeded),
    "assay:logRatios": iri(niUri(sha256(logRatios))),
    "assay:judgement": [
      judgementPart("whole", result.overall, 0),
      ...operations.map((judgement, index) => judgementPart("operation", judgement, index + 1)),
      ...figures.map((judgement, index) => judgementPart("figure", judgement, operations.length + index + 1)),
    ],
  });
  return { gate, records: [gate], blobs: [logRatios] };
}
