/* Draws requests until the time is up, and keeps one shrunk case of each kind of failure. */
import { counted } from "../../counted.js";
import type { CheckResult } from "../../evidence/run.js";
import type { Quad } from "../../reference/sparql/dataset.js";
import type { Failure } from "../../runner/attempt.js";
import type { Case } from "./case.js";
import { areTelling, featuresOf } from "./features.js";
import { drawData, requestsOf } from "./generate.js";
import { confirm, confirmAfresh, type Found, gistOf, shrink } from "./shrink.js";
import { hasFailed, type Subject } from "./subject.js";
import { withTwins } from "./twins.js";

const REQUESTS_A_DATASET = 100;
/** The reference has no budget here, and a product of more triple patterns can have millions of rows. */
const MOST_PATTERNS = 6;
/** One in so many requests with an empty answer is asked. A store can also give rows where there are none. */
const EMPTY_KEPT = 4;
/** The share of the time that may go to requests which look like a known failure: to shrinking them, or to their hanging. */
const DOUBLES_SHARE = 0.3;
/** For one case, or a tenth of the budget if that is more. A hunt may run past its budget by this much. */
const SHRINKING_SECONDS = 20;

export interface Bag {
  found: Found[];
  /** Earlier findings that this system does not have. */
  readonly cleared: CheckResult[];
  checked: number;
  withRows: number;
  /** In which they were checked. */
  seconds: number;
  /** Failures that did not come again on fresh data, or with the plain gear. */
  unconfirmed: number;
}

export interface Terms {
  readonly seed: string;
  readonly budget: number;
  readonly requests?: number;
  readonly earlier: readonly (Case & { readonly name: string })[];
}

/** Whether a failure with some features may be a known one over again. */
function resembles(
  known: Found,
  failure: Pick<Failure, "explanation"> & Pick<Found, "outcome">,
  features: readonly string[],
): boolean {
  if (known.outcome !== failure.outcome) return false;
  return known.outcome === "error"
    ? gistOf(known) === gistOf(failure)
    : known.core.every((one) => features.includes(one));
}

function isDouble(known: Found, found: Found): boolean {
  if (known.kind === found.kind) return true;
  const differs = known.symptom && found.symptom && known.symptom !== found.symptom;
  if (differs || !resembles(known, found, found.core)) return false;
  return known.outcome === "error" || areTelling(known.core);
}

export async function hunt(
  subject: Subject,
  bag: Bag,
  { seed, budget, requests = Infinity, earlier }: Terms,
): Promise<void> {
  const { session } = subject;
  const started = performance.now();
  const elapsed = (): number => (performance.now() - started) / 1e3;
  const tell = (doing = ""): void => {
    const text = `${counted(bag.checked, "request")}, ${counted(bag.found.length, "finding")}${doing}`;
    session.options.observer?.step(Math.min(Math.floor(elapsed()), budget), Math.ceil(budget), text);
  };
  const goesOn = (): boolean => session.alive && elapsed() < budget && bag.checked < requests;
  let onDoubles = 0;
  const isSated = (): boolean => onDoubles > DOUBLES_SHARE * elapsed();

  function cut(failing: Case, failure: Failure): Promise<Case> {
    const until = elapsed() + Math.max(SHRINKING_SECONDS, budget / 10);
    return shrink(subject, failing, failure, { isLate: () => elapsed() > until });
  }

  function keep(found: Found): void {
    if (bag.found.some((known) => isDouble(known, found))) return;
    const kept = bag.found.filter((one) => earlier.some(({ name }) => name === one.name) || !isDouble(found, one));
    bag.found = [...kept, found];
  }

  async function pursue(failing: Case, failure: Failure): Promise<Found | undefined> {
    const features = featuresOf(failing.text);
    const looksKnown = bag.found.some((one) => resembles(one, failure, features));
    if (looksKnown && (isSated() || failure.outcome === "timeout")) return undefined;
    tell(", shrinking");
    const from = elapsed();
    const least = await cut(failing, failure);
    const found = (await confirm(subject, least)) ?? (await confirm(subject, failing));
    if (looksKnown) onDoubles += elapsed() - from;
    if (found) keep(found);
    else bag.unconfirmed++;
    return found;
  }

  function mayHang(text: string): boolean {
    const hangs = bag.found.filter(({ outcome }) => outcome === "timeout");
    const features = hangs.length > 0 ? featuresOf(text) : [];
    return hangs.some(({ core }) => core.every((one) => features.includes(one)));
  }

  for (const { name, ...one } of earlier) {
    const tried = await subject.try(one);
    const found = hasFailed(tried) && (await confirm(subject, one));
    if (found) bag.found.push({ ...found, name });
    else if (tried.outcome === "passed") bag.cleared.push({ name, outcome: "correct" });
  }

  const reach = { graphs: subject.graphs, updates: subject.updates };
  const draw = requestsOf(seed, reach);
  /** Objects that the system does not hold as they are, and that would spoil every dataset. */
  const misheld = new Set<string>();
  for (let round = 0; goesOn(); round++) {
    const quads: readonly Quad[] = drawData(seed, round, reach).filter(([, , object]) => !misheld.has(object));
    const spoilt = await subject.readBack(quads);
    if (spoilt) {
      const tried = await subject.try(spoilt);
      const found = hasFailed(tried) ? await pursue(spoilt, tried) : undefined;
      for (const [, , object] of found?.quads ?? []) if (!object.startsWith("<")) misheld.add(object);
      continue;
    }
    for (let index = round * REQUESTS_A_DATASET; index < (round + 1) * REQUESTS_A_DATASET && goesOn(); index++) {
      const one = { quads, text: draw(index) };
      if (one.text.split(" .").length > MOST_PATTERNS + 1) continue;
      const [risky, from] = [mayHang(one.text), elapsed()];
      if (risky && isSated()) continue;
      const tried = await subject.try(one, { drawn: { keepsEmpty: index % EMPTY_KEPT === 0 } });
      if (risky) onDoubles += elapsed() - from;
      if (tried.outcome === "unasked") continue;
      bag.checked++;
      if (hasFailed(tried)) await pursue(one, tried);
      else if (!tried.empty) bag.withRows++;
      tell();
    }
  }
  bag.seconds = elapsed();

  // A real load restarts the store, which takes a JVM seconds, so these wait until the budget is spent.
  const changed: Found[] = [];
  for (const seen of bag.found.splice(0)) {
    // The failure that ended a system for good cannot be asked again.
    const found = session.alive ? await confirmAfresh(subject, seen) : seen;
    if (!found) bag.unconfirmed++;
    else if (resembles(seen, found, seen.core)) bag.found.push({ ...found, name: seen.name });
    else {
      // On fresh data it meets another fault, for which it was neither cut nor named.
      const tried = await subject.try(found);
      changed.push((hasFailed(tried) && (await confirmAfresh(subject, await cut(found, tried)))) || found);
    }
  }
  for (const found of changed) keep(found);
  bag.found = await withTwins(subject, bag.found);
}
