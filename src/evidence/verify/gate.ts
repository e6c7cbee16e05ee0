import { z } from "zod";
import { messageOf } from "../../errors.js";
import { findByName, grouped } from "../../grouped.js";
import { type Judgement, type Pair, type Side, WHOLE } from "../gate.js";
import { FIGURES, figureSeries, isSound, timeSeries, timingsOf } from "../gate-measures.js";
import { FIRST_RULES, judgeChecks, judgeOutcomes } from "../gate-outcomes.js";
import { ERROR_RATE, judgeSeries, overallVerdict } from "../gate-statistics.js";
import type { Pointer } from "../rdf.js";
import { ANSWERS_NAMES, VERDICT_NAMES } from "../records/gate.js";
import type { Finding } from "../rule-finding.js";
import { keyOf, type Name } from "../vocabulary.js";
import { isNear } from "./agree.js";
import { mismatch, violation } from "./finding.js";
import { firstVerdict } from "./first-gate-rules.js";
import { FirstGateTimes, type Timed } from "./first-gate-times.js";
import type { Sources } from "./links.js";
import { comparedRun, outcomeNamed } from "./recompute.js";

const RULE = "samples-agree";

const logRatiosSchema = z.record(z.string(), z.array(z.number()));

const PATHS = {
  verdict: "assay:verdict",
  answers: "assay:answers",
  rounds: "assay:rounds",
  ratio: "assay:ratio",
  low: "assay:lowRatio",
  high: "assay:highRatio",
} as const satisfies Partial<Record<keyof Judgement, Name>>;
const FIELDS = Object.keys(PATHS) as (keyof typeof PATHS)[];

interface Stated extends Judgement {
  readonly part: string;
}

interface Run extends Side {
  readonly trial: string;
  /** The figures that it states, by name. */
  readonly figures: ReadonlyMap<string, number>;
}

async function runOf(node: string, sources: Sources): Promise<Run> {
  const { run, ...compared } = await comparedRun(node, sources);
  return {
    ...compared,
    taints: run.texts("assay:taint"),
    figures: new Map(Object.entries(FIGURES).map(([name, term]) => [name, Number(run.at(`assay:${term}`))])),
    checks: run.all("assay:check").map((part) => ({
      name: part.at("dcterms:identifier") ?? "",
      outcome: outcomeNamed(part.at("assay:outcome")) ?? "error",
    })),
  };
}

function judgementsOf(gate: Pointer): Stated[] {
  return gate.all("assay:judgement").map((part) => ({
    part: part.iri,
    name: part.at("dcterms:identifier") ?? "",
    verdict: keyOf(VERDICT_NAMES, part.at(PATHS.verdict)) ?? "inconclusive",
    answers: keyOf(ANSWERS_NAMES, part.at(PATHS.answers)),
    rounds: Number(part.at(PATHS.rounds)),
    ratio: part.number(PATHS.ratio) ?? null,
    low: part.number(PATHS.low) ?? null,
    high: part.number(PATHS.high) ?? null,
    message: part.at("assay:message"),
  }));
}

function same(stated: unknown, derived: unknown): boolean {
  return typeof stated === "number" && typeof derived === "number" ? isNear(stated, derived) : stated === derived;
}

/** How a judgement differs from the nearest of those that the gate may have come to. */
function differences(
  stated: Stated,
  logRatios: readonly number[] = [],
  possible: readonly Partial<Timed>[],
): Finding[] {
  const each = possible.map(({ judgement, logRatios: derived }) => {
    const fields = FIELDS.filter((field) => !same(stated[field], judgement?.[field]));
    const found = fields.map((field) => mismatch(stated.part, PATHS[field], stated[field], judgement?.[field]));
    const agree = logRatios.length === derived?.length && derived.every((ratio, at) => same(logRatios[at], ratio));
    if (!derived || agree) return found;
    return [...found, violation(RULE, stated.part, "Its log ratios are not those that its samples give.")];
  });
  return each.sort((a, b) => a.length - b.length)[0] ?? [];
}

/** What a gate's record says, besides its judgements. */
interface Claims {
  readonly sides: Pair<Run>;
  readonly stated: readonly Stated[];
  readonly figures: readonly string[];
  readonly logRatios: ReadonlyMap<string, number[]>;
  number(path: Name): number;
}

/** The judgements that times may have given of each measure, by name. */
type ByTimes = (name: string) => readonly Partial<Timed>[];

function byFirstRules({ sides, stated, figures, logRatios, number }: Claims): ByTimes {
  const again = new Set(stated.flatMap(({ name, message }) => (message === "retested" ? name : [])));
  const retested = (name: string): boolean => again.has(name);
  const times = new FirstGateTimes({
    sides,
    threshold: number("assay:threshold"),
    rounds: number("assay:rounds"),
    measures: sides[1].operations.length + figures.length,
    retestedFigures: figures.filter(retested).length,
  });
  return (name) =>
    figures.includes(name) ? times.ofFigure(name, logRatios.get(name) ?? [], retested(name)) : times.ofOperation(name);
}

const isUntimed = (sides: Pair<Run>): boolean =>
  sides.every(({ samples }) => samples.every(({ phase }) => phase !== "timed"));

/** Load time and memory are read once a round, so their log ratios are their samples. */
function byTimes({ sides, figures, logRatios, number }: Claims): ByTimes {
  const limits = {
    threshold: number("assay:threshold"),
    margin: number("assay:margin"),
    floor: number("assay:floorSeconds"),
  };
  const { operations } = sides[1];
  const unchecked = operations.some(({ name, outcome }) => outcome === "unchecked" && logRatios.has(name));
  const untimed = isUntimed(sides);
  const timed = operations.flatMap(({ name }) =>
    judgeOutcomes(name, sides, { unchecked, untimed, knownFailures: [] }) ? [] : name,
  );
  const series = [
    ...timeSeries(timingsOf(sides), timed, limits),
    ...figures.map((name) => figureSeries(name, logRatios.get(name) ?? [], sides[0].figures.get(name) || 0, limits)),
  ];
  const judgements = judgeSeries(series);
  const judged = grouped(
    series.map((one, at) => ({ ...one, judgement: judgements[at] })),
    ({ name }) => name,
  );
  return (name) => judged.get(name) ?? [];
}

function judgeAgain(gate: Pointer, sides: Pair<Run>, logRatios: Map<string, number[]>): Finding[] {
  const number = (path: Name): number => Number(gate.at(path));
  const first = gate.at("assay:shapesVersion") === "1";
  const rules = first ? FIRST_RULES : { judgeOutcomes, judgeChecks };
  const stated = judgementsOf(gate);
  const untimed = !first && isUntimed(sides);
  const operations = sides[1].operations.map(({ name }) => name);
  const shown = (name: string): boolean => sides.every((side) => isSound(side) && side.figures.get(name));
  const figures = Object.keys(FIGURES).filter((name) => shown(name) || findByName(stated, name));
  const times = (first ? byFirstRules : byTimes)({ sides, stated, figures, logRatios, number });

  // The options --unchecked and knownFailures are not in this record, so a judgement may follow from either setting.
  const ofOperation = (name: string): Partial<Timed>[] =>
    [false, true].flatMap((unchecked) =>
      [[], [name]].flatMap((knownFailures): readonly Partial<Timed>[] => {
        const judgement = rules.judgeOutcomes(name, sides, { unchecked, untimed, knownFailures });
        return judgement ? [{ judgement }] : knownFailures.length > 0 ? [] : times(name);
      }),
    );
  const due = new Map<string, readonly Partial<Timed>[]>([
    ...[...(first ? [] : [WHOLE]), ...figures].map((name) => [name, times(name)] as const),
    ...rules.judgeChecks(sides).map((judgement) => [judgement.name, [{ judgement }]] as const),
    ...operations.map((name) => [name, ofOperation(name)] as const),
  ]);

  const findings = stated.flatMap((one) => {
    const possible = due.get(one.name);
    if (!possible) return violation(RULE, one.part, "Its runs hold nothing that this could be a judgement of.");
    return differences(one, logRatios.get(one.name), possible);
  });
  for (const name of due.keys()) {
    if (!findByName(stated, name)) findings.push(violation(RULE, gate.iri, `${name} has no judgement.`));
  }
  const [verdict, derived] = [
    keyOf(VERDICT_NAMES, gate.at(PATHS.verdict)),
    first ? firstVerdict(stated, number("assay:threshold")) : overallVerdict(stated),
  ];
  if (verdict !== derived) findings.push(mismatch(gate.iri, PATHS.verdict, verdict, derived));
  const rounds = number("assay:rounds");
  const sampled = sides.flatMap(({ samples }) => samples).reduce((most, { group }) => Math.max(most, group + 1), 0);
  const least = Math.max(sampled, ...stated.map((one) => one.rounds));
  if (rounds < least) findings.push(mismatch(gate.iri, PATHS.rounds, rounds, least));
  const confidence = number("assay:confidence");
  if (confidence !== 1 - ERROR_RATE) findings.push(mismatch(gate.iri, "assay:confidence", confidence, 1 - ERROR_RATE));
  return findings;
}

/** Derives a gate's ratios, intervals and verdicts from the outcomes and samples of its two runs again. */
export async function checkGate(gate: Pointer, sources: Sources): Promise<Finding[]> {
  const [baseline = "", candidate = ""] = [gate.at("assay:baseline"), gate.at("assay:candidate")];
  let sides: Pair<Run>;
  let logRatios: Map<string, number[]>;
  try {
    sides = [await runOf(baseline, sources), await runOf(candidate, sources)];
    logRatios = new Map(
      Object.entries(logRatiosSchema.parse(JSON.parse(String(sources.blob(gate.at("assay:logRatios")))))),
    );
  } catch (error) {
    return [violation(RULE, gate.iri, `Its samples or log ratios cannot be read: ${messageOf(error).slice(0, 200)}`)];
  }
  if (baseline === candidate || sides[0].trial !== sides[1].trial) {
    return [violation(RULE, gate.iri, "Its runs are not two of one command, on the same data and workload.")];
  }
  return judgeAgain(gate, sides, logRatios);
}
