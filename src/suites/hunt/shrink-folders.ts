/* Shrinks the wrong answers that other suites have filed. */
import { createHash } from "node:crypto";
import { counted } from "../../counted.js";
import type { Failure } from "../../runner/attempt.js";
import type { Context } from "../suite.js";
import { type Case, isUpdate } from "./case.js";
import { casesInFolder } from "./earlier.js";
import type { Bag } from "./hunt.js";
import { type HuntOptions, SECONDS } from "./manifest.js";
import { patternsOf } from "./reasoning.js";
import { confirmAfresh, type Found, shrink } from "./shrink.js";
import { shrinkText } from "./shrink-text.js";
import { hasFailed, type Subject } from "./subject.js";

type Search =
  { readonly failing: Case; readonly failure: Failure } | { readonly why: string; readonly checked: boolean };

const OVER_BUDGET = "its requests take more than --budget";

/** Why the reference cannot judge a system on some data, if so. */
async function obstacleTo(subject: Subject, quads: Case["quads"]): Promise<string | undefined> {
  if (!subject.reach.preloaded) return undefined;
  // A cut query would soon show nothing but the difference.
  const differs = await subject.readBack(quads);
  return (
    differs && "the endpoint does not read back just this data. Give its dump, or a store to load it into as --system"
  );
}

/** Of a request that the reference cannot judge whole: a part that it can, and that the system answers wrongly. */
async function failingPart(subject: Subject, whole: Case, isLate: () => boolean): Promise<Search | undefined> {
  let found: Search | undefined;
  const isWrong = async (text: string): Promise<boolean> => {
    if (isUpdate(text) !== isUpdate(whole.text)) return false;
    const failing = { ...whole, text };
    const failure = await subject.try(failing);
    if (failure.outcome === "wrong") found = { failing, failure };
    return failure.outcome === "wrong";
  };
  if (!whole.rules?.malformed) await shrinkText(whole.text, isWrong, () => isLate() || found !== undefined);
  return found;
}

/** The first of some cases that the system fails. */
async function search(subject: Subject, cases: readonly Case[], isLate: () => boolean): Promise<Search> {
  let why = await obstacleTo(subject, cases[0]?.quads ?? []);
  if (why) return { why, checked: false };
  for (const failing of cases) {
    const failure = await subject.try(failing);
    if (hasFailed(failure)) return { failing, failure };
    if (failure.outcome === "unasked") why ??= failure.why;
    else if (failure.open && failing.rules?.version) why ??= `the reference leaves it ${failure.open}`;
    if (isLate() && failing !== cases.at(-1)) return { why: OVER_BUDGET, checked: false };
  }
  // What a store may or may not entail can leave a count or a slice open, and never the rows of one pattern.
  for (const whole of cases) {
    for (const text of whole.rules?.owl ? patternsOf(whole.text) : []) {
      if (isLate()) return { why: OVER_BUDGET, checked: false };
      const failing = { ...whole, text };
      const failure = await subject.try(failing);
      if (failure.outcome === "wrong") return { failing, failure };
    }
  }
  const part = why && cases.length === 1 && (await failingPart(subject, cases[0] as Case, isLate));
  return part || { why: why ?? "the reference finds no fault in the system's answer now", checked: !why };
}

function digestOf({ quads, ...requests }: Case): string {
  const digest = createHash("sha256").update(JSON.stringify(requests));
  for (const quad of quads) digest.update(quad.join(" "));
  return digest.digest("hex");
}

export async function shrinkFolders(
  subject: Subject,
  scratch: string,
  bag: Bag,
  { from = [], budget = SECONDS.shrink }: HuntOptions,
  context: Context,
): Promise<void> {
  const { observer } = subject.session.options;
  /** A count, and the writes that it convicts, come to the same case. */
  const shrunk = new Map<string, Found | undefined>();
  for (const folder of from) {
    observer?.status(`reading ${folder}`);
    const { name, cases } = await casesInFolder(folder, scratch, context.signal);
    const started = performance.now();
    const elapsed = (): number => (performance.now() - started) / 1e3;
    const isLate = (): boolean => elapsed() > budget;
    const onSmaller = ({ quads, text }: Case): void =>
      observer?.status(`${name}: ${counted(quads.length, "triple")}, ${counted(text.length, "character")}`);
    const sought = await search(subject, cases, isLate);
    if ("why" in sought) context.warn(`${name} was not shrunk: ${sought.why}`);
    else {
      const { failing, failure } = sought;
      const key = digestOf(failing);
      if (!shrunk.has(key)) {
        const least = await shrink(subject, failing, failure, { isLate, onSmaller, strictly: true });
        shrunk.set(key, (await confirmAfresh(subject, least)) ?? (await confirmAfresh(subject, failing)));
      }
      const found = shrunk.get(key);
      if (found) context.say(`${name} shrinks to ${found.name}`);
      else context.warn(`${name} was not shrunk: the system does not fail it again on a fresh load`);
      if (found && isLate()) context.warn(`${name} may shrink further with a larger --budget`);
      if (found && !bag.found.some((other) => other.name === found.name)) bag.found.push(found);
    }
    if (!("why" in sought) || sought.checked) bag.checked++;
    bag.seconds += elapsed();
  }
}
