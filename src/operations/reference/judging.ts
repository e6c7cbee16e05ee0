import type { Allowed } from "../../reference/sparql/allowed.js";
import { keywordsOf } from "../../sparql-tokens.js";
import { type Expected, exampleAnswer, KEPT_ROWS } from "../expected.js";
import { judgeAnswer, judgeReading, unchecked, withNotes } from "../judge.js";
import type { Verdict } from "../reply.js";
import type { Reading, Standard } from "../standard.js";
import type { Reference } from "./client.js";
import { latitudeOf } from "./latitude.js";
import { MIXED_SPELLINGS, type Question } from "./question.js";
import { isUnexplained } from "./respelling.js";
import { sensitivityOf } from "./sensitivity.js";
import { openStandard } from "./standards.js";
import { tagsDiffer } from "./tag-case.js";

/** The reference, in this thread or in its own. Without `data`, no file is read for the capitals of its language tags. */
export type Referee = Pick<Reference, "ask"> & Partial<Pick<Reference, "state" | "data">>;

const KEEPS_VALUES = "the answer of a store that keeps values and not their spellings";

/** Whether what is right for one way of keeping the data is wrong for another. */
function differ(one: Expected, other: Expected): boolean {
  if (one.form === "digest" && other.form !== "digest") return true;
  return judgeAnswer(one.form === "digest" ? one.summary : exampleAnswer(one), other).outcome === "wrong";
}

/** Whether the updates before a question compute or negate, so that what they write may depend on spellings in any way. */
function followsIntricate({ after, state }: Question): boolean {
  const updates = [after ?? ""];
  for (let one = state; one; one = one.before) updates.push(one.update);
  return updates.some((update) => keywordsOf(update).some((word) => /^(AS|MINUS|EXISTS|OPTIONAL|HAVING)$/.test(word)));
}

/** The ways of keeping spellings that are tried. Where an answer may turn, the extremes can agree and a way between them differ. */
function spellingsFor({ text }: Question): Question["spelling"][] {
  return ["values", "numbers", ...(sensitivityOf(text).turns ? MIXED_SPELLINGS : [])];
}

/** For an answer that is wrong in each way of keeping spellings that the reference knows, where those ways differ. */
async function mayBeRespelt(reference: Referee, question: Question, read: Reading): Promise<boolean> {
  // What a query computes is read from its text as SPARQL 1.1.
  if (question.version || followsIntricate({ ...question, state: question.state ?? reference.state })) return true;
  const ways: Allowed[] = [];
  for (const spelling of [undefined, ...spellingsFor(question)]) {
    const ruling = await reference.ask({ ...question, spelling, whole: true });
    if ("refusal" in ruling || ruling.expected.form === "digest") return true;
    ways.push(ruling.expected);
  }
  const answer = await read({ keepRows: KEPT_ROWS.most });
  if (answer.form === "summary") return true;
  const ordered = await openStandard(latitudeOf(question.text), "")(async () => answer);
  return ordered.outcome !== "wrong" && !isUnexplained(question.text, answer, ways as [Allowed]);
}

/** The verdict of the reference evaluator, or why it has none. */
export async function judgeByReference(
  reference: Referee,
  question: Question,
  read: Reading,
): Promise<Verdict | { readonly refusal: string }> {
  const ruling = await reference.ask(question);
  if ("refusal" in ruling) return ruling;
  const verdict = await judgeReading(read, ruling.expected);
  if (verdict.outcome !== "wrong") return withNotes(verdict, ruling.notes);

  // RDF has no such licence, but most stores keep 410.5 for 410.50, and that shows in counts, joins and texts.
  let [explained, shows] = [false, false];
  for (const spelling of spellingsFor(question)) {
    const other = await reference.ask({ ...question, spelling });
    if ("refusal" in other) continue;
    const second = await judgeReading(read, other.expected);
    if (second.outcome === "correct" && spelling === "values") {
      return { ...second, deviations: [...second.deviations, KEEPS_VALUES] };
    }
    explained ||= second.outcome !== "wrong";
    shows ||= differ(other.expected, ruling.expected) || differ(ruling.expected, other.expected);
  }
  if (explained || (shows && (await mayBeRespelt(reference, question, read))))
    return unchecked(
      await read({ keepRows: 0 }),
      "the answer depends on which spellings of a value a store keeps apart",
    );
  if (reference.data && (await tagsDiffer(`${question.after ?? ""}\n${question.text}`, reference.data.file))) {
    return unchecked(await read({ keepRows: 0 }), "the request and the data write a language tag with other capitals");
  }
  if (ruling.expected.form !== "digest") return verdict;
  const whole = await reference.ask({ ...question, whole: true });
  return "refusal" in whole ? verdict : judgeReading(read, whole.expected);
}

/** `judgeByReference`, where a refusal leaves the answer unchecked unless it breaks its own ORDER BY or LIMIT. */
export function referenceStandard(reference: Referee, question: Question): Standard {
  const note = `compared with the reference${question.rdfs ? ", on the RDFS closure" : ""}`;
  return async (read) => {
    const ruled = await judgeByReference(reference, question, read);
    if (!("refusal" in ruled)) return withNotes(ruled, [note]);
    return openStandard(latitudeOf(question.text), `the reference has no answer: ${ruled.refusal}`)(read);
  };
}
