/* Findings are taken for forms of one fault if one detour cures them, or if one turns into the other with a sibling construct. */
import { grouped } from "../../grouped.js";
import { alignRows, compare } from "../../operations/check.js";
import { exampleAnswer } from "../../operations/expected.js";
import { STATE_QUERIES } from "../../operations/reference/question.js";
import type { Answer } from "../../operations/request.js";
import { type Case, isUpdate, refereeOn, SMALL_QUADS } from "./case.js";
import { DETOURS, type Detour } from "./detours.js";
import { partsOf, spell } from "./parts.js";
import { confirm, type Found, gistOf } from "./shrink.js";
import { shapeOf, siblingText } from "./siblings.js";
import type { Subject } from "./subject.js";

function isSame(due: Answer, other: Answer): boolean {
  if (due.form === "ask") return other.form === "ask" && other.value === due.value;
  if (due.form === "graph") return compare({ rule: "isomorphic", ...due }, other).outcome === "correct";
  if (other.form !== "select") return false;
  // A detour may bring a variable of its own.
  const aligned = { ...due, rows: alignRows(due.variables, other) };
  return compare({ rule: "multiset", ...due }, aligned).outcome === "correct";
}

/** Whether the reference finds that another text does to a case's data what its own does. */
async function isEquivalent({ quads, text }: Case, other: string): Promise<boolean> {
  const referee = refereeOn(quads);
  for (const state of isUpdate(text) ? Object.values(STATE_QUERIES) : [undefined]) {
    const answerTo = async (request: string): Promise<Answer | undefined> => {
      const ruling = await referee.ask(state ? { text: state, after: request } : { text: request });
      return "refusal" in ruling || ruling.expected.form === "digest" ? undefined : exampleAnswer(ruling.expected);
    };
    const [due, given] = [await answerTo(text), await answerTo(other)];
    if (!due || !given || !isSame(due, given)) return false;
  }
  return true;
}

/** The first detour by which the system gives the answer that it failed to give. */
async function cureOf(subject: Subject, one: Case): Promise<Detour | undefined> {
  const parts = partsOf(one.text);
  for (const detour of DETOURS) {
    const text = spell(detour.rewrite(parts, one.quads));
    if (text === spell(parts) || !(await isEquivalent(one, text))) continue;
    if ((await subject.try({ quads: one.quads, text })).outcome === "passed") return detour;
  }
  return undefined;
}

/** A hang and a wrong answer are seldom one fault, and nor are two errors that read differently. */
function failureOf(one: Found, across?: Detour["across"]): string {
  if (across === "outcomes") return "";
  return one.outcome === "error" && !across ? `error ${gistOf(one)}` : one.outcome;
}

const symptomOf = ({ kind, core }: Found): string => kind.slice(core.join("-").length);

/** The finding that one turns into, and fails as on its own data, once a construct gives way to its sibling. */
async function siblingOf(subject: Subject, one: Found, others: readonly Found[]): Promise<Found | undefined> {
  const text = siblingText(one.text);
  if (!text) return undefined;
  const isAlike = (other: Found): boolean => failureOf(other) === failureOf(one) && symptomOf(other) === symptomOf(one);
  const sibling = others.find((other) => isAlike(other) && shapeOf(other.text) === shapeOf(text));
  const turned = sibling && (await confirm(subject, { quads: one.quads, text }));
  return turned && isAlike(turned) ? sibling : undefined;
}

const sizeOf = ({ quads, text }: Case): number => text.replace(/^PREFIX.*/gm, "").length + 20 * quads.length;

/** The same findings. The smallest form of each fault stands for the others, which name it. */
export async function withTwins(subject: Subject, found: readonly Found[]): Promise<Found[]> {
  const plain = found.filter(({ rules, before, quads }) => !rules && !before && quads.length <= SMALL_QUADS);
  const [cures, siblings] = [new Map<Found, Detour | undefined>(), new Map<Found, Found | undefined>()];
  for (const one of plain) cures.set(one, await cureOf(subject, one));
  // That a detour cures one of two findings and not the other speaks for two faults.
  const uncured = plain.filter((one) => !cures.get(one));
  for (const one of uncured) siblings.set(one, await siblingOf(subject, one, uncured));
  const keyOf = (one: Found): string => {
    const cure = cures.get(one);
    return `${cure?.name ?? (siblings.get(one) ?? one).name} ${failureOf(one, cure?.across)}`;
  };
  const smallestFirst = found.toSorted((a, b) => sizeOf(a) - sizeOf(b));
  return [...grouped(smallestFirst, keyOf).values()].flatMap((forms) =>
    forms.map((one) => {
      const [first = one, cure] = [forms[0], cures.get(one)];
      const explanation = {
        ...one.explanation,
        detour: cure && `${cure.name}: it is answered rightly ${cure.how}`,
        sameFaultAs: one === first ? undefined : first.name,
      };
      return { ...one, cause: cure?.name, explanation };
    }),
  );
}
