/* Findings are taken for forms of one fault if one detour cures them, or if one turns into the other with a sibling construct. */
import { grouped } from "../../grouped.js";
import { alignRows, compare } from "../../operations/check.js";
import { exampleAnswer } from "../../operations/expected.js";
import { STATE_QUERIES } from "../../operations/reference/question.js";
import type { Answer } from "../../operations/request.js";
import { type Case, isUpdate, refereeOn, SMALL_QUADS } from "./case.js";
import { DETOURS, type Detour, mayFail, prologueOf, withCalls } from "./detours.js";
import { bracket, group, type Parts, partsOf, spell, veiled } from "./parts.js";
import { confirm, type Found, gistOf } from "./shrink.js";
import { asSelect } from "./shrink-text.js";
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

const passes = async (subject: Subject, { quads }: Case, request: Parts): Promise<boolean> =>
  (await subject.try({ quads, text: spell(request) })).outcome === "passed";

type Cure = Omit<Detour, "rewrite">;

const TYPE_ERROR: Cure = {
  name: "type-error",
  how: "without the call whose arguments do not fit, which should only have no value. With arguments that fit, the function works",
  across: "messages",
};
const ARGUMENTS = ["1", '"a"', '"2000-01-01T00:00:00Z"^^<http://www.w3.org/2001/XMLSchema#dateTime>'];
const MOST_ARGUMENTS = 4;

const listsOf = (length: number): Parts[] =>
  length > 1
    ? listsOf(length - 1).flatMap((list) => ARGUMENTS.map((one) => [...list, ",", one]))
    : ARGUMENTS.map((one) => [one]);

/** Whether a request fails with a function's own complaint about its arguments. One that lacks the function, or trips in it, has another fault. */
async function isTypeError(subject: Subject, one: Found, parts: Parts): Promise<boolean> {
  if (one.outcome !== "error") return false;
  const named = new RegExp(
    `^(xsd:)?(${gistOf(one)
      .match(/[a-z]{2,}/gi)
      ?.join("|")})$`,
    "i",
  );
  const probes: Parts[] = [];
  const without = withCalls(parts, named, (name, inside) => {
    const arity = inside.filter((part) => part === ",").length + 1;
    for (const list of arity <= MOST_ARGUMENTS ? listsOf(arity) : [])
      probes.push([name, bracket(...list), "AS", "?value"]);
    return veiled("?unbound");
  });
  // This is true unless the call has no value, so it tells an error from false.
  const tested = withCalls(parts, named, (name, inside) => [
    "sameTerm",
    bracket(name, bracket(...inside), ",", name, bracket(...inside)),
  ]);
  const fitting = probes.find((probe) => !mayFail(parts, ["(", probe, ")"]));
  if (!fitting || !(await isEquivalent(one, spell(without))) || !(await isEquivalent(one, spell(tested)))) return false;
  const control = [...prologueOf(parts), "SELECT", "*", group("BIND", bracket(...fitting))];
  return (await passes(subject, one, without)) && passes(subject, one, control);
}

/** The first detour by which the system gives the answer that it failed to give. */
async function cureOf(subject: Subject, one: Found): Promise<Cure | undefined> {
  const parts = partsOf(one.text);
  for (const detour of DETOURS) {
    const other = detour.rewrite(parts, one.quads);
    if (spell(other) === spell(parts) || !(await isEquivalent(one, spell(other)))) continue;
    if (await passes(subject, one, other)) return detour;
  }
  return (await isTypeError(subject, one, parts)) ? TYPE_ERROR : undefined;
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

/** The finding that the pattern of an update is, if the update has nothing to write. Its error then comes by another road. */
async function queryOf(subject: Subject, one: Found, others: readonly Found[]): Promise<Found | undefined> {
  const templates = partsOf(one.text)
    .filter((part) => part[0] === "{")
    .slice(0, -1);
  const isBare = isUpdate(one.text) && templates.length > 0 && templates.every((part) => part[1]?.length === 0);
  const text = one.outcome === "error" && isBare && asSelect(one.text);
  const turned = text ? await confirm(subject, { quads: one.quads, text }) : undefined;
  if (turned?.outcome !== "error") return undefined;
  return others.find((other) => other.kind === turned.kind && failureOf(other) === failureOf(turned));
}

const sizeOf = ({ quads, text }: Case): number => text.replace(/^PREFIX.*/gm, "").length + 20 * quads.length;

/** The same findings. The smallest form of each fault stands for the others, which name it. */
export async function withTwins(subject: Subject, found: readonly Found[]): Promise<Found[]> {
  const plain = found.filter(({ rules, before, quads }) => !rules && !before && quads.length <= SMALL_QUADS);
  const [cures, siblings] = [new Map<Found, Cure | undefined>(), new Map<Found, Found | undefined>()];
  for (const one of plain) cures.set(one, await cureOf(subject, one));
  // That a detour cures one of two findings and not the other speaks for two faults.
  const uncured = plain.filter((one) => !cures.get(one));
  for (const one of uncured)
    siblings.set(one, (await siblingOf(subject, one, uncured)) ?? (await queryOf(subject, one, uncured)));
  const keyOf = (one: Found): string => {
    const cure = cures.get(one);
    return cure ? `${cure.name} ${failureOf(one, cure.across)}` : (siblings.get(one) ?? one).name;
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
