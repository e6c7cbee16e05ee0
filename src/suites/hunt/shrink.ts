/* Cuts a failing case down, data and request in turn, and makes sure of what is left. */
import { hash } from "node:crypto";
import type { CheckResult } from "../../evidence/run.js";
import { nQuads } from "../../operations/quads.js";
import type { Answers } from "../../operations/reply.js";
import { faultOf } from "../../operations/whole-diff.js";
import type { Quad } from "../../reference/sparql/dataset.js";
import { parseSparql } from "../../reference/sparql/parser/parse.js";
import { plain } from "../../reference/sparql/plain.js";
import type { Failure } from "../../runner/attempt.js";
import { iri, type Term } from "../../terms.js";
import { type Case, refereeOn, SMALL_QUADS } from "./case.js";
import { areTelling, coreOf, decidingSections, featuresOf, isVeiled } from "./features.js";
import { failingPrefix, nearestFirst, shrinkData } from "./shrink-data.js";
import { shrinkText } from "./shrink-text.js";
import { hasFailed, type Subject } from "./subject.js";

/** A case that has been shrunk and confirmed. */
export interface Found extends Case, Required<CheckResult> {
  /** Its name without the hash of its case. Findings of one kind are taken for one fault. */
  readonly kind: string;
  readonly core: readonly string[];
  /** Absent where it says nothing of the fault. */
  readonly symptom?: string;
}

/** While a request that hangs is cut down, this long counts as hanging. What is left gets the whole timeout. */
const HANGING_SECONDS = 1;
const RDF_TYPE = iri("http://www.w3.org/1999/02/22-rdf-syntax-ns#type");

/** An error's message, without what depends on the request. */
export function gistOf({ explanation: { message } }: Pick<Failure, "explanation">): string {
  return (message.split("\n")[0] ?? "")
    .replace(/SPARQL query:.*|"[^"]*"|'[^']*'|<[^>]*>|[?$]\w+|\S*\d\S*/g, "")
    .slice(0, 120);
}

function rowsAtFault({ explanation: { filing } }: Failure): Answers["fault"] {
  const { expected, received, fault } = filing ?? {};
  return expected && received && faultOf({ expected, received, fault });
}

/** How a request failed, in a word or two. */
function symptomOf(failure: Failure): string {
  const { outcome } = failure;
  const { missing: [due] = [], unexpected: [given] = [] } = rowsAtFault(failure) ?? {};
  if (outcome !== "wrong" || (!due && !given)) return outcome;
  if (!due || !given) return due ? "missing-row" : "extra-row";
  const column = due.findIndex((term, at) => term !== given[at]);
  const [right, wrong] = [due[column], given[column]];
  if (!right || !wrong) return column < 0 ? "wrong-order" : right ? "unbound" : "bound";
  const typeOf = (term: Term): string => (term.startsWith('"') ? term.slice(term.lastIndexOf('"')) : term.charAt(0));
  return typeOf(right) === typeOf(wrong) ? "wrong-value" : "wrong-type";
}

/** @param strictly whether an answer that only lacked rows may not come to have too many, and the reverse */
function isAlike(one: Failure, first: Failure, strictly: boolean): boolean {
  if (one.outcome !== first.outcome) return false;
  if (one.outcome === "error") return gistOf(one) === gistOf(first);
  const [now, before] = [one, first].map(rowsAtFault);
  const sides = ["missing", "unexpected"] as const;
  return !strictly || !now || !before || sides.every((side) => now[side].length === 0 || before[side].length > 0);
}

/** A far smaller part of large data that still fails: what the request names, and what lies near the rows at fault. */
async function firstCut(
  { quads, text }: Case,
  failure: Failure,
  fails: (quads: readonly Quad[]) => Promise<boolean>,
  isLate: () => boolean,
): Promise<readonly Quad[]> {
  const named = new Set([...parseSparql(text).iris].map(iri)).add(RDF_TYPE);
  const { missing = [], unexpected = [] } = rowsAtFault(failure) ?? {};
  const seeds = [...(missing[0] ?? []), ...(unexpected[0] ?? []), ...named].filter(
    (term): term is Term => term !== null,
  );
  const relevant = quads.filter(([, predicate]) => named.has(predicate));
  for (const among of relevant.length < quads.length ? [relevant, quads] : [quads]) {
    const prefix = await failingPrefix(nearestFirst(among, seeds), fails, isLate);
    if (prefix) return prefix;
  }
  return quads;
}

export interface Effort {
  readonly isLate: () => boolean;
  readonly strictly?: boolean;
  onSmaller?(least: Case): void;
}

export async function shrink(subject: Subject, failing: Case, failure: Failure, effort: Effort): Promise<Case> {
  const isLate = (): boolean => effort.isLate() || !subject.session.alive;
  const hangs = failure.outcome === "timeout";
  const seconds = hangs ? Math.min(HANGING_SECONDS, subject.session.options.timeoutSeconds) : undefined;
  const fails = async (one: Case): Promise<boolean> => {
    const tried = await subject.try(one, { seconds });
    const still = hasFailed(tried) && isAlike(tried, failure, effort.strictly ?? false);
    if (still) effort.onSmaller?.(one);
    return still;
  };
  let { quads, text } = failing;
  // A folder's data must have a triple to be replayed.
  const onData = async (some: readonly Quad[]): Promise<boolean> => some.length > 0 && fails({ quads: some, text });
  if (quads.length > SMALL_QUADS)
    quads = await shrinkData(await firstCut(failing, failure, onData, isLate), onData, isLate);
  // Cutting the text first spares loads. Less data then lets more of it go, and so on.
  for (let round = 0; ; round++) {
    const [earlier, held] = [text, quads];
    text = await shrinkText(text, (simpler) => fails({ quads: held, text: simpler }), isLate);
    if (round > 0 && text === earlier) break;
    quads = await shrinkData(quads, onData, isLate);
    if (quads === held) break;
  }
  return { quads, text };
}

/** Reads a case's data back from the system, and has the plain gear judge its answer. */
export async function confirm(subject: Subject, one: Case): Promise<Found | undefined> {
  const { quads, text } = one;
  const misheld = await subject.readBack(quads);
  const small = quads.length <= SMALL_QUADS;
  const shown = misheld ?? one;
  const tried = await subject.try(shown, { referee: small ? refereeOn(quads, plain) : undefined });
  if (!hasFailed(tried)) return undefined;
  const features = featuresOf(shown.text);
  const { outcome } = tried;
  const [core, symptom] = [coreOf(features), symptomOf(tried)];
  const kind = [...(core.length > 0 ? core : ["triples"]), symptom].join("-");
  const judge = small
    ? "the reference's plain gear confirms it"
    : "the data is too large for the reference's plain gear";
  const explanation = { ...tried.explanation, decidedBy: decidingSections(features), witnesses: [judge] };
  return {
    ...shown,
    name: `${kind}-${hash("sha256", nQuads(quads) + text).slice(0, 6)}`,
    kind,
    core,
    symptom: isVeiled(features) && areTelling(core) ? undefined : symptom,
    outcome,
    explanation,
  };
}

/** `confirm`, after a real load. */
export async function confirmAfresh(subject: Subject, one: Case): Promise<Found | undefined> {
  await subject.reload(one.quads);
  return confirm(subject, one);
}
