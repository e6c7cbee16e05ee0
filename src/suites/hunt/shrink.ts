/* Cuts a failing case down, data and request in turn, and makes sure of what is left. */
import { hash } from "node:crypto";
import type { CheckResult } from "../../evidence/run.js";
import { nQuads } from "../../operations/quads.js";
import type { Answers } from "../../operations/reply.js";
import { faultOf } from "../../operations/whole-diff.js";
import type { Quad } from "../../reference/sparql/dataset.js";
import { parseSparql } from "../../reference/sparql/parser/parse.js";
import type { Failure } from "../../runner/attempt.js";
import { isLayout, tokenise } from "../../sparql-tokens.js";
import { iri, type Term } from "../../terms.js";
import { type Case, isUpdate, quadsAfter, SMALL_QUADS } from "./case.js";
import { areTelling, coreOf, decidingSections, featuresOfCase, isVeiled } from "./features.js";
import { complaintOf } from "./malformed.js";
import { PlainGear } from "./plain-gear.js";
import { isSchema } from "./reasoning.js";
import { failingPrefix, nearestFirst, shrinkData } from "./shrink-data.js";
import { asSelect, shrinkText } from "./shrink-text.js";
import { hasFailed, type Subject } from "./subject.js";

/** A case that has been shrunk, and has failed again. */
export interface Found extends Case, Required<CheckResult> {
  /** Its name without the hash of its case. Findings of one kind are taken for one fault. */
  readonly kind: string;
  readonly core: readonly string[];
  /** Absent where it says nothing of the fault. */
  readonly symptom?: string;
  /** The name of the detour that cures it. */
  readonly cause?: string;
  /** Whether the plain gear judged it. Otherwise only the indexed one did. */
  readonly confirmed: boolean;
}

/** While a request that hangs is cut down, this long counts as hanging. What is left gets the whole timeout. */
const HANGING_SECONDS = 1;
const RDF_TYPE = iri("http://www.w3.org/1999/02/22-rdf-syntax-ns#type");

/** An error's message, without what depends on the request. */
export function gistOf({ explanation: { message } }: Pick<Failure, "explanation">): string {
  return (message.split("\n")[0] ?? "")
    .replace(/SPARQL query:.*|"[^"]*"|'[^']*'|<[^>]*>|\w+:\/\/\S*|[?$]\w+|\S*\d\S*/g, "")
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
  if (!strictly || !before || sides.every((side) => before[side].length === 0)) return true;
  const faulty = sides.filter((side) => now && now[side].length > 0);
  return faulty.length > 0 && faulty.every((side) => before[side].length > 0);
}

/** Of an answer with rows that are altered: the terms that are due in those, and that it gave in none. */
function termsDue(failure: Failure): (Term | null)[] {
  const { missing = [], unexpected = [] } = rowsAtFault(failure) ?? {};
  const given = new Set([null, ...unexpected.flat()]);
  return unexpected.length > 0 ? [...new Set(missing.flat())].filter((term) => !given.has(term)) : [];
}

/** A far smaller part of large data that still fails: what the request names, and what lies near the rows at fault. */
async function firstCut(
  { quads, before = [], text, rules }: Case,
  failure: Failure,
  fails: (quads: readonly Quad[]) => Promise<boolean>,
  isLate: () => boolean,
): Promise<readonly Quad[]> {
  const irisOf = (one: string): Term[] => [...parseSparql(one, { version: rules?.version }).iris].map(iri);
  const named = new Set([...before, text].flatMap(irisOf)).add(RDF_TYPE);
  const { missing = [], unexpected = [] } = rowsAtFault(failure) ?? {};
  const seeds = [...(missing[0] ?? []), ...(unexpected[0] ?? []), ...named].filter(
    (term): term is Term => term !== null,
  );
  const relevant = quads.filter(([, predicate]) => named.has(predicate));
  // What is entailed follows from the schema, however far that lies.
  const schema = new Set(rules?.entailment ? quads.filter(isSchema) : []);
  for (const among of relevant.length < quads.length && schema.size === 0 ? [relevant, quads] : [quads]) {
    const ordered = nearestFirst(among, seeds);
    const prefix = await failingPrefix(
      schema.size > 0 ? [...new Set([...schema, ...ordered])] : ordered,
      fails,
      isLate,
    );
    if (prefix) return prefix;
  }
  return quads;
}

export interface Effort {
  readonly isLate: () => boolean;
  readonly strictly?: boolean;
  onSmaller?(least: Case): void;
}

type Fails = (one: Case) => Promise<boolean>;

/** Puts what earlier updates did into the data, as far as the case still fails, and drops the updates that it does not need. */
async function withFewerUpdates(failing: Case, fails: Fails, isLate: () => boolean): Promise<Case> {
  const some = (updates: readonly string[]): Case["before"] => (updates.length > 0 ? updates : undefined);
  const folded = async (one: Case, kept: number): Promise<Case | undefined> => {
    const { before = [] } = one;
    const quads = before.length > kept && quadsAfter(one.quads, before.slice(0, before.length - kept));
    const simpler = quads && { ...one, quads, before: some(before.slice(before.length - kept)) };
    return simpler && (await fails(simpler)) ? simpler : undefined;
  };
  const { before = [] } = failing;
  const whole = await folded(failing, 0);
  if (whole) return whole;
  // Each try loads the data anew, and a lost insertion needs none of it.
  const bare = { ...failing, quads: failing.quads.slice(0, 1) };
  const start = failing.quads.length > SMALL_QUADS && (await fails(bare)) ? bare : failing;
  const needed = await shrinkData(before, (updates) => fails({ ...start, before: some(updates) }), isLate);
  const fewer = { ...start, before: some(needed) };
  return (await folded(fewer, 1)) ?? fewer;
}

/** Cuts the request, and then each update before it. */
async function withShorterTexts(failing: Case, fails: Fails, isLate: () => boolean): Promise<Case> {
  // That a row is not entailed is known only of the query as it was.
  if (failing.rules?.unentailed) return failing;
  const asText = (text: string): Promise<boolean> => fails({ ...failing, text });
  const select = failing.rules?.malformed ? undefined : asSelect(failing.text);
  const start = select && (await asText(select)) ? select : failing.text;
  // A query that has lost its form would pass for an update that does nothing.
  const ofItsSort = async (text: string): Promise<boolean> => isUpdate(text) === isUpdate(start) && asText(text);
  let text = await shrinkText(start, ofItsSort, isLate);
  if (failing.rules?.malformed) {
    // Its fault may lie in how its tokens touch, which spelling it anew would lose.
    const tokens = tokenise(text);
    const spaced = tokens.flatMap((token, at) =>
      isLayout(token) ? [] : token.text + (isLayout(tokens[at + 1] ?? token) ? " " : ""),
    );
    const fewer = await shrinkData(spaced, (some) => asText(some.join("").trim()), isLate);
    if (fewer !== spaced) text = fewer.join("").trim();
  }
  let least = text === failing.text ? failing : { ...failing, text };
  for (const [at, update] of (failing.before ?? []).entries()) {
    const changed = (simpler: string): Case => ({ ...least, before: least.before?.with(at, simpler) });
    const shorter = await shrinkText(update, async (simpler) => isUpdate(simpler) && fails(changed(simpler)), isLate);
    if (shorter !== update) least = changed(shorter);
  }
  return least;
}

export async function shrink(subject: Subject, failing: Case, failure: Failure, effort: Effort): Promise<Case> {
  const isLate = (): boolean => effort.isLate() || !subject.session.alive;
  const hangs = failure.outcome === "timeout";
  const seconds = hangs ? Math.min(HANGING_SECONDS, subject.session.options.timeoutSeconds) : undefined;
  const complaint = failing.rules?.malformed && complaintOf(failing);
  let latest = { text: failing.text, due: effort.strictly ? termsDue(failure) : [] };
  const fails = async (one: Case): Promise<boolean> => {
    if (complaint && complaintOf(one) !== complaint) return false;
    const tried = await subject.try(one, { seconds });
    if (!hasFailed(tried) || !isAlike(tried, failure, effort.strictly ?? false)) return false;
    // A cut that changes what an expression computes may meet another fault, so a value that was wrong must stay due.
    const due = new Set(effort.strictly ? termsDue(tried) : []);
    const kept = latest.due.filter((term) => due.has(term));
    if (one.text !== latest.text && latest.due.length > 0 && kept.length === 0) return false;
    latest = { text: one.text, due: kept.length > 0 ? kept : [...due] };
    effort.onSmaller?.(one);
    return true;
  };
  if (subject.reach.preloaded) return withShorterTexts(failing, fails, isLate);
  let least = failing.before ? await withFewerUpdates(failing, fails, isLate) : failing;
  // With a triple, a folder can be replayed as a folder of queries.
  const onData = async (quads: readonly Quad[]): Promise<boolean> => quads.length > 0 && fails({ ...least, quads });
  if (least.quads.length > SMALL_QUADS)
    least = { ...least, quads: await shrinkData(await firstCut(least, failure, onData, isLate), onData, isLate) };
  // Cutting the text first spares loads. Less data then lets more of it go, and so on.
  for (let round = 0; ; round++) {
    const earlier = least;
    least = await withShorterTexts(least, fails, isLate);
    if (round > 0 && least === earlier) break;
    const quads = await shrinkData(least.quads, onData, isLate);
    if (quads === least.quads) break;
    least = { ...least, quads };
  }
  return least;
}

function opinionOf({ rules }: Case, { lapse }: PlainGear): string {
  if (rules?.malformed) return "the reference's parser refuses it";
  if (lapse !== undefined) return `not confirmed, since the reference's plain gear has no answer: ${lapse}`;
  return `the reference's plain gear confirms ${rules?.unentailed ? "that RDFS does not entail the row" : "it"}`;
}

/** Reads a case's data back from the system, and has the plain gear judge its answer. */
export async function confirm(subject: Subject, one: Case): Promise<Found | undefined> {
  const { quads, before = [], text } = one;
  const misheld = subject.reach.preloaded ? undefined : await subject.readBack(quads, one.rules);
  const referee = new PlainGear(subject.table, quads, await subject.table.referee(quads));
  const shown = misheld ?? one;
  const tried = await subject.try(shown, { referee });
  if (!hasFailed(tried)) return undefined;
  const features = featuresOfCase(shown);
  const { outcome } = tried;
  const [core, symptom] = [coreOf(features), shown.rules?.malformed ? "accepted" : symptomOf(tried)];
  const kind = [...(core.length > 0 ? core : ["triples"]), symptom].join("-");
  const explanation = {
    ...tried.explanation,
    decidedBy: decidingSections(features),
    witnesses: [opinionOf(shown, referee)],
  };
  return {
    ...shown,
    name: `${kind}-${hash("sha256", nQuads(quads) + before.join("") + text).slice(0, 6)}`,
    kind,
    core,
    symptom: isVeiled(features) && areTelling(core) ? undefined : symptom,
    outcome,
    explanation,
    confirmed: referee.lapse === undefined,
  };
}

/** `confirm`, after a real load. */
export async function confirmAfresh(subject: Subject, one: Case): Promise<Found | undefined> {
  await subject.reload(one.quads);
  return confirm(subject, one);
}
