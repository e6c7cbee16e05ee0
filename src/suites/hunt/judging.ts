/* How a case's answer is judged, where its suite asked more or less than the reference does by itself. */
import { alignRows } from "../../operations/check.js";
import { exampleAnswer, KEPT_ROWS } from "../../operations/expected.js";
import { judgeReading } from "../../operations/judge.js";
import { judgeExactly, RETYPED } from "../../operations/judge-exactly.js";
import { RDF_12 } from "../../operations/rdf12.js";
import { type Referee, referenceStandard } from "../../operations/reference/judging.js";
import type { Question } from "../../operations/reference/question.js";
import type { Answers, Verdict } from "../../operations/reply.js";
import type { Standard } from "../../operations/standard.js";
import { answerDiff, faultOf } from "../../operations/whole-diff.js";
import { MAY_RESPELL } from "../../reference/sparql/casts.js";
import type { Rules } from "./case.js";

const NOT_AT_FAULT: Verdict = { outcome: "unchecked", rows: 0, deviations: [] };

const LACKS = "lacks rows that RDFS entails";

function faulted(message: string, answers: Answers): Verdict {
  return { outcome: "wrong", message, diff: [...answerDiff(answers, "short")].join("\n"), answers };
}

function exactStandard(referee: Referee, question: Question): Standard {
  return async (read) => {
    const ruling = await referee.ask({ ...question, whole: true });
    if ("refusal" in ruling || ruling.expected.form === "digest") return NOT_AT_FAULT;
    const verdict = await judgeReading(read, ruling.expected);
    const answer = await read({ keepRows: KEPT_ROWS.most });
    if (verdict.outcome === "wrong" || answer.form === "summary") return verdict;
    const exactly = judgeExactly(exampleAnswer(ruling.expected), answer);
    if (verdict.outcome !== "correct") return ruling.expected.doubt?.why === MAY_RESPELL ? exactly : verdict;
    return "message" in exactly && exactly.message.startsWith(RETYPED) ? exactly : verdict;
  };
}

/** Less data entails no more, so a row that all of it did not entail stays wrong. Of other rows too many, nothing is known. */
function withinStronger(standard: Standard, { unentailed }: Rules): Standard {
  return async (read) => {
    const verdict = await standard(read);
    if ("rows" in verdict) return verdict;
    const { answers } = verdict;
    if (answers?.expected.form !== "select" || answers.received.form !== "select") return NOT_AT_FAULT;
    const given = new Set(alignRows(answers.expected.variables, answers.received).map(String));
    const missing = unentailed ? [] : faultOf(answers).missing.filter((row) => !given.has(String(row)));
    const unexpected = unentailed && given.has(String(unentailed)) ? [unentailed] : [];
    if (missing.length + unexpected.length === 0) return NOT_AT_FAULT;
    const message = unentailed ? "returned a row that the data does not entail" : LACKS;
    return faulted(message, { ...answers, fault: { missing, unexpected } });
  };
}

/** The reference lets a store leave out what follows from the axioms, and a test of the regime does not. */
function withAxioms(standard: Standard, referee: Referee, question: Question, due: Record<string, string>): Standard {
  return async (read) => {
    const [verdict, ruling] = [await standard(read), await referee.ask(question)];
    const received = await read({ keepRows: KEPT_ROWS.most });
    if (verdict.outcome === "wrong" || "refusal" in ruling || received.form !== "select") return verdict;
    if (ruling.expected.form !== "select") return verdict;
    const { variables, doubt } = ruling.expected;
    const row = variables.map((name) => due[name] ?? null);
    const hasRow = (rows: readonly (readonly unknown[])[]): boolean =>
      rows.some((cells) => row.every((term, at) => term === (cells[at] ?? null)));
    const given = alignRows(variables, received);
    if (!hasRow(doubt?.bounds?.possible ?? []) || hasRow(given)) return verdict;
    const expected = { form: "select", variables, rows: [...given, row] } as const;
    return faulted(LACKS, { expected, received, fault: { missing: [row], unexpected: [] } });
  };
}

export function standardOf(referee: Referee, question: Question, rules: Rules): Standard {
  const usual = rules.exact ? exactStandard(referee, question) : referenceStandard(referee, question);
  const standard: Standard = rules.version ? (read) => usual((options) => read({ ...options, terms: RDF_12 })) : usual;
  if (rules.entailed) return withAxioms(standard, referee, question, rules.entailed);
  return rules.entailsMore ? withinStronger(standard, rules) : standard;
}
